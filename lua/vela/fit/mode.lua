-- What `model:optimize()` gives.

local failures = require "vela.base.failures"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local modes = require "vela.fit.modes"
local quantities = require "vela.model.quantities"

---Another mode than the best.
---@class vela.Rival
---@field values table<string, number>
---@field log_likelihood number
---@field deficit number how far its ln posterior lies below the best one's

---The highest point of a posterior. `mode.H0` is `mode.values.H0`.
---@class vela.Mode
---@field values table<string, number> each parameter and derived quantity
---@field errors table<string, number> standard deviations from the curvature; none on a bound
---@field on_bound table<string, "lower"|"upper"> the parameters that sit on a bound of their prior
---@field rivals vela.Rival[] the other modes within 10 in ln posterior, best first
---@field log_likelihood number normalised, without the priors, and with host moduli integrated out
---@field chi2 number? if every term is Gaussian
---@field bic number? k ln n − 2 ln L, for k parameters and n rows; host moduli count as neither. There is
---none with systematics, or with a vector whose members have few rows each or are measured by their priors
---@field converged boolean whether the search came to rest. If not, the script ends with status 1 unless it reads this
---@field determined boolean false if the peak is flat in some direction, or has a kink; there are no errors then
---@field problems string[] the likelihoods whose χ² is far too high or far too low
---@field marks string[]
---@field quantities table[] those that may be shown
---@field _no_bic string? why there is none
local Mode = { __name = "vela.Mode" }

function Mode:__index(key)
  local found = Mode[key] or failures.read(self, key)
  if found ~= nil or key == "chi2" or key == "bic" then return found end
  return self.values[key]
end

---Drops the hidden quantities.
---@param all vela.Quantity[]
---@param fields table
---@return vela.Mode
function Mode.new(all, fields)
  for _, quantity in ipairs(list.filter(all, function(own) return own.hidden end)) do
    fields.values[quantity.name], fields.errors[quantity.name] = nil, nil
    for _, rival in ipairs(fields.rivals) do rival.values[quantity.name] = nil end
  end
  fields.quantities = list.filter(all, function(quantity) return not quantity.hidden end)
  if not fields.converged then
    failures.watch(fields, "the search for a mode did not converge. If that is expected, read mode.converged",
      { "converged" })
  end
  return setmetatable(fields, Mode)
end

---@param mode vela.Mode
---@return string
local function headline(mode)
  local figures = { ("Mode: ln L = %.3f"):format(mode.log_likelihood) }
  if mode.chi2 then figures[#figures + 1] = ("χ² = %.3f"):format(mode.chi2) end
  if mode.bic then figures[#figures + 1] = ("BIC = %.2f"):format(mode.bic) end
  return table.concat(figures, ", ")
end

function Mode:__tostring()
  local shown, folded = quantities.fold(self.quantities)
  local rows = list.map(shown, function(quantity)
    local name = quantity.name
    local value, error, bound = self.values[name], self.errors[name], self.on_bound[name]
    -- A mode on a bound of zero ends a hair's breadth from it.
    if bound then return { name, ("%.6g"):format(quantity[bound] or value), "", ("on its %s bound"):format(bound) } end
    return { name, layout.number(value, error), error and layout.number(error, error) or "",
      quantity.derived and "derived" or "" }
  end)
  local lines = { marks.banner(self.marks) .. headline(self),
    layout.grid(rows, { header = { "", "value", "error", "" }, align = "lrrl" }) }
  for _, group in ipairs(folded) do
    lines[#lines + 1] = ("%d %s are not shown; they are in .values."):format(#group, group[1].group)
  end
  local points = list.map(list.join({ self }, self.rivals), function(point) return point.values end)
  local texts = modes.describe(self.quantities, points, function(name) return self.errors[name] end)
  for i, rival in ipairs(self.rivals) do
    lines[#lines + 1] = layout.wrap(("Another mode lies %.2f lower in ln posterior: %s. model:sample() weighs them.")
      :format(rival.deficit, texts[i + 1]))
  end
  if not failures.peek(self, "converged") then
    lines[#lines + 1] = layout.wrap("NOT CONVERGED: the search stopped while still on a slope. The posterior may "
      .. "have no highest point, or a kink or an edge there; or a prior may be millions of times too wide. Narrow "
      .. "that, or try model:sample().")
  elseif not self.determined then
    lines[#lines + 1] = layout.wrap("The posterior is flat along some combination of parameters, or has a kink at "
      .. "its peak, or a prior is millions of times too wide. So there are no errors, and these values may be one "
      .. "choice of many. Fix a parameter, give it a narrower prior, or use model:sample().")
  end
  for _, problem in ipairs(self.problems) do lines[#lines + 1] = layout.wrap("WARNING: " .. problem) end
  return table.concat(lines, "\n")
end

return Mode
