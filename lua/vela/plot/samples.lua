-- What the plots of fits need from a fit, or from a table of draws.

local Fit = require "vela.fit.fit"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local expand = require("vela.model.quantities").expand
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local note = require "vela.base.note"
local weights = require "vela.table.weights"

---@class vela.Samples
---@field draws vela.Table
---@field names string[] all that can be drawn
---@field usual string[] those drawn unless names are given: host moduli and the like are left out
---@field quantities table<string, table> by name, with their bounds
---@field bounds table<string, number[]> those worked out so far
---@field marks string[]
local Samples = {}
Samples.__index = Samples

local BOOKKEEPING = { chain = true, draw = true, log_posterior = true }
local FEWEST_TO_PILE = 500

---@param source any
---@param owner string
---@return vela.Samples
function Samples._of(source, owner)
  local is_fit = getmetatable(source) == Fit
  if not is_fit and getmetatable(source) ~= Table then
    fail("%s takes fits or tables of draws, not %s", owner, check.describe(source))
  end
  local draws, quantities = is_fit and source:draws() or source, {}
  if #draws == 0 then fail("%s has no draws to show", owner) end
  local unused = weights.unused(draws)
  if unused then
    note("%s weights the draws by their column %s", owner, unused)
    draws = draws:with { log_weight = draws:column(unused):map(math.log) }
  end
  if is_fit then
    for _, quantity in ipairs(source.quantities) do quantities[quantity.name] = quantity end
  end
  local names = list.filter(draws:names(), function(name)
    local kind = draws:column(name):kind()
    quantities[name] = quantities[name] or {}
    return kind == "number" or kind == "integer"
  end)
  return setmetatable({ draws = draws, names = names, quantities = quantities, bounds = {},
    usual = list.filter(names, function(name)
      return not BOOKKEEPING[name] and not list.contains(draws._weights or {}, name) and not quantities[name].group
    end),
    marks = source.marks }, Samples)
end

---@param name string
---@return vela.Column
function Samples:_column(name)
  if not list.contains(self.names, name) then check.unknown("parameter", name, self.names) end
  local column = self.draws:column(name)
  local span = (column:max() or math.huge) - (column:min() or 0)
  if not check.is_finite(span) then fail("%s cannot be drawn: its draws are infinite, or all missing", name) end
  return column
end

---@param sources vela.Samples[]
---@param name string
---@return vela.Label label that of the first source to have one for it, or else its name
function Samples._label(sources, name)
  for _, samples in ipairs(sources) do
    if samples.quantities[name] and samples.quantities[name].label then return samples.quantities[name].label end
  end
  return name
end

---@param sources vela.Samples[]
---@param names string[]?
---@return string[]? names with the members of a vector in place of its name
function Samples._expand(sources, names)
  for _, samples in ipairs(sources) do
    names = names and expand(list.map(samples.names, function(name) return samples.quantities[name] end), names)
  end
  return names
end

---The bounds of a parameter's prior. A derived quantity has none stated, but shows one by piling up against it.
---@param name string
---@return number[] bounds false where there is none
function Samples:_bounds(name)
  local quantity, column = self.quantities[name], self.draws:column(name)
  local function bound(stated, extreme, fraction)
    if stated and math.abs(stated) < math.huge then return stated end
    return #column >= FEWEST_TO_PILE and math.abs(column:quantile(fraction) - extreme) < 0.1 * column:sd() and extreme
  end
  self.bounds[name] = self.bounds[name]
    or { bound(quantity.lower, column:min(), 0.02), bound(quantity.upper, column:max(), 0.98) }
  return self.bounds[name]
end

---Separates names from options, which may stand in one table: `{ "H0", "alpha", title = "A" }`.
---@param names any a name, a list or nil
---@param options any
---@param known string[]
---@param owner string
---@return table options with `names`, if any were given
function Samples._arguments(names, options, known, owner)
  local result = {}
  names = type(names) == "string" and { names } or check.options(names, known, owner)
  for _, given in ipairs { names, check.options(options, known, owner) } do
    for key, value in pairs(given) do
      if type(key) == "string" then result[key] = value end
    end
  end
  result.names = names[1] and list.join(names) or result.names
  return result
end

return Samples
