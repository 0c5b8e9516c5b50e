-- Draws supernovae of a mixture, each with a row's distance and errors, on condition that the selection passes it. The
-- likelihood is normalised in the same way.

local Population = require("vela.sn.population.population").Population
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local gaussian = require "vela.core.gaussian"
local known = require "vela.sn.population.known"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"

local MOST_TRIES = 1000000
-- After so many tries under a magnitude limit, supernovae are picked from among so many candidates.
local TRIES_UNDER_LIMIT, CANDIDATES = 5000, 2000

---All that is random in one supernova. The numbered items are standard normal: the errors of x1 and c; its X1, c_int,
---M_B and R_B; the error of mB; and, once it is needed, the softness of the limit.
---@alias vela.Deviates { [integer]: number, population: table, E: number }

---@class (private) vela.Simulator
---@field mixture vela.Mixture
---@field random vela.core.Random
---@field components table<string, any>[]
---@field factor function as `measurements.cholesky` gives it
---@field variance fun(row: integer): number of mB, beyond that of its measurement
---@field shifts table<string, fun(row: integer): number>
---@field ranges table<string, (fun(row: integer): number)[]>
---@field limit? table<string, fun(row: integer): number>
local Simulator = {}
Simulator.__index = Simulator

---@param mixture vela.Mixture
---@param evaluate fun(value: vela.Value): fun(row: integer): number
---@return table<string, any>[] components with a function of the row for each value
local function evaluate_components(mixture, evaluate)
  return list.map(mixture.components, function(component)
    local values = { name = component.name, weight = evaluate(component.weight) }
    for _, slot in ipairs(Population._filled(component)) do values[slot.name] = evaluate(component[slot.name]) end
    if component.R_B_min then
      values.R_B, values.sigma_R_B, values.floor = table.unpack(list.map({ floor.gaussian(component) }, evaluate))
    end
    return values
  end)
end

---@param mixture vela.Mixture
---@param evaluate fun(value: vela.Value): fun(row: integer): number
---@param random vela.core.Random
---@return vela.Simulator
function Simulator.new(mixture, evaluate, random)
  local cuts = mixture.cuts or {}
  local function each(values)
    local evaluated = {}
    for key, value in pairs(values) do evaluated[key] = evaluate(value) end
    return evaluated
  end
  mixture.factor_of_errors = mixture.factor_of_errors or measurements.cholesky(mixture.data)
  return setmetatable({ mixture = mixture, random = random, components = evaluate_components(mixture, evaluate),
    factor = mixture.factor_of_errors, variance = evaluate(mixture.distances.variance - mixture.included),
    shifts = each(mixture.shifts), ranges = { x1 = cuts.x1 and each(cuts.x1), c = cuts.c and each(cuts.c) },
    limit = cuts.magnitude and each(cuts.magnitude) }, Simulator)
end

---@param row integer
---@return vela.Deviates
function Simulator:deviates(row)
  local random = self.random
  local deviates = { random:normal(), random:normal(), 0, 0, 0, 0, 0, 0, population = false, E = 0 }
  local left = random:uniform()
  for _, component in ipairs(self.components) do
    deviates.population, left = component, left - component.weight(row)
    if left < 0 then break end
  end
  local p = deviates.population --[[@as table]]
  deviates[3], deviates[4] = random:normal(), random:normal()
  deviates.E = p.tau(row) / p.gamma(row) * random:gamma(p.gamma(row))
  deviates[5] = random:normal()
  deviates[6] = p.floor and random:between(p.floor(row), math.huge) or random:normal()
  deviates[7] = random:normal()
  return deviates
end

---@param deviates vela.Deviates
---@param row integer
---@param modulus number
---@return table<string, any> supernova as it is measured, with its true values
function Simulator:observed(deviates, row, modulus)
  local p, shifts = deviates.population, self.shifts
  local xx, cx, cc, mx, mc, mm = self.factor(row)
  local X1, c_int = p.X1(row) + p.sigma_X1(row) * deviates[3], p.c_int(row) + p.sigma_c_int(row) * deviates[4]
  local magnitude = p.M_B(row) + p.sigma_M_B(row) * deviates[5] - p.alpha(row) * X1 + p.beta(row) * c_int
    + (p.R_B(row) + p.sigma_R_B(row) * deviates[6]) * deviates.E
  local x1 = X1 + xx * deviates[1] - shifts.x1(row)
  local c = c_int + deviates.E + cx * deviates[1] + cc * deviates[2] - shifts.c(row)
  local own_error = math.sqrt(mm * mm + self.variance(row))
  local mB = magnitude + modulus + mx * deviates[1] + mc * deviates[2] + own_error * deviates[7] - shifts.mB(row)
  return { true_population = p.name, true_X1 = X1, true_c_int = c_int, true_E = deviates.E, x1 = x1, c = c, mB = mB }
end

---@param sn table<string, any>
---@param row integer
---@return boolean
function Simulator:is_within_cuts(sn, row)
  for name, range in pairs(self.ranges) do
    if sn[name] < range[1](row) or sn[name] > range[2](row) then return false end
  end
  return true
