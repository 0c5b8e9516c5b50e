-- Which priors matter to a result.

local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local Table = require "vela.table.table"
local interval = require "vela.model.interval"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local printout = require "vela.checking.printout"
local quantities = require "vela.model.quantities"

local NOTABLE = 0.3 -- a shift, in posterior standard deviations

---How far each quantity moves when one prior at a time leans to higher values.
---@class vela.Sensitivity
---@field table vela.Table a row a quantity: `name`, the `prior` that moves it most, and that `shift`
---@field shifts table<string, table<string, number>> by quantity and then by prior, in posterior standard deviations
---@field problems string[]
---@field marks string[]
local Sensitivity = { __name = "vela.Sensitivity" }
Sensitivity.__index = Sensitivity

function Sensitivity:__tostring()
  local rows = {}
  for i, row in self.table:rows() do
    rows[i] = { row.name, ("%+.2f"):format(row.shift), row.prior, math.abs(row.shift) > NOTABLE and "sensitive" or "" }
  end
  return printout.of(self, { rows = rows, header = { "", "shift / sd", "by the prior of", "" }, align = "lrll",
    headline = "The largest shift of each mean when one prior leans upwards by its own standard deviation" })
end

---A prior whose own width is a parameter leans by that width, so that the leaning leaves the width's prior alone.
---@param parameter vela.Parameter
---@return vela.Value? score the parameter in its prior's standard deviations, or about; none if that has no width
local function score_of(parameter)
  local prior, least, most = parameter.prior, interval(parameter)
  if Expression.is(prior.spread) then return (parameter - prior.centre) / prior.spread end
  local width = math.min(prior.spread or math.huge, (most - least) / math.sqrt(12))
  return width < math.huge and (parameter - (prior.centre or 0)) / width or nil
end

---@param draws vela.Draws
---@return { name: string, weights: vela.Column }[] leanings of the priors that can be tried
---@return string[] problems
local function lean_priors(draws)
  local leanings, scores, unbounded, doubtful = {}, {}, {}, {}
  for _, parameter in ipairs(draws.model.joint:free()) do
    local score = score_of(parameter)
    if score then table.insert(leanings, { name = parameter.name }) else table.insert(unbounded, parameter.name) end
    scores[#scores + 1] = score
  end
  for i, log_ratios in ipairs(draws:map(scores)) do
    local weights, k = draws:weights(log_ratios)
    leanings[i].weights = weights
    if k > Draws.WORST_K then table.insert(doubtful, leanings[i].name) end
  end
  return leanings, list.join(
    { doubtful[1] and ("The weights for the priors of %s have heavy tails, so those shifts are probably too small. Fit "
      .. "again with other priors."):format(list.some(doubtful)) },
    { unbounded[1] and ("The priors of %s have no width, and were not tried."):format(list.some(unbounded)) })
end

---@param values vela.Column
---@return vela.Column|number[] scores in standard deviations from the mean; 0 where there is none
local function scores_of(values)
  local scores = values:_scores()
  return scores:count() == #scores and scores or list.map(scores, function(score) return score or 0 end)
end

---How much each result owes to the priors. Each prior in turn is multiplied by exp(x / its standard deviation), which
---moves a Gaussian by one standard deviation and tilts a uniform prior, and the draws are reweighted.
---@param self vela.Fit
---@return vela.Sensitivity
local function prior_sensitivity(self)
  local draws = Draws.of(self, "prior_sensitivity", math.maxinteger)
  local leanings, problems = lean_priors(draws)
  local columns, shifts = { name = quantities.names((quantities.fold(self.quantities))), prior = {}, shift = {} }, {}
  local scores = list.map(columns.name, function(name) return scores_of(draws:quantity(name)) end)
  local weights = list.map(leanings, function(leaning) return leaning.weights end)
  local all = leanings[1] and linalg.cross(matrix.from(scores), matrix.from(weights))
  for i, name in ipairs(columns.name) do
    shifts[name], columns.prior[i], columns.shift[i] = {}, "none", 0.0
    for j, leaning in ipairs(leanings) do
      local shift = all:get(i, j)
      shifts[name][leaning.name] = shift
      if math.abs(shift) > math.abs(columns.shift[i]) then columns.prior[i], columns.shift[i] = leaning.name, shift end
    end
  end
  return setmetatable({ table = Table.new({ "name", "prior", "shift" }, columns, { marks = draws.marks }),
    shifts = shifts, problems = problems, marks = draws.marks }, Sensitivity)
end

return prior_sensitivity
