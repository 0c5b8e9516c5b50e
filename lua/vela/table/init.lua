local build = require "vela.table.build"
local covariance = require "vela.table.covariance"
require "vela.table.cut"
require "vela.table.reshape"
require "vela.table.row"

return { table = build.table, matrix = build.matrix, data = { read_covariance = covariance.read } }
