-- Small catalogues in Pantheon+'s columns, for the specs of vela.data.
local Table = require "vela.table.table"
local column = require "vela.core.column"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local catalogue = { ABSENT = {} }

-- One row for each table of changes to an ordinary light curve. ABSENT leaves a cell empty, and drops a column
-- that is empty throughout.
function catalogue.rows(changes)
  local columns, first = {}, {}
  for i, change in ipairs(changes) do
    local row = { CID = "sn" .. i, IDSURVEY = i, zHD = 0.03, zHEL = 0.031, mB = 16.5, mBERR = 0.04, x1 = 0.5,
      x1ERR = 0.1, c = 0.02, cERR = 0.03, cov_mB_x1 = 1e-9, cov_mB_c = 1e-9, COV_x1_c = 1e-9, RA = i % 360 + 0.5,
      DEC = 10.5, PKMJD = 55000.5, HOST_LOGMASS = 10.2, IS_CALIBRATOR = 0 }
    for name, value in pairs(change) do row[name] = value end
    first[row.CID] = first[row.CID] or row
    row.RA = change.RA or first[row.CID].RA
    for name, value in pairs(row) do
      if value ~= catalogue.ABSENT then
        columns[name] = columns[name] or {}
        columns[name][i] = value
      end
    end
  end
  for name, values in pairs(columns) do columns[name] = column.new(values, { length = #changes }) end
  return Table.new(list.keys(columns), columns)
end

-- `rows:supernovae(options)`, without its notes on standard error.
function catalogue.supernovae(rows, options)
  local was_quiet = settings.quiet
  settings.quiet = true
  local _ <close> = setmetatable({}, { __close = function() settings.quiet = was_quiet end })
  return rows:supernovae(options)
end

function catalogue.reduce(changes, options) return catalogue.supernovae(catalogue.rows(changes), options) end

function catalogue.names(t) return t:column("name"):list() end

function catalogue.find(t, name) return t:row(list.positions(t:column "name")[name]) end

-- All that making the supernovae told the user.
function catalogue.notes(t) return table.concat(t:audit().notes, "\n") end

return catalogue
