-- Simulation-based calibration, after Talts, Betancourt, Simpson, Vehtari and Gelman, "Validating Bayesian inference
-- algorithms with simulation-based calibration".

local Model = require "vela.model.model"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local mocks = require "vela.checking.mocks"
local printout = require "vela.checking.printout"
local subject = require "vela.base.subject"
local trials = require "vela.checking.trials"

---A right method fails the ranks of some quantity with the first chance, and each test of the focus with the second.
local ANY_RANKS, EACH_OF_FOCUS = 0.01, 0.003
local LEVELS = { 68, 95 }

---Whether fits of mocks drawn from the priors find their truths as often as they claim to.
---@class vela.Calibration
---@field passed boolean if not, the script ends with status 1 unless it reads this
---@field table vela.Table a row a quantity: `name`, `p_ranks` (the chance of ranks so far from uniform), `coverage_68`
---and `coverage_95`
---@field ranks vela.Table a column a quantity and a row a mock, from 0 to 1
---@field problems string[]
---@field marks string[]
---@field _folded table<string, string> the group of each quantity that is not printed
local Calibration = { __name = "vela.Calibration" }

function Calibration:__index(key) return Calibration[key] or failures.read(self, key) end

---@param rows vela.Table one quantity, or the members of a group
---@return string[]
local function cells(label, rows)
  return { label, ("%.3f"):format(rows:column("p_ranks"):min()),
    ("%.1f"):format(100 * rows:column("coverage_68"):mean()),
    ("%.1f"):format(100 * rows:column("coverage_95"):mean()) }
end

