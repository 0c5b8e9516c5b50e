-- The weights of a chain. Its columns alone say that a table has them, so every verb and file format keeps them:
-- `log_weight` always weights the rows, and `weight` does beside a sampler's column of log probabilities.
-- Letter case does not matter.

local core = require "vela.core.column"
local fail = require "vela.base.fail"
local identifiers = require "vela.table.identifiers"
local list = require "vela.base.list"
local note = require "vela.base.note"

---@alias vela.Columns table<string, vela.Column>

-- After importance sampling, CosmoSIS keeps the first chain's weights in one of these, to be multiplied by the new.
local OLD = { "old_weight", "old_log_weight" }

local NAMES = list.positions(list.join({ "weight", "log_weight" }, OLD))

local LOG_PROBABILITIES = { "post", "like", "minuslogpost", "logpost", "loglike", "logl", "log_posterior",
  "log_likelihood", "log_prob", "lnprob" }
local TELLING = list.merged(NAMES, list.positions(LOG_PROBABILITIES))
local AGREEMENT = 1e-3 -- of the greatest weight, between `weight` and `log_weight`, which files round
local FEWEST_EVENED = 1000

local WEAK = { __mode = "k" }
local found_in = setmetatable({}, WEAK) ---@type table<vela.Columns, vela.Columns> what `telling` gave
local origins = setmetatable({}, WEAK) ---@type table<vela.Column, vela.Columns> the telling columns of its chain
local worked_out = setmetatable({}, WEAK) ---@type table<vela.Columns, vela.Column>
local handed_out = setmetatable({}, WEAK) ---@type table<vela.Table, vela.Columns>

local weights = {}

---@param name string
---@return boolean
function weights.is_name(name) return NAMES[name:lower()] ~= nil end

---@param columns vela.Columns which will not change
---@return vela.Columns telling those that the weights depend on, by their names in lower case
local function telling(columns)
  if not found_in[columns] then
    local found = {}
    for name, column in pairs(columns) do
      if TELLING[name:lower()] then found[name:lower()] = columns[name:lower()] or column end
    end
    found_in[columns] = found
  end
  return found_in[columns]
end

---@param columns vela.Columns
---@return boolean
function weights.are_in(columns)
  local found = telling(columns)
  if found.log_weight or not found.weight then return found.log_weight ~= nil end
  return list.filter(LOG_PROBABILITIES, function(name) return found[name] end)[1] ~= nil
end

---Whether there is a `weight` that weights nothing, in a table whose rows have no names and so may be draws.
---@param columns vela.Columns
---@return boolean
function weights.is_unused(columns)
  return columns.weight ~= nil and not weights.are_in(columns) and not identifiers.of_rows(list.keys(columns), columns)
end

---@param columns vela.Columns
---@param path string
function weights.note_unused(columns, path)
  if weights.is_unused(columns) then
    note('%s: statistics do not use its column weight; for a chain, add t:with { log_weight = t:column "weight"'
      .. ":map(math.log) }", path)
  end
end

---@param columns vela.Columns
---@param name string
---@return number[]? values logarithms become weights with a mean of 1
local function weights_in(columns, name)
  local column, is_log = columns[name], name:find "log_"
  if not column then return nil end
  local top, total = is_log and column:kind() ~= "text" and column:max(), 0
  local values = list.map(column, function(value, i)
    local weight = math.type(value) and (is_log and (value == -math.huge and 0 or math.exp(value - top)) or value)
    if not (weight and weight >= 0 and weight < math.huge) then
      fail("a chain's %s cannot be %s, as in row %d; cut that row, or drop the column", name, value or "missing", i)
    end
    total = total + weight
    return weight
  end)
  return is_log and total > 0 and list.map(values, function(weight) return weight * #values / total end) or values
end

local function check_agreement(plain, from_log)
  local plain_top, log_top = core.new(plain):max(), core.new(from_log):max()
  for i, weight in ipairs(plain) do
    if math.abs(weight / plain_top - from_log[i] / log_top) > AGREEMENT then
      fail("a chain's weight and log_weight disagree, as in row %d; drop the one that is out of date", i)
    end
  end
end

---@param columns vela.Columns
---@return vela.Column
local function work_out(columns)
  local plain, from_log = weights_in(columns, "weight"), weights_in(columns, "log_weight")
  if plain and from_log then check_agreement(plain, from_log) end
  local old = weights_in(columns, OLD[1]) or weights_in(columns, OLD[2])
  local own = core.new(plain or from_log --[[@as table]], { kind = "number" })
  return old and own * core.new(old) or own
end

---@param column any
---@return vela.Columns? columns of the chain that it came from
function weights.origin(column) return origins[column] end

---@param column any
---@return vela.Column? weights of its rows, if it came from a chain
function weights.of(column)
  local origin = origins[column]
  if origin and not worked_out[origin] then worked_out[origin] = work_out(origin) end
  return worked_out[origin]
end

---Tables share their columns, so the weights go with a copy.
---@param t vela.Table
---@param name string
---@return vela.Column
function weights.column(t, name)
  if not weights.are_in(t._columns) or weights.is_name(name) then return t._columns[name] end
  handed_out[t] = handed_out[t] or {}
  if not handed_out[t][name] then
    handed_out[t][name] = core.concat { t._columns[name] }
    origins[handed_out[t][name]] = telling(t._columns)
  end
  return handed_out[t][name]
end

---@param column vela.Column
---@return vela.Column bare with no weights
function weights.strip(column) return origins[column] and core.concat { column } or column end

---@param from any
---@param made vela.Column from it, and new
---@param rows? integer[]|vela.Column that were taken
---@return vela.Column made
function weights.pass_on(from, made, rows)
  local origin = origins[from]
  if origin and rows then
    origin = {}
    for name, column in pairs(origins[from]) do origin[name] = column:take(rows) end
  end
  origins[made] = origin or origins[made]
  return made
end

---Adds `log_weight` to the columns of a new table that would lose the weights of the chain that it comes from.
---@param origin vela.Columns? of the old table
---@param names string[]
---@param columns table
---@return string[] names
---@return table columns
function weights.kept(origin, names, columns)
  if not origin or not weights.are_in(origin) then return names, columns end
  local kept = {}
  for _, name in ipairs(names) do kept[name] = columns[name] end
  origin = telling(origin)
  local more = list.filter(OLD, function(name) return origin[name] and not telling(kept)[name] end)
  if not weights.are_in(kept) then table.insert(more, 1, "log_weight") end
  for _, name in ipairs(more) do kept[name] = origin[name] or origin.weight:map(math.log) end
  return list.join(names, more), kept
end

---Draws of one weight that stand for weighted ones: each is repeated in proportion to its weight, in its place.
---@param shares number[] the weights
---@param values number[]
---@return number[]
function weights.evened(shares, values)
  local count, total, passed, drawn = math.max(#values, FEWEST_EVENED), core.new(shares):sum(), 0, {}
  for i, share in ipairs(shares) do
    passed = passed + share
    while #drawn + 0.5 < count * passed / total do drawn[#drawn + 1] = values[i] end
  end
  return drawn
end

return weights