end

---@param sn table<string, any>
---@param deviates vela.Deviates gains its last number
---@param row integer
---@return number excess over the magnitude limit, which passes it if this is negative
function Simulator:excess(sn, deviates, row)
  local limit = self.limit ---@cast limit -nil
  deviates[8] = self.random:normal()
  return sn.mB + limit.x1(row) * sn.x1 + limit.c(row) * sn.c + limit.sigma(row) * deviates[8] - limit.cut(row)
end

---@param deviates vela.Deviates
---@param row integer
---@return number[] slopes of the excess in each of its numbers that is a whole Gaussian
function Simulator:slopes(deviates, row)
  local limit, p = self.limit, deviates.population ---@cast limit -nil
  local xx, cx, cc, mx, mc, mm = self.factor(row)
  local a, b = limit.x1(row), limit.c(row)
  return { mx + a * xx + b * cx, mc + b * cc, (a - p.alpha(row)) * p.sigma_X1(row),
    (b + p.beta(row)) * p.sigma_c_int(row), p.sigma_M_B(row), p.floor and 0 or p.sigma_R_B(row) * deviates.E,
    math.sqrt(mm * mm + self.variance(row)), limit.sigma(row) }
end

---Given its population and dust, a supernova's excess is Gaussian. A candidate is picked by its chance of passing, and
---that Gaussian is then drawn from the part that passes.
---@param row integer
---@param modulus number
---@return (fun(): vela.Deviates)? draw of one that passes the limit; nil if none can
function Simulator:beyond_limit(row, modulus)
  local candidates, total, random = {}, 0, self.random
  for k = 1, CANDIDATES do
    local deviates = self:deviates(row)
    local excess = self:excess(self:observed(deviates, row, modulus), deviates, row)
    local slopes = self:slopes(deviates, row)
    local mean = excess - list.sum(slopes, function(slope, i) return slope * deviates[i] end)
    local sd = math.sqrt(list.sum(slopes, function(slope) return slope * slope end))
    total = total + gaussian.below(-mean / sd)
    candidates[k] = { deviates = deviates, slopes = slopes, sd = sd, highest = -mean / sd, total = total }
  end
  if total == 0 then return nil end
  return function()
    local share = total * random:uniform()
    local picked = list.find(candidates, function(candidate) return candidate.total >= share end)
    local deviates, slopes = picked.deviates, picked.slopes
    for i = 1, #slopes do
      local is_truncated = deviates.population.floor and i == 6
      if not is_truncated then deviates[i] = random:normal() end
    end
    local along = list.sum(slopes, function(slope, i) return slope * deviates[i] end)
    local move = (random:between(-math.huge, picked.highest) - along / picked.sd) / picked.sd
    for i, slope in ipairs(slopes) do deviates[i] = deviates[i] + move * slope end
    return deviates
  end
end

---@param row integer
---@param modulus number
---@return table<string, any> supernova
function Simulator:selected(row, modulus)
  local passing
  for try = 1, MOST_TRIES do
    if try == TRIES_UNDER_LIMIT and self.limit then passing = self:beyond_limit(row, modulus) end
    local deviates = passing and passing() or self:deviates(row)
    local sn = self:observed(deviates, row, modulus)
    local is_bright_enough = passing or not self.limit or self:excess(sn, deviates, row) < 0
    if is_bright_enough and self:is_within_cuts(sn, row) then return sn end
  end
  return fail("at these values the selection passes none of %d supernovae like %s", MOST_TRIES,
    self.mixture.data:column("name")[row])
end

---What describes a supernova's place and errors, and so still holds in a mock. Other columns go.
local KEPT = { "name", "z", "z_hel", "calibrator", "host", "log_mass", "surveys" }

---@param mixture vela.Mixture
---@param mock vela.Mock
---@param moduli? vela.Column of the mock supernovae, where they are not those of their rows
---@return vela.Table
function Simulator.mock(mixture, mock, moduli)
  local evaluate, random, template = mock.evaluate, mock.random, mock.template
  local modulus, outliers = evaluate(mixture.distances.modulus + mixture.distances.shift), mixture.outliers
  local ordinary = Simulator.new(mixture, evaluate, random)
  local outlier = outliers and Simulator.new(outliers.mixture, evaluate, random)
  local fraction = evaluate(outliers and outliers.fraction or 0)
  local supernovae = list.map(mock.rows, function(row, i)
    local simulator = outlier and random:uniform() < fraction(row) and outlier or ordinary
    return simulator:selected(row, moduli and moduli[i] or modulus(row))
  end)
  local drawn = {}
  for name in pairs(supernovae[1]) do drawn[name] = list.map(supernovae, function(sn) return sn[name] end) end
  local wanted = list.positions(list.join(KEPT, light_curves.COLUMNS, list.keys(mixture.binder.columns)))
  local kept = list.filter(template:names(), function(name) return wanted[name] end)
  local result = template:select(kept):with(drawn):with_meta { nature = known.of_mock(mixture) }
  result.meta.shifts = mixture.nuisances.systematics and result.meta.shifts
  return result
end

return Simulator
