-- Prior and posterior predictive checks: the data beside mocks that the model draws.

local Draws = require "vela.checking.draws"
local Model = require "vela.model.model"
local Replicas = require "vela.checking.replicas"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local interval = require "vela.model.interval"
local latents = require "vela.model.latents"
local list = require "vela.base.list"
local mocks = require "vela.checking.mocks"
local printout = require "vela.checking.printout"
local prior_draws = require "vela.model.prior_draws"
local random = require "vela.core.random"
local simulate = require "vela.model.simulate"
local statistics = require "vela.checking.statistics"

local predictive = {}

local DEFAULT_MOCKS, LEAST_MOCKS, REFERENCE_MOCKS = 300, 20, 30
local UNUSUAL = 0.01 -- a two-sided chance

---Values at which a row is this unlikely to be selected would take ages to simulate, and give no such sample.
local LEAST_CHANCE, MOST_REFUSALS = 1e-3, 100

---The data's statistics beside those of mocks.
---@class vela.Predictive
---@field table vela.Table a row a statistic: `likelihood`, `statistic`, `observed`, the mocks' `p2_5`, `median` and
---`p97_5`, and `p`, the two-sided chance of a mock as extreme as the data
---@field problems string[]
---@field marks string[]
---@field _title string
---@field _replicas vela.Replicas[]
local Predictive = { __name = "vela.Predictive" }
Predictive.__index = Predictive

function Predictive:__tostring()
  local rows, previous = {}, nil
  for i, row in self.table:rows() do
    local digits = ("%%.%df"):format(math.max(0, 2 - math.floor(math.log(row.p97_5 - row.p2_5 + 1e-7, 10))))
    rows[i] = { row.likelihood ~= previous and row.likelihood or "", row.statistic, digits:format(row.observed),
      (digits .. " to " .. digits):format(row.p2_5, row.p97_5), ("%.3f"):format(row.p),
      row.p < UNUSUAL and "unusual" or "" }
    previous = row.likelihood
  end
  return printout.of(self, { headline = self._title, rows = rows, align = "llrrrl",
    header = { "", "", "data", "95 % of mocks", "p", "" } })
end

---The data's histograms and trends over the bands that hold 68 and 95 % of the mocks.
---@return vela.Plot
function Predictive:plot() return require "vela.checking.predictive_plot"(self._replicas, self._title, self.marks) end

---One statistic of one term.
---@class (private) vela.Tally
---@field replicas vela.Replicas
---@field statistic vela.Statistic
---@field values number[] for each mock

---@param tallies vela.Tally[]
---@param marks string[]
---@return vela.Table
local function tabulate(tallies, marks)
  return Table._of_rows({ "likelihood", "statistic", "observed", "p2_5", "median", "p97_5", "p" },
    list.map(tallies, function(tally)
      local observed, values = tally.statistic.of(tally.replicas.observed), column.new(tally.values)
      local above = values:map(function(value) return value >= observed end):sum()
      local below = values:map(function(value) return value <= observed end):sum()
      return { likelihood = tally.replicas.label, statistic = tally.statistic.name, observed = observed,
        p2_5 = values:quantile(0.025), median = values:median(), p97_5 = values:quantile(0.975),
        p = math.min(1, 2 * (math.min(above, below) + 1) / (#values + 1)) }
    end), marks)
end

---@class vela.PredictiveOptions
---@field mocks? integer how many catalogues to draw (300)
---@field seed? integer `--seed` unless given
---@field statistics? table<string, fun(rows: vela.Table): number> more of them, each a function of a likelihood's table
---or of its mock, with a column `residual` added

---@param options any
---@param owner string
---@return { count: integer, stream: vela.core.Random, own: vela.Statistic[] }
local function plan_of(options, owner)
  options = check.options(options, { "mocks", "seed", "statistics" }, owner)
  return { count = check.count(options.mocks or DEFAULT_MOCKS, "mocks", LEAST_MOCKS),
    stream = mocks.stream(options.seed), own = statistics.of_user(options.statistics or {}) }
end

---@param model vela.Model
---@param points table<string, number>[] the values for each mock
---@param fields { marks: string[], problems: string[], _title: string }
---@return vela.Predictive
local function predict(model, points, plan, fields)
  local self = setmetatable(fields, Predictive) --[[@as vela.Predictive]]
  local indices, labels = mocks.terms_with_data(model), Term.labels(model.terms)
  if #indices == 0 then fail "a predictive check needs a likelihood with a table of data" end
  local function draw(values)
    local seed = mocks.seed(plan.stream)
    return list.map(indices, function(index) return simulate.term(model, index, values, random.new(seed, index)) end)
  end
  local references = list.generate(REFERENCE_MOCKS, function(k)
    return draw(points[(k - 1) * #points // REFERENCE_MOCKS + 1])
  end)
  self._replicas = list.map(indices, function(index, k)
    return Replicas.new(labels[index], model.terms[index], list.map(references, function(tables) return tables[k] end))
  end)
  local tallies = list.map(self._replicas, function(replicas)
    return list.map(list.join(statistics.usual(replicas), plan.own), function(statistic)
      return { replicas = replicas, statistic = statistic, values = {} }
    end)
  end)
  for i, values in ipairs(points) do
    for k, drawn in ipairs(draw(values)) do
      local mock = self._replicas[k]:add(drawn)
      for _, tally in ipairs(tallies[k]) do tally.values[i] = tally.statistic.of(mock) end
    end
  end
  self._title = ("%s predictive check with %d mocks"):format(self._title, #points)
  self.table = tabulate(list.flatten(tallies), self.marks)
  return self
end

---Compares the data with mocks drawn from the posterior, at the data's own redshifts and errors, and with each host's
---modulus drawn anew given the others. Print the result, or `:plot()` it.
---@param self vela.Fit
---@param options? vela.PredictiveOptions
---@return vela.Predictive
function predictive.posterior(self, options)
  local plan = plan_of(options, "posterior_predictive")
  local draws, points = Draws.of(self, "a posterior predictive check", plan.count), {}
  local conditionals = latents.conditionals(draws.model)
  for i = 1, plan.count do
    points[i] = mocks.with_fresh_latents(draws, conditionals, (i - 1) % draws.count + 1, plan.stream)
  end
  return predict(draws.model, points, plan, { marks = draws.marks, problems = {}, _title = "Posterior" })
end

---Compares the data with mocks drawn from the priors, before any fit. Print the result, or `:plot()` it.
---@param self vela.Model
---@param options? vela.PredictiveOptions
---@return vela.Predictive
function predictive.prior(self, options)
  check.instance(self, Model, "what prior_predictive is called on")
  local plan, points, refused = plan_of(options, "prior_predictive"), {}, 0
  local log_chances = {}
  for _, term in ipairs(self.terms) do log_chances[#log_chances + 1] = term.units.selected end
  while #points < plan.count do
    local values = prior_draws.one(self, plan.stream)
    local barren = list.find(log_chances, function(log_chance)
      return interval(self.joint:evaluate(log_chance, values)) < math.log(LEAST_CHANCE)
    end)
    if barren then refused = refused + 1 else points[#points + 1] = values end
    if refused > MOST_REFUSALS * (#points + 1) then fail "under these priors the selection passes almost nothing" end
  end
  return predict(self, points, plan, { marks = self.marks, _title = "Prior", problems = {
    refused > 0 and ("%d more draws of the priors were left out, at which the selection passes under %g %% of the "
      .. "rows."):format(refused, 100 * LEAST_CHANCE) or nil } })
end

return predictive
