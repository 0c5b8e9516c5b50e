-- Is a chosen subsample's M_B unusual among those of random subsamples of as many supernovae?

local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local least_squares = require "vela.sn.ladder.least_squares"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local random = require "vela.core.random"
local rows = require "vela.sn.ladder.rows"
local settings = require "vela.base.settings"
local sigmas = require("vela.core.gsl").ugaussian_Qinv

---A subsample's M_B beside those of random ones.
---@class vela.ControlTest
---@field M_B number of the chosen supernovae
---@field whole number M_B of all that they were chosen from
---@field controls vela.Column M_B of each random subsample
---@field p number the share of those that are fainter; never below half of one subsample's, nor as near to 1
---@field significance number the Gaussian equivalent of `p`: positive if the chosen supernovae are faint
---@field names string[] of the chosen supernovae
---@field pool integer how many supernovae they were chosen from
---@field among string "calibrators" or "flow"
---@field marks string[]
local ControlTest = { __name = "vela.ControlTest" }
ControlTest.__index = ControlTest

function ControlTest:__tostring()
  local draws = #self.controls
  local beyond = math.min(self.p, 1 - self.p) * (draws + 1) < 0.75
  return ("%sControl test of %d among %d %s\n%s"):format(marks.banner(self.marks), #self.names, self.pool,
    self.among == "flow" and "supernovae in the flow" or self.among, layout.grid({
      { "M_B of the chosen", ("%.3f"):format(self.M_B) },
      { "M_B of all", ("%.3f"):format(self.whole) },
      { ("M_B of %d random subsamples"):format(draws), layout.measure(self.controls:mean(), self.controls:sd()) },
      { self.significance < 0 and "brighter by" or "fainter by",
        ("%s%.2fσ"):format(beyond and "more than " or "", math.abs(self.significance)) },
    }, { align = "ll" }))
end

---@param ladder vela.Table
---@param among any
---@return vela.Table rung
---@return string among
local function one_rung(ladder, among)
  local calibrators, flow = rows.rungs(ladder)
  if among == nil then among = #calibrators > 0 and "calibrators" or "flow" end
  if among ~= "calibrators" and among ~= "flow" then
    fail('among must be "calibrators" or "flow", not %s', check.describe(among))
  end
  local kept = among == "flow" and flow or calibrators
  if #kept == 0 then fail("the ladder has no rows among the %s", among) end
  return ladder:take(kept), among
end

---Rows are taken in order, so that one subsample always gives the very same number.
---@param covariance vela.Matrix
---@param magnitudes vela.Column each row's own M_B
---@return fun(supernovae: { rows: integer[] }[], count: integer): number M_B of the first `count`
local function estimator(covariance, magnitudes)
  return function(supernovae, count)
    local members = {}
    for i = 1, count do table.move(supernovae[i].rows, 1, #supernovae[i].rows, #members + 1, members) end
    table.sort(members)
    local own = magnitudes:take(members)
    local block = covariance:take(members)
    local lower = linalg.cholesky(block)
    local weights = lower and linalg.solve_factored(lower, own ^ 0) or linalg.solve(block, own ^ 0)
    return (weights * own):sum() / weights:sum()
  end
end

---@return number[] controls
local function draw_controls(estimate, pool, count, draws, seed)
  local stream, shuffled, controls = random.new(seed, 0), list.join(pool), {}
  for draw = 1, draws do
    for i = 1, count do
      local j = i - 1 + stream:integer(#shuffled - i + 1)
      shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
    end
    controls[draw] = estimate(shuffled, count)
  end
  return controls
end

---@return number share of the controls above `own`, which joins them; ties count half
local function share_above(own, controls)
  local above = #list.filter(controls, function(control) return control > own end)
  local tied = #list.filter(controls, function(control) return control == own end)
  return (above + (tied + 1) / 2) / (#controls + 1)
end

---@class vela.ControlTestOptions
---@field where fun(row: table): any chooses the supernovae whose every row passes
---@field among? "calibrators"|"flow" the rung to choose from; the calibrators, if there are any
---@field draws? integer how many random subsamples; 10000
---@field seed? integer that of the command line unless given
---@field cosmology? vela.Cosmology for the flow, with no free value; flat ΛCDM with Ω_m = 0.315 unless given
---@field H0? number for the flow, where it shifts every M_B alike; 73
---@field indefinite? "refuse"|"allow" "allow" evaluates an indefinite covariance, and marks the result as not valid

---Compares the best-fitting M_B of some supernovae with that of random subsamples of as many distinct supernovae,
---each with all its rows and their covariance.
---@param ladder vela.Table
---@param options vela.ControlTestOptions
---@return vela.ControlTest
local function control_test(ladder, options)
  local owner = "vela.ladder.control_test"
  options = check.options(options, { "where", "among", "draws", "seed", "cosmology", "H0", "indefinite" }, owner)
  local draws = check.count(options.draws or 10000, "draws", 2)
  local seed = check.count(options.seed or settings.seed, "seed", 0)
  local rung, among = one_rung(rows.check(ladder, owner), options.among)
  local pool, chosen = rows.supernovae(rung), rows.chosen(rung, options.where)
  if #chosen == 0 or #chosen == #pool then
    fail("`where` chooses %d of the %d supernovae, which leaves nothing to compare", #chosen, #pool)
  end
  local magnitudes, rungs = least_squares.absolute_magnitudes(rung, options.cosmology, options.H0 or 73, owner)
  local gaussian = rows.gaussian(rung, options.indefinite)
  local estimate = estimator(gaussian.covariance, magnitudes)
  local own, controls = estimate(chosen, #chosen), draw_controls(estimate, pool, #chosen, draws, seed)
  local p = share_above(own, controls)
  return setmetatable({
    M_B = own, whole = estimate(pool, #pool), controls = column.new(controls), p = p, significance = sigmas(p),
    names = list.map(chosen, function(supernova) return supernova.name end), pool = #pool, among = among,
    marks = marks.union(rungs.marks, gaussian.marks),
  }, ControlTest)
end

return control_test
