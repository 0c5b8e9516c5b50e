-- The evidence of a fit's model, and how it depends on the widths of the priors.

local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local Landscape = require "vela.fit.landscape"
local bridge = require "vela.checking.bridge"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local printout = require "vela.checking.printout"
local prior_mass = require "vela.model.prior_mass"
local random = require "vela.core.random"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

local LEAST_ERROR = 0.001 -- in ln Z: for a Gaussian posterior the bridge is exact, but for rounding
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
end

---Each prior in turn shrinks about the parameter's posterior median. Those of latents are measurements, and stay.
---@param draws vela.Draws
---@param change_of_mass fun(halved: table<vela.Parameter, number>): number
---@return table<string, number> changes in ln Z
local function halve_priors(draws, change_of_mass)
  local model, changes = draws.model, {}
  local medians, parts = {}, {}
  for j, member in ipairs(model.parameters) do
    medians[member] = draws.columns[j]:median()
    local part = member.whole.prior.factor and member.whole or member -- correlated members shrink together
    if not part.whole.is_own and parts[#parts] ~= part then parts[#parts + 1] = part end
  end
  local function members_of(part) return part.members or { part } end
  local log_ratios = draws:map(list.map(parts, function(part)
    local stretched = 2 * part - list.map(members_of(part), function(member) return medians[member] end)
    return Expression.total { part.prior:log_density(stretched), part.length * math.log(2),
      -part.prior:log_density_inside(part) }
  end))
  for i, part in ipairs(parts) do
    local halved = {}
    for _, member in ipairs(members_of(part)) do halved[member] = medians[member] end
    changes[part.name] = Draws.log_mean(log_ratios[i]) - change_of_mass(halved)
  end
  return changes
end

---@param fit vela.Fit
---@return vela.Landscape
local function landscape_of(fit)
  if fit._source and fit._source.landscape then return fit._source.landscape end
  local landscape, outcome, position, problem = Landscape.of(fit.model, fit.run.seed)
  if outcome == "interrupted" then error("interrupted", 0) end
  return outcome and target.raise(target.explain(landscape.model, outcome, position, problem)) or landscape
end

---@class vela.EvidenceOptions
---@field seed? integer for the bridge's own random points; `--seed` unless given

---The evidence by bridge sampling, with its error and its sensitivity to the widths of the priors. Bounded `flat`
---priors are normalised over their joint region; a model with an unbounded one has no evidence.
---@param self vela.Fit
---@param options? vela.EvidenceOptions
---@return vela.Evidence
function Evidence._of(self, options)
  local seed = check.count(check.options(options, { "seed" }, "evidence").seed or settings.seed, "seed", 0)
  local draws = Draws.of(self, "the evidence")
  local obstacle = Evidence._obstacle(draws)
  if obstacle then fail("there is no evidence, as %s", obstacle) end
  local log_integral, error = bridge(landscape_of(self), self, random.new(seed, -1))
  local log_mass, mass_error, change_of_mass = prior_mass.of(draws.model)
  local halved = halve_priors(draws, change_of_mass)
  local sensitivity = list.sum(list.keys(halved), function(name) return halved[name] end)
  return setmetatable({
    log_evidence = log_integral - log_mass, error = math.max(LEAST_ERROR, math.sqrt(error ^ 2 + mass_error ^ 2)),
    halved = halved, sensitivity = sensitivity, marks = draws.marks,
    problems = error > WORST_ERROR and { "The evidence is rough, and so is its error. Try fit:extend{}." } or {},
  }, Evidence)
end

return Evidence
