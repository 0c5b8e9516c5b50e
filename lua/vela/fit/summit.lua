-- The highest point of a posterior, and the tops of its other peaks.

local Landscape = require "vela.fit.landscape"
local coordinates = require "vela.model.coordinates"
local core = require "vela.core.mode"
local errors_of = require "vela.fit.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marginal = require "vela.model.marginal"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

local TOLERANCE = 1e-17 -- in ln p: as far as rounding allows
local SETTLED = 1e-4 -- a shortfall in ln p that leaves the values within about 0.01 sd

---The highest point above one peak, without the Jacobian.
---@class (private) vela.Top: vela.core.Mode
---@field peak vela.core.Mode
---@field model vela.Model with its latents integrated out
---@field log_likelihood number

---@param model vela.Model
---@param from vela.core.Mode
---@return vela.Top? top
---@return any ... why there is none
local function climb(model, from)
  local function top_of(reduced, start)
    local found, outcome, position, problem = core.find(reduced.space:density(false), start, { chart = from.chart,
      guided = true, tolerance = TOLERANCE, threads = settings.threads, known = marginal.curvature(reduced, start) })
    if not found then return nil, outcome, position, problem end
    return list.merged(found, { peak = from, model = reduced,
      log_likelihood = marginal.log_likelihood(reduced, found.coordinates) })
  end
  local top, outcome, position, problem = top_of(marginal.of(model, { from.coordinates }), from.coordinates)
  if not (top and top.model.reduction) then return top, outcome, position, problem end
  -- The grid and the curvature of the latents are taken again where the first round ended.
  return top_of(marginal.of(model, { from.coordinates, top.coordinates }), top.coordinates)
end

---@param model vela.Model
---@param outcome? vela.core.Outcome
---@param position? number[]
---@param problem? any
---@return any nothing
local function give_up(model, outcome, position, problem)
  if outcome == "interrupted" then error("interrupted", 0) end
  local funnel = outcome == "nan" and not problem and list.find(model.joint.declared, coordinates.is_hierarchical)
  if funnel then
    fail('the posterior has no highest point: it rises without end as the prior of "%s" narrows. Use model:sample()',
      funnel.name)
  end
  target.raise(target.explain(model, outcome, position, problem))
end

---@param model vela.Model
---@return vela.Top[] tops the highest first, without relabellings
local function find_tops(model)
  local landscape, outcome, position, problem = Landscape.of(model, settings.seed)
  model = landscape.model
  if outcome then return give_up(model, outcome, position, problem) end
  local tops = {}
  for i, from in ipairs(landscape.peaks) do
    if from.copies ~= 0 then
      tops[#tops + 1], outcome, position, problem = climb(model, from)
      if outcome and (i == 1 or outcome == "interrupted") then give_up(model, outcome, position, problem) end
    end
  end
  table.sort(tops, function(a, b) return a.log_density > b.log_density end)
  return tops
end

---The first six fields are as in a `vela.Mode`, but with the hidden quantities.
---@class (private) vela.Summit
---@field values table<string, number>
---@field errors table<string, number>
---@field on_bound table<string, "lower"|"upper">
---@field log_likelihood number
---@field converged boolean
---@field determined boolean
---@field tops vela.Top[] the highest first

---@param model vela.Model
---@return vela.Summit
local function summit(model)
  if model.joint.step then
    fail('optimize cannot follow a step, and "%s" is inside :gt or :lt. Use model:sample(), or a steep vela.sigmoid',
      model.joint.step.name)
  end
  local tops = find_tops(model)
  local values = tops[1].model.space:values(tops[1].coordinates)
  for _, parameter in ipairs(model.parameters) do
    if math.abs(values[parameter.name]) == math.huge then
      fail('the posterior has no highest point: "%s" runs off to infinity; bound its prior', parameter.name)
    end
  end
  local errors, bounds, confirmed = errors_of.top(tops[1])
  local best = confirmed or tops[1]
  return {
    values = best.model.space:values(best.coordinates),
    errors = errors,
    on_bound = bounds,
    log_likelihood = marginal.log_likelihood(best.model, best.coordinates),
    converged = confirmed ~= nil or tops[1].shortfall < SETTLED,
    determined = confirmed ~= nil,
    tops = tops,
  }
end

return summit
