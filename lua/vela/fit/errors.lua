-- The errors of a highest point, from the curvature; and the bounds that it sits on.

local axes = require "vela.fit.axes"
local chart = require "vela.core.chart"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local confirm = require "vela.fit.confirm"
local list = require "vela.base.list"
local marginal = require "vela.model.marginal"

local errors = {}

local TOUCHING = 0.01 -- posterior widths from a bound
local COINCIDING = 0.1 -- posterior widths between two tops that are one

---The peak tells what counts as near. The members of one vector do not bound one another, so they are moved together.
---@return table<string, "lower"|"upper">
local function find_bounds(model, peak, mode)
  local widths, recorder, bounds = axes.widths(peak), model.space:recorder(), {}
  local at_peak, values = recorder:run(peak.coordinates)[1], model.space:values(mode.coordinates)
  for _, whole in ipairs(list.filter(model.joint.declared, function(own) return not own.latent end)) do
    local mask = column.new(list.map(model.parameters, function(own) return own.whole == whole and 1.0 or 0.0 end))
    local typical = model.joint:named((recorder:run(peak.coordinates + 0.1 * mask * widths)[1] - at_peak) / 0.1)
    for _, side in ipairs { "lower", "upper" } do
      local bound = compile.by_row(model.joint:evaluate(whole.prior[side], values))
      for i, member in ipairs(whole.members) do
        local is_near = math.abs(values[member.name] - bound(i)) < TOUCHING * math.abs(typical[member.name] or 0)
        bounds[member.name] = is_near and side or bounds[member.name]
      end
    end
  end
  return bounds
end

---@param model vela.Model
---@param coordinates_at fun(scores: vela.Column): number[]|vela.Column of a Gaussian
---@param shared integer
---@return table<string, number> variances of the quantities under it, to first order
local function variances_of(model, coordinates_at, shared)
  local function values_at(scores) return model.space:recorder():run(coordinates_at(scores))[1] end
  return model.joint:named(axes.variances(values_at, model.dimension, shared))
end

---@param point vela.Confirmed
---@return table<string, number> variances
local function variances_at(point)
  return variances_of(point.model, function(scores) return point.position:elements(scores) end, point.shared)
end

---Holding a parameter on its bound would hide its freedom to leave it, and shrink the errors of all that go with it. So
---an error is then at least that at the posterior's peak in unbounded coordinates, where no parameter is on a bound.
---@param top vela.Top
---@return table<string, number> errors
---@return table<string, "lower"|"upper"> bounds
---@return vela.Confirmed? confirmed the top again; without it there are no errors
function errors.top(top)
  local found, bounds = {}, find_bounds(top.model, top.peak, top)
  local confirmed = confirm(top.model, top, bounds, false)
  if not confirmed then return found, bounds end
  local inside = {}
  if next(bounds) then
    local peak = confirm(marginal.whole(top.model), top.peak, {}, true)
    if not peak then return found, bounds end
    inside = variances_at(peak)
  end
  local unknown = marginal.variances(confirmed.model, confirmed.coordinates)
  for name, variance in pairs(variances_at(confirmed)) do
    variance = math.max(variance + (unknown[name] or 0), inside[name] or 0)
    found[name] = variance > 0 and not bounds[name] and math.sqrt(variance) or nil
  end
  return found, bounds, confirmed
end

---Two peaks of the density may lead to one top, once the Jacobian is left out.
---@param a vela.Top
---@param b vela.Top
---@return boolean
function errors.coincide(a, b)
  local model = marginal.whole(a.model)
  local function point(scores) return (chart.point(a.peak.chart, scores)) end
  local widths = variances_of(model, point, (chart.shape(a.peak.chart)))
  local own, other = model.space:values(a.coordinates), model.space:values(b.coordinates)
  return not list.find(model.parameters, function(parameter)
    return (own[parameter.name] - other[parameter.name]) ^ 2 > COINCIDING ^ 2 * widths[parameter.name]
  end)
end

return errors
