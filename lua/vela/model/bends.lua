-- A bend is a likelihood's advice that (parameter − origin) / scale depends less on the other parameters than
-- the parameter itself does. It changes how fast a sampler moves, and never the posterior.

local Expression = require "vela.model.expression"

---@class vela.Bend
---@field origin vela.Value
---@field scale vela.Value positive, and about 1

---@param value any
---@return boolean is a parameter that is flat between two numbers
local function is_plain(value)
  local prior = value.prior
  return prior ~= nil and (prior.family == "uniform" or prior.family == "flat")
    and type(prior.upper - prior.lower) == "number" and prior.upper - prior.lower < math.huge
end

---The bends that can be followed: of a plain parameter, and leaning only on plain ones that are not bent themselves.
---@param terms vela.Term[] the first to offer one for a parameter decides
---@return table<vela.Expression, vela.Bend>
local function bends(terms)
  local offered, safe = {}, {}
  for _, term in ipairs(terms) do
    for value, bend in pairs(term.bends or {}) do offered[value] = offered[value] or bend end
  end
  for value, bend in pairs(offered) do
    local both = Expression.of(bend.origin + bend.scale)
    safe[value] = is_plain(value) and both.length == 1 and bend or nil
    for _, other in ipairs(Expression.find({ both }, "parameter")) do
      if offered[other] or not is_plain(other) then safe[value] = nil end
    end
  end
  return safe
end

return bends
