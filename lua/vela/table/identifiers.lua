-- The columns that hold names, which are text however much they look like numbers.

local list = require "vela.base.list"

local identifiers = {}

-- In lower case. Those that name the row itself, the preferred first, and then those that name something else.
local OF_ROWS = { "name", "cid", "snid", "ztfname", "sn", "snname", "sn_name", "supernova", "iauc", "iauname",
  "iau_name", "tnsname", "tns_name", "object", "objid", "object_id", "objectid", "diaobjectid", "id", "host" }
local ALL = list.positions(list.join(OF_ROWS, { "field", "galid", "hostname", "host_name", "host_id", "host_objid",
  "hostgal_objid", "supernovae", "surveys", "aliases" }))

---"SN" is left to its cells, as it may also be a signal-to-noise ratio.
---@param name string
---@return boolean
function identifiers.is_one(name) return ALL[name:lower()] ~= nil and name:lower() ~= "sn" end

---@param name string
---@return boolean whether a column of this name may name the rows themselves, and not their hosts
function identifiers.names_rows(name) return (ALL[name:lower()] or math.huge) < #OF_ROWS end

---@param names string[]
---@param columns table<string, vela.Column>
---@return string? name of the text column that names the rows
function identifiers.of_rows(names, columns)
  local best, best_rank = nil, #OF_ROWS + 1
  for _, name in ipairs(names) do
    local rank = ALL[name:lower()]
    if rank and rank < best_rank and columns[name]:kind() == "text" then best, best_rank = name, rank end
  end
  return best
end

return identifiers
