-- Selection: cuts in observed colour and stretch, and a soft limit in magnitude.

local Expression = require "vela.model.expression"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local kernel = require "vela.sn.population.kernel"
local list = require "vela.base.list"

local sqrt = functions.sqrt

---A supernova is kept with the chance Φ((cut − mB − x1·stretch − c·colour) / sigma).
---@class vela.MagnitudeLimit
---@field cut vela.Value the magnitude at which half are kept
---@field sigma vela.Value how gradually the chance falls, in mag
---@field x1? vela.Value the coefficient of the observed stretch; 0 unless given
---@field c? vela.Value the coefficient of the observed colour; 0 unless given
---Internal:
---@field keeps_faint? boolean turns the limit round

---How the supernovae were chosen. Each field replaces the cut that the table knows. It removes no rows: one outside a
---cut is an error.
---@class vela.Selection
---@field c? vela.Value[]|false `{ lo, hi }` in observed colour; false for no cut
---@field x1? vela.Value[]|false `{ lo, hi }` in observed stretch; false for no cut
---@field magnitude? vela.MagnitudeLimit|false false for none

local selection = {}

---Stands for an open end of a cut.
local FAR = 1e3
---With less dust than this, in mag, the slopes of the closed form for a cut in colour are lost in rounding.
local LEAST_TAU = 1e-6

---@param cut any
---@param name "c"|"x1"
---@param mixture vela.Mixture
---@param is_known boolean whether it is the table's own
---@return vela.Expression[]
local function bind_cut(cut, name, mixture, is_known)
  if type(cut) ~= "table" or #cut ~= 2 then fail("the selection in %s is given as { lo, hi }", name) end
  local ends = { mixture:bind(cut[1], "lo of the cut in " .. name), mixture:bind(cut[2], "hi of the cut in " .. name) }
  if ends[1].varies or ends[2].varies then fail("the cut in %s cannot depend on a parameter", name) end
  local lo, hi = compile.by_row(compile.evaluate(ends[1])), compile.by_row(compile.evaluate(ends[2]))
  local values = mixture.data:column(name)
  for i = 1, #values do
    if lo(i) >= hi(i) then fail("the cut in %s needs lo < hi, not %g and %g", name, lo(i), hi(i)) end
    if values[i] < lo(i) or values[i] > hi(i) then
      fail("%s has %s = %g, outside the %s from %g to %g; a selection removes no rows, so cut with :where%s",
        binding.row_name(mixture.data, i), name, values[i], is_known and "catalogue's cut" or "selection", lo(i), hi(i),
        is_known and (", or state the sample's own cut: selection = { %s = { lo, hi } }"):format(name) or "")
    end
  end
  return { Expression.apply("max", ends[1], -FAR), Expression.apply("min", ends[2], FAR) }
end

---@param given any
---@param known vela.Selection the table's own
---@param mixture vela.Mixture
---@return vela.Selection? cuts with every value bound; nil when there are none
function selection.bind(given, known, mixture)
  given = check.options(given, { "c", "x1", "magnitude" }, "selection")
  if given[1] ~= nil then fail("a selection names its cuts, as in { c = { -0.3, 0.3 } }") end
  local cuts, ranges = {}, list.merged(known, given)
  for _, name in ipairs { "c", "x1" } do
    cuts[name] = ranges[name] and bind_cut(ranges[name], name, mixture, given[name] == nil) or nil
  end
  if not ranges.magnitude then return (cuts.c or cuts.x1) and cuts end
  local limit = check.options(ranges.magnitude, { "cut", "sigma", "x1", "c" }, "the magnitude limit")
  cuts.magnitude = {}
  for _, name in ipairs { "cut", "sigma", "x1", "c" } do
    local default = (name == "x1" or name == "c") and 0 or nil
    cuts.magnitude[name] = mixture:bind(limit[name] or default, name .. " of the magnitude limit")
  end
  mixture.binder:check_width(cuts.magnitude.sigma, "sigma of the magnitude limit")
  return cuts
end

---Supernovae were selected as they were measured. These are the same cuts on the values that the systematics correct.
---@param cuts vela.Selection
---@param shifts table<string, vela.Value>
---@return vela.Selection
function selection.shifted(cuts, shifts)
  local moved, limit = {}, cuts.magnitude
  for _, name in ipairs { "c", "x1" } do
    moved[name] = cuts[name] and list.map(cuts[name], function(value) return value + shifts[name] end)
  end
  moved.magnitude = limit and list.merged(limit,
    { cut = limit.cut + shifts.mB + limit.x1 * shifts.x1 + limit.c * shifts.c })
  return moved
