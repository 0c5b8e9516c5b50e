-- The mode in the user's parameters, with its errors.

local Mode = require "vela.fit.mode"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local core = require "vela.core.mode"
local fail = require "vela.base.fail"
local find_peak = require "vela.fit.peak"
local list = require "vela.base.list"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

local TOLERANCE = 1e-17 -- in ln p: as far as rounding allows
local SETTLED = 1e-4 -- a shortfall in ln p that leaves the values within about 0.01 sd
local TOUCHING = 0.01 -- posterior widths from a bound

---@param model vela.Model
---@return vela.core.Mode
local function found(model, mode, outcome, ...)
  if outcome == "interrupted" then error("interrupted", 0) end
  if outcome then target.raise(target.explain(model, outcome, ...)) end
  return mode
end

---@return table<string, number> values with coordinate `index` moved by `shift`
local function values_shifted(model, coordinates, index, shift)
  local moved = list.join(coordinates)
  moved[index] = moved[index] + shift
  return model:_values(moved)
end

---A parameter is on a bound if its coordinate, pushed further, no longer moves it. This finds bounds that are
---other parameters too. The peak tells what counts as far, for the coordinate and for the value.
---@return table<string, "lower"|"upper">
local function find_bounds(model, peak, mode)
  local at_peak, at_mode, bounds = model:_values(peak.coordinates), model:_values(mode.coordinates), {}
  for i = 1, model.dimension do
    local name, width = model.quantities[i].name, math.sqrt(peak.covariance:get(i, i))
    local typical = math.abs(values_shifted(model, peak.coordinates, i, 0.1 * width)[name] - at_peak[name]) / 0.1
    local outwards = mode.coordinates[i] < peak.coordinates[i] and -1 or 1
    local room = math.abs(values_shifted(model, mode.coordinates, i, outwards * 5 * width)[name] - at_mode[name])
    if room < TOUCHING * typical then
      bounds[name] = values_shifted(model, mode.coordinates, i, peak.coordinates[i] - mode.coordinates[i])[name]
        > at_mode[name] and "lower" or "upper"
    end
  end
  return bounds
end

---@return table<string, table<integer, number>> slopes of each quantity along the coordinates that move it
local function find_slopes(model, mode, bounds)
  local slopes = {}
  for _, quantity in ipairs(model.quantities) do slopes[quantity.name] = {} end
  for i = 1, model.dimension do
    local step = 1e-3 * math.min(math.sqrt(mode.covariance:get(i, i)), 1 + math.abs(mode.coordinates[i]))
    local above = values_shifted(model, mode.coordinates, i, step)
    local below = values_shifted(model, mode.coordinates, i, -step)
    for name, row in pairs(bounds[model.quantities[i].name] and {} or slopes) do
      if above[name] ~= below[name] then row[i] = (above[name] - below[name]) / (2 * step) end
    end
  end
  return slopes
end

---Carries the Hessian's covariance to first order, with the parameters on bounds held there.
---@return table<string, number>
local function find_errors(model, mode, bounds)
  local errors = {}
  for name, slopes in pairs(mode.definite and find_slopes(model, mode, bounds) or {}) do
    local indices, variance = list.keys(slopes), 0
    for _, i in ipairs(indices) do
      for _, j in ipairs(indices) do variance = variance + slopes[i] * mode.covariance:get(i, j) * slopes[j] end
    end
    if variance > 0 and not bounds[name] then errors[name] = math.sqrt(variance) end
  end
  return errors
end

---The prior of a likelihood's latents is a set of measurements, and so counts as data.
---@return number? bic nil if a term does not say how many data it has
local function find_bic(model, values, log_likelihood)
  local size = 0
  for _, term in ipairs(model.terms) do
    if term.log_likelihood.op == "call" and not term.data then return nil end
    size = size + term.size
  end
  for _, latent in ipairs(list.filter(model._declared, function(parameter) return parameter.latent end)) do
    size = size + latent.length
    log_likelihood = log_likelihood + model:_evaluate(latent.prior:_log_density(latent), values)
  end
  return size > 0 and model.dimension * math.log(size) - 2 * log_likelihood or nil
end

---Finds the highest point of likelihood times prior, in the parameters as you wrote them. With flat priors that is
---the maximum of the likelihood. The search is local: a model with several modes may have a higher one elsewhere.
---@param self vela.Model
---@param none? nil it takes no options; a parameter can be given a `start`
---@return vela.Mode
local function optimize(self, none)
  check.instance(self, Model, "what optimize is called on")
  if none ~= nil and (type(none) ~= "table" or next(none)) then
    fail "optimize takes no options; to search from elsewhere, give a parameter a `start`"
  end
  local peak = found(self, find_peak(self, target.of(self, true)))
  local mode = found(self, core.find(target.of(self, false), peak.coordinates, TOLERANCE, settings.threads))
  local values, bounds = self:_values(mode.coordinates), find_bounds(self, peak, mode)
  for _, parameter in ipairs(self.parameters) do
    if math.abs(values[parameter.name]) == math.huge then
      fail('the posterior has no highest point: "%s" runs off to infinity; bound its prior', parameter.name)
    end
  end
  local log_likelihood = self:log_likelihood(values)
  return Mode.new(self.quantities, {
    values = values,
    errors = find_errors(self, mode, bounds),
    on_bound = bounds,
    log_likelihood = log_likelihood,
    chi2 = self:chi2(values),
    bic = find_bic(self, values, log_likelihood),
    converged = mode.shortfall < SETTLED,
    determined = mode.definite,
    marks = self.marks,
  })
end

return optimize
