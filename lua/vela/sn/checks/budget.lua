-- What each group of systematics adds to the error of a result.

local Draws = require "vela.checking.draws"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local subject = require "vela.base.subject"
local systematics = require "vela.sn.data.systematics"

local RUNS = 16 -- of consecutive draws, which are nearly independent of each other
local LIMITS = { depth = true, softness = true }

---@param draws vela.Column
---@param runs vela.Column[] of rows
---@return vela.Column[] deviations from the mean of all, in each run
local function in_runs(draws, runs)
  local deviations = draws - draws:mean()
  return list.map(runs, function(rows) return deviations:take(rows) end)
end

---If the centre of a Gaussian prior moves by its width, a posterior mean moves by its covariance with that parameter,
---over the width. Squaring each such shift would add up its noise, so those of different runs are multiplied.
---@param result vela.Column[] runs
---@param parameter vela.Column[] runs
---@param width number
---@return vela.Column squares of the shift: from all the runs, and then without each in turn
local function squared_shifts(result, parameter, width)
  local shifts = column.new(list.map(parameter, function(run, i) return (run * result[i]):mean() / width end))
  local sum, squares = shifts:sum(), (shifts ^ 2):sum()
  return column.concat { column.new { (sum ^ 2 - squares) / (RUNS * (RUNS - 1)) },
    ((sum - shifts) ^ 2 - (squares - shifts ^ 2)) / ((RUNS - 1) * (RUNS - 2)) }
end

---@param variances vela.Column as `squared_shifts` gives them
---@return number variance
---@return number error by the jackknife
local function estimate(variances)
  local partial = variances:take(list.slice(list.numbers(RUNS + 1), 2, RUNS + 1))
  return variances[1], partial:sd() * (RUNS - 1) / math.sqrt(RUNS)
end

---What each group of systematics, and the surveys' magnitude limits, add to a quantity's error: the scatter that its
---posterior mean would have if their true values were drawn from their priors. The rows add in quadrature to the whole
---error. A group is what comes before the first dot in a systematic's name.
---@param self vela.Fit
---@param name? string the quantity; "H0" unless given
---@return vela.Table budget `group`, its `members`, `sigma`, and its `share` of the variance with a Monte Carlo
---`share_error`; the largest first, and then "the rest"
local function budget(self, name)
  local model = Draws.of(self, "the error budget").model
  local values = self:draws(check.text(name or subject.HEADLINE, "the quantity of the budget"))
  local runs = Draws.runs(#values, RUNS)
  local result, total, sums, counts = in_runs(values, runs), values:sd() ^ 2, {}, {}
  local nuisances = list.filter(model.joint.declared, function(p) return p.is_own and not p.latent end)
  for _, vector in ipairs(nuisances) do
    for i, member in ipairs(vector.members) do
      local group = LIMITS[vector.name] and "magnitude limits" or systematics.group_of(vector.keys[i])
      sums[group] = (sums[group] or 0)
        + squared_shifts(result, in_runs(self:draws(member.name), runs), member.prior.spread)
      counts[group] = (counts[group] or 0) + 1
    end
  end
  local groups, rest = list.keys(sums), total
  if not groups[1] then fail "this fit has no systematics: give its table some with :with_systematics" end
  groups = list.sorted_by(groups, function(group) return -sums[group][1] end)
  for _, group in ipairs(groups) do rest = rest - sums[group] end
  local columns = { group = list.join(groups, { "the rest" }), members = {}, sigma = {}, share = {}, share_error = {} }
  for i, group in ipairs(columns.group) do
    local variance, error = estimate(i > #groups and rest or sums[group])
    columns.members[i], columns.sigma[i] = i > #groups and 0 or counts[group], math.sqrt(math.max(variance, 0))
    columns.share[i], columns.share_error[i] = variance / total, error / total
  end
  return Table.new({ "group", "members", "sigma", "share", "share_error" }, columns, { marks = self.marks })
end

return budget
