-- The evidence of a fit's model, and how it depends on the widths of the priors.

local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local Fit = require "vela.fit.fit" ---@class vela.Fit
local bridge = require "vela.checking.bridge"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local printout = require "vela.checking.printout"
local prior_mass = require "vela.checking.prior_mass"
local random = require "vela.core.random"
local reweight = require "vela.checking.reweight"
local settings = require "vela.base.settings"
local unvisited_mirror = require "vela.checking.labels"

local WORST_ERROR = 0.3 -- in ln Z; beyond it the error itself is uncertain

---The probability density of the data under a model, with its priors normalised.
---@class vela.Evidence
---@field log_evidence number ln Z
---@field error number its Monte Carlo error
---@field halved table<string, number> by parameter, the change in ln Z if its prior is half as wide
---@field sensitivity number the sum of those; ln 2 for each parameter that the data pin down inside a uniform prior
---@field problems string[]
---@field marks string[]
local Evidence = { __name = "vela.Evidence" }
Evidence.__index = Evidence

function Evidence:__tostring()
  return printout.of(self, { headline = ("ln Z = %s; with every prior half as wide it changes by %+.1f"):format(
    layout.measure(self.log_evidence, self.error), self.sensitivity) })
end

---@param draws vela.Draws
---@return string? obstacle why the model has no evidence that these draws can give
function Evidence._obstacle(draws)
  local name = prior_mass.improper(draws.model)
  return name and ('the flat prior of "%s" is unbounded and cannot be normalised. Give it both bounds'):format(name)
    or unvisited_mirror(draws)
end

---Each prior in turn shrinks about the parameter's posterior median. The hosts' distances are measurements, and stay.
---@param draws vela.Draws
---@param log_mass number
---@return table<string, number> changes in ln Z
local function halve_priors(draws, log_mass)
  local changes, involved = {}, prior_mass.involved(draws.model)
  for j, parameter in ipairs(draws.model.parameters) do
    if not parameter.prior.joint then
      local centre = draws.columns[j]:median()
      local log_ratio = Expression.total { reweight.log_density(parameter.prior, 2 * parameter - centre), math.log(2),
        -parameter.prior.log_density(parameter) }
      local new_mass = involved[parameter] and prior_mass.of(draws.model, { parameter = parameter, centre = centre })
      changes[parameter.name] = Draws.log_mean(draws:map({ log_ratio })[1]) - ((new_mass or log_mass) - log_mass)
    end
  end
  return changes
end

---@param model vela.Model
---@return fun(coordinates: vela.Column): number
local function log_posterior(model)
  return function(coordinates)
    local density = model:_log_density(coordinates, true)
    if density ~= density then fail("the posterior is NaN at %s", model:_show(model:_values(coordinates))) end
    return density
  end
end

---@class vela.EvidenceOptions
---@field seed? integer for the bridge's own random points; `--seed` unless given

---The evidence by bridge sampling, with its error and its sensitivity to the widths of the priors. Bounded `flat`
---priors are normalised over their joint region; a model with an unbounded one has no evidence.
---@param options? vela.EvidenceOptions
---@return vela.Evidence
function Fit:evidence(options)
  local seed = check.count(check.options(options, { "seed" }, "evidence").seed or settings.seed, "seed", 0)
  local draws = Draws.of(self, "the evidence")
  local obstacle = Evidence._obstacle(draws)
  if obstacle then fail("there is no evidence, as %s", obstacle) end
  local sample = { columns = self:_coordinates(), chains = self.chains, walkers = self.run.walkers or 1 }
  local log_integral, error = bridge(sample, log_posterior(draws.model), random.new(seed, -1))
  local log_mass, mass_error = prior_mass.of(draws.model)
  local halved, sensitivity = halve_priors(draws, log_mass), 0
  for _, name in ipairs(list.keys(halved)) do sensitivity = sensitivity + halved[name] end
  return setmetatable({
    log_evidence = log_integral - log_mass, error = math.sqrt(error ^ 2 + mass_error ^ 2),
    halved = halved, sensitivity = sensitivity, marks = draws.marks,
    problems = error > WORST_ERROR and { "The evidence is rough, and so is its error. Try fit:extend{}." } or {},
  }, Evidence)
end

return Evidence