function Calibration:__tostring()
  local rows, seen, count = {}, {}, #self.ranks
  for i, row in self.table:rows() do
    local group = self._folded[row.name]
    if not group then
      rows[#rows + 1] = cells(row.name, self.table:take { i })
    elseif not seen[group] then
      seen[group] = self.table:where(function(other) return self._folded[other.name] == group end)
      rows[#rows + 1] = cells(("%d %s (least p)"):format(#seen[group], group), seen[group])
    end
  end
  return printout.of(self, {
    headline = ("Calibration on %d mocks: %s"):format(count, failures.peek(self, "passed") and "PASSED" or "FAILED"),
    header = { "", "p of ranks", "in 68 %", "in 95 %" }, align = "lrrr", rows = rows,
    legend = ("By chance the coverages scatter by %.1f and %.1f points, and the least of %d p is near %.3f."):format(
      100 * math.sqrt(0.68 * 0.32 / count), 100 * math.sqrt(0.95 * 0.05 / count), #self.table, 1 / (#self.table + 1)) })
end

---Histograms of the ranks, over the band that holds 95 % of the bars if they are uniform. A slope is a bias, a U means
---errors that are too small, and a hump errors that are too large.
---@param names? string[] the quantities; all but the host moduli unless given
---@return vela.Plot
function Calibration:plot(names)
  local plot, bins = require "vela.plot", 10
  local expected = #self.ranks / bins
  local scatter = 1.96 * math.sqrt(expected * (1 - 1 / bins))
  names = names or list.filter(self.ranks:names(), function(name) return not self._folded[name] end)
  local panels = list.map(names, function(name) ---@type table
    return plot { plot.band { y = { math.max(0, expected - scatter), expected + scatter }, colour = "grey" },
      plot.histogram { self.ranks:column(name), bins = bins, range = { 0, 1 }, colour = "blue" },
      x = { label = plot.symbol(name), range = { 0, 1 }, ticks = { 0.2, 0.5, 0.8 } }, y = "mocks" }
  end)
  panels.columns = math.ceil(math.sqrt(#names))
  panels.size = { 1.5 + 2 * panels.columns, 1 + 1.6 * math.ceil(#names / panels.columns) }
  panels.title, panels.marks, panels.share_y = "Rank of the truth in each mock's posterior", self.marks, true
  return plot.panels(panels)
end

---Neyman's smooth test: the means of the first four Legendre polynomials of the ranks, which catch a bias, a wrong
---width, skew and tails. Their squares sum to a χ² of four degrees of freedom.
---@param ranks vela.Column from 0 to 1
---@return number p that a right method does as badly
function Calibration._chance_of_ranks(ranks)
  local x = 2 * ranks - 1
  local before, legendre, chi2 = x ^ 0, x, 0
  for order = 1, 4 do
    chi2 = chi2 + (2 * order + 1) * legendre:sum() ^ 2 / #ranks
    before, legendre = legendre, ((2 * order + 1) * x * legendre - order * before) / (order + 1)
  end
  return gsl.chisq_Q(chi2, 4)
end

---The exact binomial test, two-sided.
---@param coverage number the share of `count` intervals that held the truth
---@param count integer
---@param level number the share that should
---@return number p
function Calibration._chance_of_coverage(coverage, count, level)
  local held = math.floor(coverage * count + 0.5)
  return math.min(1, 2 * gsl.binomial_P(held, level, count), 2 * gsl.binomial_P(count - held, 1 - level, count))
end

---@param scores vela.Table
---@param count integer
---@param focus string?
---@return string[] faults
local function judge(scores, count, focus)
  local uneven = scores:where(function(row)
    return row.p_ranks < math.max(ANY_RANKS / #scores, row.name == focus and EACH_OF_FOCUS or 0)
  end):column "name":list()
  local faults = { uneven[1] and ("The ranks of %s are not uniform."):format(list.some(uneven)) }
  local focused = list.positions(scores:column "name")[focus]
  if not focused then return faults end
  for _, level in ipairs(LEVELS) do
    local coverage = scores:column("coverage_" .. level)[focused]
    if Calibration._chance_of_coverage(coverage, count, level / 100) < EACH_OF_FOCUS then
      table.insert(faults, ("The %d %% interval of %s holds the truth in %.1f %% of the mocks."):format(level, focus,
        100 * coverage))
    end
  end
  return faults
end

---@class vela.CalibrateOptions: vela.TrialOptions
---@field focus? string the quantity whose coverage must be nominal too; "H0" if the model has it

---Simulation-based calibration: draws truths from the priors, simulates and fits each, and tests that the truths' ranks
---are uniform. Give the model priors narrow enough that every draw is a catalogue worth fitting.
---@param self vela.Model
---@param options? vela.CalibrateOptions
---@return vela.Calibration
function Calibration._of(self, options)
  check.instance(self, Model, "what calibrate is called on")
  options = check.options(options, { "mocks", "seed", "sample", "analysis", "folder", "focus" }, "calibrate")
  local known = self:__names()
  if options.focus and not list.contains(known, options.focus) then check.unknown("quantity", options.focus, known) end
  if #mocks.terms_with_data(self) < #self.terms then
    fail "calibrate cannot redraw a likelihood that has no table: write an outside measurement as a prior"
  end
  local done, ranks, folded = trials.run(self, options), {}, {}
  local columns = { name = done.names, p_ranks = {}, coverage_68 = {}, coverage_95 = {} }
  for i, name in ipairs(done.names) do
    ranks[name] = done.of(i, "rank")
    columns.p_ranks[i] = Calibration._chance_of_ranks(ranks[name])
    local below = done.of(i, "below")
    columns.coverage_68[i], columns.coverage_95[i] = trials.coverage(below, 0.68), trials.coverage(below, 0.95)
  end
  for _, quantity in ipairs(self.quantities) do folded[quantity.name] = quantity.group end
  local scores = Table.new({ "name", "p_ranks", "coverage_68", "coverage_95" }, columns, { marks = done.marks })
  local faults = judge(scores, done.count, options.focus or subject.HEADLINE)
  local result = { passed = #faults == 0 and #done.failures == 0, table = scores, marks = done.marks,
    ranks = Table.new(done.names, ranks, { marks = done.marks }), problems = list.join(faults, done.problems),
    _folded = folded }
  if not result.passed then
    failures.watch(result, "a calibration failed. If that is expected, read its field passed", { "passed" })
  end
  return setmetatable(result, Calibration)
end

return Calibration
