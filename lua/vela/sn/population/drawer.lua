-- Draws one supernova of a mixture, with a row's distance and errors, on condition that the selection passes it. The
-- likelihood is normalised in the same way.

local Population = require("vela.sn.population.population").Population
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local gaussian = require "vela.core.gaussian"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"

local MOST_TRIES = 1000000
-- After so many tries under a magnitude limit, supernovae are picked from among so many candidates.
local TRIES_UNDER_LIMIT, CANDIDATES = 5000, 2000

---All that is random in one supernova. The numbered items are standard normal: the errors of x1 and c; its X1, c_int,
---M_B and R_B; the error of mB; and, once it is needed, the softness of the limit.
---@alias vela.Lot { [integer]: number, population: table, E: number }

---@class (private) vela.Drawer
---@field mixture vela.Mixture
---@field random vela.core.Random
---@field components table<string, any>[]
---@field factor function as `measurements.cholesky` gives it
---@field variance fun(row: integer): number of mB, beyond that of its measurement
---@field shifts table<string, fun(row: integer): number>
---@field ranges table<string, (fun(row: integer): number)[]>
---@field limit? table<string, fun(row: integer): number>
local Drawer = {}
Drawer.__index = Drawer

---@param mixture vela.Mixture
---@param evaluate vela.Evaluate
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
---@param evaluate vela.Evaluate
---@param random vela.core.Random
---@return vela.Drawer
function Drawer.new(mixture, evaluate, random)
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
    limit = cuts.magnitude and each(cuts.magnitude) }, Drawer)
end

---@param row integer
---@return vela.Lot
function Drawer:lot(row)
  local random = self.random
  local lot, left = { random:normal(), random:normal(), 0, 0, 0, 0, 0, 0, population = false, E = 0 },
    random:uniform()
  for _, component in ipairs(self.components) do
    lot.population, left = component, left - component.weight(row)
    if left < 0 then break end
  end
  local p = lot.population --[[@as table]]
  lot[3], lot[4] = random:normal(), random:normal()
  lot.E = p.tau(row) / p.gamma(row) * random:gamma(p.gamma(row))
  lot[5] = random:normal()
  lot[6] = p.floor and random:between(p.floor(row), math.huge) or random:normal()
  lot[7] = random:normal()
  return lot
end

---@param lot vela.Lot
---@param row integer
---@param modulus number
---@return table<string, any> supernova as it is measured, with its true values
function Drawer:observed(lot, row, modulus)
  local p, shifts, xx, cx, cc, mx, mc, mm = lot.population, self.shifts, self.factor(row)
  local X1, c_int = p.X1(row) + p.sigma_X1(row) * lot[3], p.c_int(row) + p.sigma_c_int(row) * lot[4]
  local magnitude = p.M_B(row) + p.sigma_M_B(row) * lot[5] - p.alpha(row) * X1 + p.beta(row) * c_int
    + (p.R_B(row) + p.sigma_R_B(row) * lot[6]) * lot.E
  return { true_population = p.name, true_X1 = X1, true_c_int = c_int, true_E = lot.E,
    x1 = X1 + xx * lot[1] - shifts.x1(row), c = c_int + lot.E + cx * lot[1] + cc * lot[2] - shifts.c(row),
    mB = magnitude + modulus + mx * lot[1] + mc * lot[2] + math.sqrt(mm * mm + self.variance(row)) * lot[7]
      - shifts.mB(row) }
end

---@param sn table<string, any>
---@param row integer
---@return boolean
function Drawer:is_within_cuts(sn, row)
  for name, range in pairs(self.ranges) do
    if sn[name] < range[1](row) or sn[name] > range[2](row) then return false end
  end
  return true
end

---@param sn table<string, any>
---@param lot vela.Lot gains its last number
---@param row integer
---@return number excess over the magnitude limit, which passes it if this is negative
function Drawer:excess(sn, lot, row)
  local limit = self.limit ---@cast limit -nil
  lot[8] = self.random:normal()
  return sn.mB + limit.x1(row) * sn.x1 + limit.c(row) * sn.c + limit.sigma(row) * lot[8] - limit.cut(row)
end

---@param lot vela.Lot
---@param row integer
---@return number[] slopes of the excess in each of its numbers that is a whole Gaussian
function Drawer:slopes(lot, row)
  local limit, p, xx, cx, cc, mx, mc, mm = self.limit, lot.population, self.factor(row) ---@cast limit -nil
  local a, b = limit.x1(row), limit.c(row)
  return { mx + a * xx + b * cx, mc + b * cc, (a - p.alpha(row)) * p.sigma_X1(row),
    (b + p.beta(row)) * p.sigma_c_int(row), p.sigma_M_B(row), p.floor and 0 or p.sigma_R_B(row) * lot.E,
    math.sqrt(mm * mm + self.variance(row)), limit.sigma(row) }
end

---Given its population and dust, a supernova's excess is Gaussian. A candidate is picked by its chance of passing, and
---that Gaussian is then drawn from the part that passes.
---@param row integer
---@param modulus number
---@return (fun(): vela.Lot)? draw of one that passes the limit; nil if none can
function Drawer:beyond_limit(row, modulus)
  local candidates, total, random = {}, 0, self.random
  for k = 1, CANDIDATES do
    local lot = self:lot(row)
    local mean, slopes, variance = self:excess(self:observed(lot, row, modulus), lot, row), self:slopes(lot, row), 0
    for i, slope in ipairs(slopes) do mean, variance = mean - slope * lot[i], variance + slope * slope end
    local sd = math.sqrt(variance)
    total = total + gaussian.below(-mean / sd)
    candidates[k] = { lot = lot, slopes = slopes, sd = sd, highest = -mean / sd, total = total }
  end
  if total == 0 then return nil end
  return function()
    local share, k = total * random:uniform(), 1
    while candidates[k].total < share do k = k + 1 end
    local picked, along = candidates[k], 0
    local lot, slopes = picked.lot, picked.slopes
    for i, slope in ipairs(slopes) do
      lot[i] = lot.population.floor and i == 6 and lot[i] or random:normal()
      along = along + slope * lot[i]
    end
    local move = (random:between(-math.huge, picked.highest) - along / picked.sd) / picked.sd
    for i, slope in ipairs(slopes) do lot[i] = lot[i] + move * slope end
    return lot
  end
end

---@param row integer
---@param modulus number
---@return table<string, any> supernova
function Drawer:selected(row, modulus)
  local passing
  for try = 1, MOST_TRIES do
    if try == TRIES_UNDER_LIMIT and self.limit then passing = self:beyond_limit(row, modulus) end
    local lot = passing and passing() or self:lot(row)
    local sn = self:observed(lot, row, modulus)
    if self:is_within_cuts(sn, row) and (passing or not self.limit or self:excess(sn, lot, row) < 0) then return sn end
  end
  return fail("at these values the selection passes none of %d supernovae like %s", MOST_TRIES,
    self.mixture.data:column("name")[row])
end

return Drawer
