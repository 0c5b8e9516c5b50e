-- How unlikely each supernova is beside mocks of itself, in its magnitude, stretch and colour together, given its host.

local Expression = require "vela.model.expression"
local Simulator = require "vela.sn.population.simulator"
local column = require "vela.core.column"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local mocks = require "vela.checking.mocks"
local subject = require "vela.base.subject"

local MOCKS = 60

---Beyond the last so many mocks, the chance falls as the density does.
local TAIL = 30

---@param value number|vela.Column
---@return vela.Column
local function as_column(value)
  return type(value) == "number" and column.new { value } or value --[[@as vela.Column]]
end

---@param draws vela.Draws
---@param views vela.View[]
---@param conditionals vela.Conditional[]
---@param index integer a draw
---@param stream vela.core.Random
---@return vela.Column observed ln density of every supernova
---@return vela.Column mock the same of a mock of each
local function log_densities(draws, views, conditionals, index, stream)
  local model, values = draws.model, draws:values(index)
  local at_random = mocks.with_fresh_latents(draws, conditionals, index, stream)
  local function value_of(value) return model.joint:evaluate(value, at_random) end
  local observed, mock = {}, {}
  for i, view in ipairs(views) do
    local drawn = Simulator.draw(view.mixture,
      { value_of = value_of, random = stream, rows = list.numbers(view.term.size) }, true)
    local measurements = {}
    for _, name in ipairs(subject.MEASURED) do
      measurements[view.mixture.sn[name]] = Expression.of(drawn[name])
    end
    observed[i] = as_column(model.joint:evaluate(view.log_density, values))
    mock[i] = as_column(model.joint:evaluate(Expression.substitute(view.log_density, measurements), values))
  end
  return column.concat(observed), column.concat(mock)
end

---@param sorted vela.Column surprises of mocks, the least first
---@param surprise number
---@return number chance of a greater one
local function chance_beyond(sorted, surprise)
  local edge = sorted[#sorted + 1 - TAIL]
  if surprise > edge then return TAIL / #sorted * math.exp(edge - surprise) end
  local smaller = list.bin_of(sorted, surprise) or 0
  return (#sorted - smaller) / (#sorted + 1)
end

---A supernova's surprise is how far its ln density lies below the mean of its own mocks. That has much the same
---distribution for all, so the mocks of all of them give its tail.
---@param draws vela.Draws
---@param views vela.View[]
---@param conditionals vela.Conditional[]
---@param stream vela.core.Random
---@return number[] scores in Gaussian sigmas, two-sided, through all the views
local function outlier_scores(draws, views, conditionals, stream)
  local observed, each = {}, {}
  for i, index in ipairs(list.spaced(draws.count, MOCKS)) do
    observed[i], each[i] = log_densities(draws, views, conditionals, index, stream)
  end
  local expected = list.sum(each)
  local surprises = column.concat(list.map(each, function(mock) return (expected - mock) / (#each - 1) - mock end))
  local sorted = surprises:_sorted()
  return list.map((expected - list.sum(observed)) / #each, function(surprise)
    return gsl.ugaussian_Qinv(math.max(chance_beyond(sorted, surprise), 1e-300) / 2)
  end)
end

return outlier_scores
