-- Fits of many mocks whose truths are known.

local Model = require "vela.model.model"
local batch = require "vela.batch"
local check = require "vela.base.check"
local check_sample_options = require("vela.fit.options").of_sample
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local mocks = require "vela.checking.mocks"
local prior_draws = require "vela.model.prior_draws"

local trials = { LIKELIHOOD = "ln L" }

local DEFAULT_MOCKS, LEAST_MOCKS = 200, 20

---A truth is ranked among so many draws, far enough apart to be independent.
local RANKED_DRAWS = 99

---@class vela.TrialOptions
---@field mocks? integer how many to fit (200)
---@field seed? integer `--seed` unless given
---@field sample? vela.SampleOptions for each fit; a lower `ess`, such as 400, saves time
---@field analysis? vela.Model fits the mocks in place of the model that draws them, to see what a wrong model does
---@field folder? string where the finished fits' results are kept for good, as in `vela.batch`

---What one fit says of one quantity.
---@class (private) vela.Outcome
---@field rank number of the truth among the draws: uniform from 0 to 1 if the fit is right
---@field below number the share of all draws that lie below the truth
---@field offset number posterior mean less truth
---@field sd number

---@param values vela.Column draws
---@param truth number
---@param stream vela.core.Random spreads the rank over its step, and over ties
---@return vela.Outcome
local function outcome(values, truth, stream)
  local below = values:map(function(value) return value < truth end)
  local ranked = list.spaced(#values, RANKED_DRAWS)
  local ties = values:take(ranked):map(function(value) return value == truth end):sum()
  return { rank = (below:take(ranked):sum() + (ties + 1) * stream:uniform()) / (#ranked + 1), below = below:mean(),
    offset = values:mean() - truth, sd = values:sd() }
end

---The rank of ln L fails a fit that ignores the data and returns the prior, which the parameters' ranks would pass.
---@param fit vela.Fit
---@return vela.Outcome
local function likelihood_outcome(fit, truth, stream)
  local model = fit.model --[[@as vela.Model]]
  local columns = fit:_columns(model, list.spaced(#fit:draws(), RANKED_DRAWS))
  local at_draws = model.joint:compile { model.joint.log_likelihood }:map(columns)[1]
  return outcome(at_draws, model:log_likelihood(truth), stream)
end

---@param model vela.Model
---@param fixed table<string, number>
---@param stream vela.core.Random
---@return table<string, number> truth the fixed values, and the likelihoods' own parameters from their priors
local function with_drawn_own(model, fixed, stream)
  local own, truth = list.filter(model.joint.declared, function(parameter) return parameter.is_own end), {}
  local columns = prior_draws.weighted(model, 1, stream, { only = list.positions(own) })
  for i, parameter in ipairs(model.parameters) do truth[parameter.name] = fixed[parameter.name] or columns[i][1] end
  return truth
end

---@param plan { model: vela.Model, analysis: vela.Model?, fixed: table?, sample: table, names: string[] }
local function trial(plan)
  local stream = mocks.stream()
  local truth = plan.fixed and with_drawn_own(plan.model, plan.fixed, stream) or prior_draws.one(plan.model, stream)
  local tables = plan.model:simulate(truth, { seed = mocks.seed(stream) })
  local fit = (plan.analysis or plan.model):with_data(tables):sample(plan.sample)
  return {
    converged = fit.converged,
    diverged = fit.run.divergences > 0,
    outcomes = list.map(plan.names, function(name)
      if name == trials.LIKELIHOOD then return likelihood_outcome(fit, truth, stream) end
      return outcome(fit:draws(name), truth[name], stream)
    end),
  }
end

---@param model vela.Model
---@param analysis vela.Model?
---@return string[] names of the quantities that both have and may show
local function shared_names(model, analysis)
  local fitted = list.positions((analysis or model):__names())
  local shared = list.filter(model.quantities, function(quantity)
    return fitted[quantity.name] and not quantity.hidden
  end)
  if #shared == 0 then fail "the analysis has no quantity of the same name as one of the model's" end
  return list.map(shared, function(quantity) return quantity.name end)
end

---@param given any
---@return vela.SampleOptions
local function sample_options(model, given)
  check_sample_options(model, given)
  if given and (given.seed or given.checkpoint) then fail "each mock's fit has a seed of its own, and no checkpoint" end
  return given or {}
end

---@class (private) vela.Trials
---@field names string[]
---@field count integer the mocks that were fitted
---@field failures vela.BatchFailure[]
---@field problems string[]
---@field marks string[]
---@field of fun(index: integer, field: string): vela.Column a field of the outcomes of one of `names`

---Fits that did not converge stay in: leaving them out would favour the easy mocks.
---@param results table[]
---@param failures vela.BatchFailure[]
---@return string[]
local function problems_of(results, failures)
  local unconverged = #list.filter(results, function(result) return not result.converged end)
  local diverged = #list.filter(results, function(result) return result.diverged end)
  return list.join(
    { failures[1] and ("%d mocks could not be fitted. The first: %s"):format(#failures, failures[1].message) },
    { unconverged + diverged > 0 and ("Of %d fits, %d did not converge and %d had a divergence; all count."):format(
      #results, unconverged, diverged) or nil })
end

---@param model vela.Model
---@param options vela.TrialOptions whose names are checked
---@param fixed? table<string, number> true values of all but the likelihoods' own parameters;
---without them, drawn from the priors
---@return vela.Trials
function trials.run(model, options, fixed)
  local analysis = options.analysis and check.instance(options.analysis, Model, "analysis")
  local plan = { model = model, analysis = analysis, fixed = fixed, names = shared_names(model, analysis),
    sample = sample_options(analysis or model, options.sample) }
  if not analysis and not fixed then table.insert(plan.names, trials.LIKELIHOOD) end
  local count = check.count(options.mocks or DEFAULT_MOCKS, "mocks", LEAST_MOCKS)
  local all, failures = batch(count, function() return trial(plan) end,
    { seed = options.seed, folder = options.folder })
  local results = list.filter(all, function(result) return result end)
  if #results < 2 then fail("the mocks could not be fitted: %s", failures[1].message) end
  return { names = plan.names, count = #results, failures = failures, problems = problems_of(results, failures),
    marks = marks.union(model.marks, { marks.SIMULATED }),
    of = function(index, field)
      return column.new(list.map(results, function(result) return result.outcomes[index][field] end))
    end }
end

---@param below vela.Column for each fit, the share of its draws below the truth
---@param level number such as 0.68
---@return number coverage the share of central intervals that hold the truth
function trials.coverage(below, level)
  return below:map(function(share) return math.abs(share - 0.5) < level / 2 end):mean()
end

return trials
