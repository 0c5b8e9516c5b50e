-- The errors of a highest point, from the curvature; and the bounds that it sits on.

local column = require "vela.core.column"
local confirm = require "vela.fit.confirm"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marginal = require "vela.model.marginal"

local errors = {}

local TOUCHING = 0.01 -- posterior widths from a bound
local COINCIDING = 0.1 -- posterior widths between two tops that are one

---@return table<string, number> values with coordinate `index` moved by `shift`
local function values_shifted(model, coordinates, index, shift)
  local moved = list.join(coordinates)
  moved[index] = moved[index] + shift
  return model.space:values(moved)
end

---A parameter is on a bound if its coordinate, pushed further, no longer moves it. This finds bounds that are
---other parameters too. The peak tells what counts as far, for the coordinate and for the value.
---@return table<string, "lower"|"upper">
local function find_bounds(model, peak, mode)
  local at_peak, at_mode, bounds = model.space:values(peak.coordinates), model.space:values(mode.coordinates), {}
  local free = list.filter(model.parameters, function(parameter) return not parameter.whole.latent end)
  local widths = peak.covariance:_errors()
  for i = 1, #free do -- the latents come last
    local name, width = model.quantities[i].name, widths[i]
    local typical = math.abs(values_shifted(model, peak.coordinates, i, 0.1 * width)[name] - at_peak[name]) / 0.1
    local outwards = mode.coordinates[i] < peak.coordinates[i] and -1 or 1
    local room = math.abs(values_shifted(model, mode.coordinates, i, outwards * 5 * width)[name] - at_mode[name])
    if room < TOUCHING * typical then
      local inside = values_shifted(model, mode.coordinates, i, peak.coordinates[i] - mode.coordinates[i])[name]
      bounds[name] = inside > at_mode[name] and "lower" or "upper"
    end
  end
  return bounds
end

---Carries a point's covariance to the quantities, to first order.
---@param model vela.Model
---@param point vela.core.Mode|vela.Confirmed
---@param held table<string, any> the parameters that do not move
---@return table<string, number> variances
local function variances_at(model, point, held)
  local slopes = list.map(model.quantities, function() return list.filled(model.dimension, 0.0) end)
  local widths = point.covariance:_errors()
  for i, parameter in ipairs(model.parameters) do
    local step = 1e-3 * math.min(widths[i], 1 + math.abs(point.coordinates[i]))
    local above = values_shifted(model, point.coordinates, i, step)
    local below = values_shifted(model, point.coordinates, i, -step)
    for j, quantity in ipairs(model.quantities) do
      if not held[parameter.name] then slopes[j][i] = (above[quantity.name] - below[quantity.name]) / (2 * step) end
    end
  end
  local variances = {}
  for j, quantity in ipairs(model.quantities) do
    variances[quantity.name] = (linalg.times(point.covariance, slopes[j]) * column.new(slopes[j])):sum()
  end
  return variances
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
    inside = variances_at(peak.model, peak, {})
  end
  local unknown = marginal.variances(confirmed.model, confirmed.coordinates)
  for name, variance in pairs(variances_at(confirmed.model, confirmed, bounds)) do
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
  local widths = variances_at(model, a.peak, {})
  local own, other = model.space:values(a.coordinates), model.space:values(b.coordinates)
  return not list.find(model.parameters, function(parameter)
    return (own[parameter.name] - other[parameter.name]) ^ 2 > COINCIDING ^ 2 * widths[parameter.name]
  end)
end

return errors
