-- The bias of a fit at one truth.

local Model = require "vela.model.model"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local printout = require "vela.checking.printout"
local trials = require "vela.checking.trials"

local FIGURES = { "truth", "bias", "bias_error", "scatter", "sd", "coverage_68", "coverage_95" }

---What fits of many mocks make of one truth.
---@class vela.Recovery
---@field table vela.Table a row a parameter: `name`, `truth`, the `bias` of the posterior mean with its `bias_error`,
---that mean's `scatter`, the typical posterior `sd`, `coverage_68` and `coverage_95`
---@field mocks integer
---@field problems string[]
---@field marks string[]
local Recovery = { __name = "vela.Recovery" }
Recovery.__index = Recovery

function Recovery:__tostring()
  local rows = {}
  for i, row in self.table:rows() do
    rows[i] = { row.name, ("%g"):format(row.truth), layout.measure(row.bias, row.bias_error),
      ("%.3g"):format(row.scatter), ("%.3g"):format(row.sd), ("%.1f"):format(100 * row.coverage_68),
      ("%.1f"):format(100 * row.coverage_95) }
  end
  return printout.of(self, { headline = ("Posterior means of %d mocks of one truth"):format(self.mocks), rows = rows,
    header = { "", "truth", "bias", "scatter", "posterior sd", "in 68 %", "in 95 %" }, align = "lrrrrrr" })
end

---Fits many mocks of the given values, and reports the bias and scatter of each posterior mean. Host moduli,
---systematics and the surveys' limits are drawn anew for each mock, so the errors of their measurements count.
---@param self vela.Model
---@param values table<string, number|number[]> of every other parameter
---@param options? vela.TrialOptions
---@return vela.Recovery
local function recover(self, values, options)
  check.instance(self, Model, "what recover is called on")
  options = check.options(options, { "mocks", "seed", "sample", "analysis", "folder" }, "recover")
  if self:log_prior(values) == -math.huge then fail "these values lie outside the priors" end
  local fixed = self.joint:checked(values)
  for _, parameter in ipairs(self.parameters) do
    if parameter.whole.is_own then fixed[parameter.name] = nil end
  end
  local done, rows = trials.run(self, options, fixed), {}
  for i, name in ipairs(done.names) do
    local offsets, below = done.of(i, "offset"), done.of(i, "below")
    table.insert(rows, { name = name, truth = fixed[name], bias = offsets:mean(), scatter = offsets:sd(),
      bias_error = offsets:sd() / math.sqrt(done.count), sd = done.of(i, "sd"):mean(),
      coverage_68 = trials.coverage(below, 0.68), coverage_95 = trials.coverage(below, 0.95) })
  end
  rows = list.filter(rows, function(row) return row.truth end)
  return setmetatable({ table = Table._of_rows(list.join({ "name" }, FIGURES), rows, done.marks),
    mocks = done.count, problems = done.problems, marks = done.marks }, Recovery)
end

return recover
