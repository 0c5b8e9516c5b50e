-- Draws from a model's joint prior.

local Expression = require "vela.model.expression"
local Model = require "vela.model.model" ---@class vela.Model
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local interval = require "vela.model.interval"
local list = require "vela.base.list"

local MOST_TRIES = 100000

---A `flat` prior is tried over the widest range that its bounds allow, and the whole draw is refused
---if it falls outside them: that is what makes the result flat over the joint region.
---@param parameter vela.Parameter
---@param drawn table<vela.Expression, number>
---@param random vela.core.Random
---@return number? value
local function draw_one(parameter, drawn, random)
  local prior = parameter.prior
  local arguments = list.map(prior.arguments, function(argument) return compile.evaluate(argument, drawn) end)
  local lower, upper = compile.evaluate(prior.lower, drawn), compile.evaluate(prior.upper, drawn)
  if lower >= upper then return nil end
  if prior.draw then return prior.draw(random, table.unpack(arguments)) end
  local least, most = interval(parameter)
  if most - least == math.huge then
    fail('the prior of "%s", %s, is unbounded, so nothing can be drawn from it', parameter.name, prior)
  end
  local value = least + (most - least) * random:uniform()
  return lower < value and value < upper and value or nil
end

---@param model vela.Model
---@param random vela.core.Random
---@return table<string, number>?
local function try(model, random)
  local drawn, values, scores = {}, {}, {}
  for i, parameter in ipairs(model.parameters) do
    scores[i] = parameter.prior.joint and random:normal() or 0
    if not parameter.prior.joint then
      drawn[parameter] = draw_one(parameter, drawn, random)
      if not drawn[parameter] then return nil end
    end
  end
  local joint = model:_values(scores) -- the coordinates of joint priors are standard normal
  for _, parameter in ipairs(model.parameters) do values[parameter.name] = drawn[parameter] or joint[parameter.name] end
  return model:_evaluate(model._barriers, values) == 0 and values or nil
end

---@param random vela.core.Random
---@return table<string, number> values of every quantity
---@return integer tries how many draws it took to land inside all bounds and limits
function Model:_prior_draw(random)
  for tries = 1, MOST_TRIES do
    local values = try(self, random)
    if values then
      for i = self.dimension + 1, #self.quantities do
        values[self.quantities[i].name] = self:_evaluate(Expression.of(self._expressions[i]), values)
      end
      return values, tries
    end
  end
  return fail("no draw of %d from the priors met all their bounds", MOST_TRIES)
end
