-- Draws supernovae from a mixture, one latent variable at a time, through its selection.

local Population = require("vela.sn.population.population").Population
local fail = require "vela.base.fail"
local floor = require "vela.sn.population.floor"
local known = require "vela.sn.population.known"
local list = require "vela.base.list"
local measurements = require "vela.sn.population.measurements"

local MOST_TRIES = 1000000

---What describes a supernova's place and errors, and so still holds in a mock. Other columns go.
local KEPT = { "name", "z", "z_hel", "calibrator", "host", "log_mass", "surveys" }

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

---@param cuts vela.Selection
---@param evaluate vela.Evaluate
---@param random vela.core.Random
---@return fun(row: integer, sn: table): boolean
local function selector(cuts, evaluate, random)
  local ranges, limit = {}, {}
  for name, range in pairs { x1 = cuts.x1, c = cuts.c } do ranges[name] = list.map(range, evaluate) end
  for name, value in pairs(cuts.magnitude or {}) do limit[name] = evaluate(value) end
  return function(row, sn)
    for name, range in pairs(ranges) do
      if sn[name] < range[1](row) or sn[name] > range[2](row) then return false end
    end
    return not cuts.magnitude
      or sn.mB + limit.x1(row) * sn.x1 + limit.c(row) * sn.c + limit.sigma(row) * random:normal() < limit.cut(row)
  end
end

---@param components table<string, any>[]
---@param row integer
---@param random vela.core.Random
---@return table<string, any> truth of one supernova, with `magnitude` for its absolute, dimmed magnitude
local function draw_truth(components, row, random)
  local left, p = random:uniform(), nil
  for _, component in ipairs(components) do
    p, left = component, left - component.weight(row)
    if left < 0 then break end
  end
  local X1 = p.X1(row) + p.sigma_X1(row) * random:normal()
  local c_int = p.c_int(row) + p.sigma_c_int(row) * random:normal()
  local E = p.tau(row) / p.gamma(row) * random:gamma(p.gamma(row))
  local M_B = p.M_B(row) + p.sigma_M_B(row) * random:normal()
  local R_B = p.R_B(row) + p.sigma_R_B(row)
    * (p.floor and random:between(p.floor(row), math.huge) or random:normal())
  return { true_population = p.name, true_X1 = X1, true_c_int = c_int, true_E = E,
    magnitude = M_B - p.alpha(row) * X1 + p.beta(row) * c_int + R_B * E }
end

---A supernova keeps its row's errors, and is drawn again until the selection passes it: the likelihood is normalised in
---the same way.
---@param mixture vela.Mixture
---@param evaluate vela.Evaluate
---@param random vela.core.Random
---@return fun(row: integer, modulus: number): table draw
local function drawer(mixture, evaluate, random)
  local components = evaluate_components(mixture, evaluate)
  local variance = evaluate(mixture.distances.variance - mixture.included)
  local passes, factor = selector(mixture.cuts or {}, evaluate, random), measurements.cholesky(mixture.data)
  local shifts = mixture.shifts
  local d_mB, d_x1, d_c = evaluate(shifts.mB), evaluate(shifts.x1), evaluate(shifts.c)
  return function(row, modulus)
    local xx, cx, cc, mx, mc, mm = factor(row)
    for _ = 1, MOST_TRIES do
      local first, second = random:normal(), random:normal()
      local sn = draw_truth(components, row, random)
      sn.x1 = sn.true_X1 + xx * first - d_x1(row)
      sn.c = sn.true_c_int + sn.true_E + cx * first + cc * second - d_c(row)
      sn.mB = sn.magnitude + modulus + mx * first + mc * second + math.sqrt(mm * mm + variance(row)) * random:normal()
        - d_mB(row)
      if passes(row, sn) then return sn end
    end
    return fail("at these values the selection passes none of %d supernovae like %s", MOST_TRIES,
      mixture.data:column("name")[row])
  end
end

---@param mixture vela.Mixture
---@param evaluate vela.Evaluate
---@param random vela.core.Random
---@param template vela.Table
---@param rows integer[] the row that each of its supernovae is modelled on
---@param moduli? number[] of the mock supernovae, where they are not those of their rows
---@return vela.Table
local function mock(mixture, evaluate, random, template, rows, moduli)
  local modulus, outliers = evaluate(mixture.distances.modulus + mixture.distances.shift), mixture.outliers
  local ordinary, outlier = drawer(mixture, evaluate, random), outliers and drawer(outliers.mixture, evaluate, random)
  local fraction = evaluate(outliers and outliers.fraction or 0)
  local drawn = { mB = {}, x1 = {}, c = {}, true_population = {}, true_X1 = {}, true_c_int = {}, true_E = {} }
  for i, row in ipairs(rows) do
    local draw = outlier and random:uniform() < fraction(row) and outlier or ordinary
    local sn = draw(row, moduli and moduli[i] or modulus(row))
    for name, values in pairs(drawn) do values[i] = sn[name] end
  end
  local wanted = list.positions(list.join(KEPT, measurements.COLUMNS, list.keys(mixture.columns)))
  local kept = list.filter(template:names(), function(name) return wanted[name] end)
  local result = template:select(kept):with(drawn):with_meta { nature = known.of_mock(mixture) }
  result.meta.shifts = mixture.nuisances.systematics and result.meta.shifts
  return result
end

return mock
