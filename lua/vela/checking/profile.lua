-- How much worse the best fit is with one parameter held away from the mode.

local Subspace = require "vela.fit.subspace"
local column = require "vela.core.column"
local core = require "vela.core.mode"
local list = require "vela.base.list"
local marginal = require "vela.model.marginal"
local settings = require "vela.base.settings"

local TOLERANCE = 1e-4 -- in ln p
local INSIDE = 1e-6 -- how near a bound the parameter goes, as a part of the way there

---@param model vela.Model
---@param start number[]
---@param index integer of the coordinate that is held
---@param chart string any of the model's
---@return number log_density the highest that is found; minus infinity where the model has none
local function highest(model, start, index, chart)
  if list.find(start, function(coordinate) return coordinate ~= coordinate end) then return -math.huge end
  local origin, moves = list.filled(model.dimension, 0.0), list.filled(model.dimension, 1.0)
  origin[index], moves[index] = start[index], 0.0
  local density = Subspace.new(model.space, origin, column.new(moves)):density(false)
  local found, outcome = core.find(density, column.new(start) * column.new(moves),
    { chart = chart, tolerance = TOLERANCE, threads = settings.threads, known = marginal.curvature(model, start) })
  if outcome == "interrupted" then error("interrupted", 0) end
  return found and found.log_density or -math.huge
end

---@class (private) vela.Profiled
---@field rise number in χ²
---@field sigmas number how far the parameter went, in its errors
---@field is_at_bound boolean whether its prior stopped it

---@param best vela.Summit with errors
---@param index integer of a parameter that is not on a bound
---@param sigmas number how far to move it, in its errors
---@return vela.Profiled
local function profile(best, index, sigmas)
  local top = best.tops[1]
  local model = top.model
  local parameter = model.parameters[index]
  local value, error = best.values[parameter.name], best.errors[parameter.name]
  local room = model.joint:evaluate(parameter.prior[sigmas < 0 and "lower" or "upper"], best.values) - value
  local is_at_bound = math.abs(room) < math.abs(sigmas * error)
  local shift = is_at_bound and room * (1 - INSIDE) or sigmas * error
  local moved = list.merged(best.values, { [parameter.name] = value + shift })
  -- The search starts from the peak, since a parameter that starts on a bound could not leave it.
  local start = list.join(top.peak.coordinates)
  start[index] = model.space:inverse():elements(model.joint:input(moved))[index]
  return { rise = 2 * (top.log_density - highest(model, start, index, top.chart)), sigmas = shift / error,
    is_at_bound = is_at_bound }
end

return profile
