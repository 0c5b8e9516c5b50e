-- Every method of a table. table/table.lua itself defines names, has, column, covariance, with_meta and digest.

local Table = require "vela.table.table" ---@class vela.Table
local access = require "vela.table.row"
local catalogue = require("vela.sn.data").verbs
local covariance = require "vela.table.covariance"
local cut = require "vela.table.cut"
local grouping = require "vela.table.group"
local reshape = require "vela.table.reshape"
local systematics = require "vela.sn.data.systematics"
local who = require "vela.sn.data.who"

Table.row = access.row
Table.rows = access.rows

Table.where = cut.where
Table.without = who.without
Table.take = cut.take
Table.head = cut.head
Table.sort = cut.sort

Table.with = reshape.with
Table.select = reshape.select
Table.drop = reshape.drop
Table.rename = reshape.rename
Table.join = require("vela.table.join").join

Table.group = grouping.group
Table.bin = grouping.bin
Table.describe = grouping.describe

Table.with_covariance = covariance.with_covariance
Table.without_covariance = covariance.without_covariance

Table.print = require("vela.table.show").print
Table.save = require("vela.table.write").save

Table.supernovae = catalogue.supernovae
Table.audit = catalogue.audit
Table.with_systematics = systematics.with_systematics
Table.without_systematics = systematics.without_systematics
Table.join_nearby = who.join_nearby
Table.ladder = require("vela.sn.ladder.release").ladder
Table.repair_siblings = require("vela.sn.ladder.release").repair_siblings

return Table