end

---@param limit vela.MagnitudeLimit
---@param sn table<string, vela.Expression>
---@return vela.Expression log_chance that each supernova, as observed, was kept
function selection.log_chance(limit, sn)
  return Expression.apply("log_normal_cdf", (limit.cut - sn.mB - limit.x1 * sn.x1 - limit.c * sn.c) / limit.sigma)
end

---Adds the limit on y = mB + a·x1 + b·c. Sums put what is fixed first, so that it is computed once.
---@param gate table<string, vela.Value>
---@param limit vela.MagnitudeLimit
---@param sn table<string, vela.Expression>
---@param p table<string, vela.Value>
---@param scatter { x1: vela.Value?, c: vela.Value?, c_with_x1: vela.Value } the Cholesky factor of what else is cut
local function add_limit(gate, limit, sn, p, scatter)
  local a, b = limit.x1, limit.c
  local per_X1, per_c_int = a - p.alpha, b + p.beta
  local with_x1 = sn.cov_mB_x1 + a * sn.var_x1 + b * sn.cov_x1_c
  local with_c = sn.cov_mB_c + a * sn.cov_x1_c + b * sn.var_c
  local measured = sn.var_magnitude + a * (sn.cov_mB_x1 + with_x1) + b * (sn.cov_mB_c + with_c) + limit.sigma ^ 2
  gate.margin = limit.cut - sn.modulus - (p.M_B + per_X1 * p.X1 + per_c_int * p.c_int)
  gate.margin_per_E = p.R_B + b
  gate.var_R_B = p.sigma_R_B ^ 2
  gate.var_margin = measured + (p.sigma_M_B ^ 2 + (per_X1 * p.sigma_X1) ^ 2 + (per_c_int * p.sigma_c_int) ^ 2)
  if scatter.x1 then
    gate.margin_per_x1 = (with_x1 + per_X1 * p.sigma_X1 ^ 2) / scatter.x1
    gate.var_margin = gate.var_margin - gate.margin_per_x1 ^ 2
    with_c = with_c - gate.margin_per_x1 * scatter.c_with_x1
  end
  if scatter.c then
    gate.margin_per_c = (with_c + per_c_int * p.sigma_c_int ^ 2) / scatter.c
    gate.var_margin = gate.var_margin - gate.margin_per_c ^ 2
  end
  if not limit.keeps_faint then return end
  for _, name in ipairs { "margin", "margin_per_E", "margin_per_x1", "margin_per_c" } do
    gate[name] = gate[name] and -gate[name]
  end
end

---One population's inputs to the selection kernel.
---@param cuts vela.Selection
---@param sn table<string, vela.Value> the measurements' columns, `modulus` and `var_magnitude`
---@param p table<string, vela.Value> the slots and `weight`
---@return table<string, vela.Value>
function selection.gate(cuts, sn, p)
  local gate = (cuts.c or cuts.magnitude) and kernel.dust(p.weight, p.tau, p.gamma, LEAST_TAU)
    or kernel.dust(p.weight, 1, 1)
  local scatter = { c_with_x1 = 0 }
  gate.var_margin, gate.grade = 1, p.grade
  if cuts.x1 then
    scatter.x1 = sqrt(sn.var_x1 + p.sigma_X1 ^ 2)
    scatter.c_with_x1 = sn.cov_x1_c / scatter.x1
    gate.x1_lo, gate.x1_hi = (cuts.x1[1] - p.X1) / scatter.x1, (cuts.x1[2] - p.X1) / scatter.x1
  end
  if cuts.c then
    scatter.c = sqrt(sn.var_c + p.sigma_c_int ^ 2 - scatter.c_with_x1 ^ 2)
    gate.c_per_E = 1 / scatter.c
    gate.c_lo, gate.c_hi = (cuts.c[1] - p.c_int) * gate.c_per_E, (cuts.c[2] - p.c_int) * gate.c_per_E
    gate.c_per_x1 = cuts.x1 and scatter.c_with_x1 * gate.c_per_E
  end
  if cuts.magnitude then add_limit(gate, cuts.magnitude, sn, p, scatter) end
  return gate
end

return selection
