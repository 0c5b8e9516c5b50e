local build = require "vela.table.build"
local covariance = require "vela.table.covariance"
local reading = require "vela.table.read"
require "vela.table.cut"
require "vela.table.group"
require "vela.table.join"
require "vela.table.reshape"
require "vela.table.row"
require "vela.table.write"

return { table = build.table, matrix = build.matrix, data = { read = reading.read, read_covariance = covariance.read } }
