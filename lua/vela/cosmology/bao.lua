-- Baryon acoustic oscillations: distances in units of the sound horizon at the drag epoch, r_d.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local consistency = require "vela.model.consistency"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local recombination = require "vela.cosmology.recombination"
local scale = require "vela.cosmology.scale"
local vector = require "vela.model.vector"

local bao = { KINDS = { "D_M", "D_H", "D_V" } }

local TYPICAL_R_D = 147 -- Mpc

---@param data vela.Table
---@return string[] kinds of each row's distance
function bao.kinds(data)
  return list.map(data:column "quantity", function(label, row)
    local letter = tostring(label):upper():gsub("_OVER_", "/"):gsub("_", ""):match "^D([MHV])/R[DS]$"
    return letter and "D_" .. letter or fail("unknown BAO quantity %s in row %d: it must be DM_over_rd, DH_over_rd or "
      .. "DV_over_rd, or the same with rs", check.describe(label), row)
  end)
end

---@param cosmology vela.Cosmology
---@param z number[]|vela.Column
---@param kinds string[] one for each
---@return vela.Expression distances in Mpc
function bao.distances(cosmology, z, kinds)
  local D_M, D_H = cosmology:_distances("D_M", z, "bao"), cosmology:_distances("D_H", z, "bao")
  local places = list.positions(bao.KINDS)
  return vector.gather(vector.stack { D_M, D_H, (Expression.of(z) * D_M ^ 2 * D_H) ^ (1 / 3) },
    list.map(kinds, function(kind, row) return (places[kind] - 1) * #z + row end))
end

---@param data vela.Table
---@return vela.Matrix
function bao.covariance(data)
  if data:covariance() then return data:covariance() --[[@as vela.Matrix]] end
  if not data:has "sigma" then
    fail 'the table of bao needs a covariance, or a column "sigma" if its rows are independent'
  end
  return Gaussian.covariance_of(list.map(data:column "sigma", function(sigma, i)
    if check.number(sigma, "sigma in row " .. i) <= 0 then fail("sigma in row %d must be above 0, not %g", i, sigma) end
    return list.map(list.numbers(#data), function(j) return i == j and sigma ^ 2 or 0 end)
  end), #data)
end

local BAO = Term.define {
  name = "bao", options = { "data", "cosmology", "r_d" },
  heeds_covariance = function() return true end,
  build = function(options)
    local data = Term.check_data(options.data, "bao")
    local cosmology = check.instance(options.cosmology, Cosmology, "the cosmology of bao")
    local bind, by_position = binding.to(data)
    local early = options.r_d == nil and cosmology:_recombination "bao without an r_d" or nil
    local r_d, z, kinds = early and early.r_d or bind(options.r_d, "r_d of bao"), data:column "z", bao.kinds(data)
    if select(2, interval(r_d)) <= 0 then fail("r_d of bao must be above 0, not %s", r_d) end
    local function row_name(row) return binding.row_name(data, row) end
    cosmology:_check_redshifts(z, z, row_name)
    local factor = Gaussian.new(bao.covariance(data), list.map(list.numbers(#data), row_name))
      :factor(bind(functions.column "value"), bao.distances(cosmology, z, kinds) / r_d)
    factor.state.early, factor.state.r_d = early, r_d
    factor.state.scale = { H0 = cosmology.values.H0, standards = { early and cosmology.values.omega_b or r_d },
      ruler = early and "omega_b" or "r_d" }
    return list.merged(factor, { observables = { "value" }, by_position = by_position, is_public = true,
      limits = early and early.limits or { limits.new(r_d / TYPICAL_R_D, "r_d / 147", 0) },
      hints = { [r_d] = { typical = TYPICAL_R_D } },
      row_keys = list.map(kinds, function(kind, row)
        return ("%s / r_d = %.10g at z = %g"):format(kind, data:column("value")[row], z[row])
      end) })
  end,
  check = function(term, model)
    consistency.refuse_repeats(term, model.terms)
    scale.check(model)
  end,
  review = function(term, at_draws)
    return term.state.early and recombination.review(term.state.early, at_draws) or {}
  end,
  mock = function(term, evaluate, random) return Gaussian.mock(term, "value", evaluate, random) end,
}

---@class vela.BaoOptions
---@field data vela.Table `z value quantity`, with a covariance or a column `sigma`. Each quantity is "DM_over_rd",
---"DH_over_rd" or "DV_over_rd"
---@field cosmology vela.Cosmology with `H0`
---@field r_d? vela.Value the sound horizon in Mpc; unless given, the cosmology's, which needs `omega_b`

---The likelihood of BAO distances, such as `vela.data.bao` gives.
---@param options vela.BaoOptions
---@return vela.Term
function bao.likelihood(options) return Term.new(BAO, options) end

return bao
