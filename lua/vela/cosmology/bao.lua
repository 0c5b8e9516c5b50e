-- Baryon acoustic oscillations: distances in units of the sound horizon at the drag epoch, r_d.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Matrix = require "vela.table.matrix"
local Term = require "vela.model.term"
local check = require "vela.base.check"
local copies = require "vela.cosmology.copies"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"
local recombination = require "vela.cosmology.recombination"
local vector = require "vela.model.vector"

local bao = { KINDS = { "D_M", "D_H", "D_V", "F_AP" } }

local TYPICAL_R_D = 147 -- Mpc
local GREATEST_RATIO = 99 -- D_M / r_d is 95 at last scattering

-- In upper case, with no underscore, and "/" for "over".
local SPELLINGS = { ["DM/RD"] = "D_M", ["DM/RS"] = "D_M", ["DH/RD"] = "D_H", ["DH/RS"] = "D_H", ["DV/RD"] = "D_V",
  ["DV/RS"] = "D_V", ["DM/DH"] = "F_AP", FAP = "F_AP" }

---@param data vela.Table
---@return string[] kinds of each row's value
function bao.kinds(data)
  return list.map(data:column "quantity", function(label, row)
    local spelling = tostring(label):upper():gsub("_OVER_", "/"):gsub("_", "")
    return SPELLINGS[spelling] or fail("unknown BAO quantity %s in row %d: it must be DM_over_rd, DH_over_rd or "
      .. "DV_over_rd, the same with rs, or F_AP", check.describe(label), row)
  end)
end

---@param data vela.Table
---@return string name of its column of values, which DESI's files call "value at z"
function bao.column(data) return data:has "value at z" and not data:has "value" and "value at z" or "value" end

---@param cosmology vela.Cosmology
---@param r_d vela.Value in Mpc
---@param z number[]|vela.Column
---@param kinds string[] one for each
---@return vela.Expression ratios of each distance to r_d, or of D_M to D_H
function bao.ratios(cosmology, r_d, z, kinds)
  local D_M, D_H = cosmology:_distances("D_M", z, "bao"), cosmology:_distances("D_H", z, "bao")
  local distances = vector.stack { D_M, D_H, (Expression.of(z) * D_M ^ 2 * D_H) ^ (1 / 3) }
  local places = list.positions(bao.KINDS)
  local members = list.map(kinds, function(kind, row) return (places[kind] - 1) * #z + row end)
  if not list.contains(kinds, "F_AP") then return vector.gather(distances, members) / r_d end
  return vector.gather(vector.stack { distances / r_d, D_M / D_H }, members)
end

---@param data vela.Table
---@return vela.Matrix
function bao.covariance(data)
  if data:covariance() then return data:covariance() --[[@as vela.Matrix]] end
  if not data:has "sigma" then
    fail 'the table of bao needs a covariance, or a column "sigma" if its rows are independent'
  end
  return Gaussian.covariance_of(Matrix._diagonal(list.map(data:column "sigma", function(sigma, i)
    if check.number(sigma, "sigma in row " .. i) <= 0 then fail("sigma in row %d must be above 0, not %g", i, sigma) end
    return sigma ^ 2
  end)))
end

local BAO = Term.define {
  name = "bao", options = { "data", "cosmology", "r_d" },
  build = function(options, binder)
    local data = binder:rows()
    local cosmology = check.instance(options.cosmology, Cosmology, "the cosmology of bao")
    local early = options.r_d == nil and cosmology:_recombination("bao without an r_d", binder) or nil
    local r_d = early and early.r_d or binder:bind(options.r_d, "r_d of bao")
    if select(2, interval(r_d)) <= 0 then fail("r_d of bao must be above 0, not %s", r_d) end
    if not early then binder:limit(r_d / TYPICAL_R_D, "r_d / 147", 0) end
    local z, kinds, names = data:column "z", bao.kinds(data), binder:row_names(#data)
    cosmology:_check_redshifts(z, z, function(row) return names[row] end)
    binder.uses.covariance = true
    local name = bao.column(data)
    local state = { cosmology = cosmology, early = early, r_d = r_d, column = name,
      gaussian = Gaussian.new(bao.covariance(data), names), mean = bao.ratios(cosmology, r_d, z, kinds) }
    local log_likelihood, units = state.gaussian:term(binder:column(name) - state.mean, functions.column(name))
    local values, places = data:column(name), list.positions(bao.KINDS)
    local wrong, row = list.find(values, function(value) return value <= 0 or value >= GREATEST_RATIO end)
    if row and binder.edition > 1 then
      fail("%s of bao has the value %g, which is no ratio of distances: leave it out with :where", names[row], wrong)
    end
    state.keys = list.map(kinds, function(kind, i) return ("%s = %.10g at z = %g"):format(kind, values[i], z[i]) end)
    state.measured = { values = values, errors = state.gaussian.covariance:_errors(),
      places = list.map(kinds, function(kind, i) return z[i] + 1e4 * places[kind] end) }
    return log_likelihood, units, state
  end,
  check = copies.refuse,
  mock = Gaussian.mock,
  review = recombination.review,
  advise = function(state) return { hints = { [state.r_d] = { typical = TYPICAL_R_D } } } end,
  scale = function(state)
    local values = state.cosmology.values
    return { H0 = values.H0, standards = { state.early and values.omega_b or state.r_d },
      ruler = state.early and "omega_b" or "r_d", is_public = true }
  end,
}

---@class vela.BaoOptions
---@field data vela.Table `z value quantity`, with a covariance or a column `sigma`. Each quantity is "DM_over_rd",
---"DH_over_rd", "DV_over_rd" or "F_AP"
---@field cosmology vela.Cosmology with `H0`
---@field r_d? vela.Value the sound horizon in Mpc; unless given, the cosmology's, which needs `omega_b`

---The likelihood of BAO distances, such as `vela.data.bao` gives.
---@param options vela.BaoOptions
---@return vela.Term
function bao.likelihood(options) return Term.new(BAO, options) end

return bao
