-- A Hubble diagram as a likelihood.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local columns = require "vela.sn.diagram.columns"
local constants = require "vela.cosmology.constants"
local define = require "vela.sn.diagram.kind"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local NEAREST_Z = 0.01 -- below it, a calibrator's redshift says little of its distance

---@param data vela.Table
---@param z string
local function refuse_calibrators(data, z)
  if not data:has "IS_CALIBRATOR" then return end
  local flags, redshifts = data:column "IS_CALIBRATOR", data:column(z)
  local row = list.find(list.numbers(#data), function(i) return flags[i] == 1 and redshifts[i] <= NEAREST_Z end)
  if row then
    fail("%s is a calibrator at z = %g, and distances would place it by its redshift: use vela.likelihood.ladder, "
      .. "or keep to z > %g", binding.row_name(data, row), redshifts[row], NEAREST_Z)
  end
end

---@param data vela.Table
---@param M_B vela.Expression
---@param H0 vela.Expression
local function refuse_arbitrary_scale(data, M_B, H0)
  local free = list.filter(Expression.find({ M_B }, "parameter"), function(parameter) return parameter.prior.vague end)
  if data.meta.diagram and type(data.meta.zero_point) == "string" and H0.varies and not free[1] then
    fail("the moduli of %s have an arbitrary zero point, so they cannot measure H0: leave M_B out", data.meta.diagram)
  end
end

---@param options vela.DistancesOptions
---@param binder vela.Binder
---@return vela.Diagram
local function describe(options, binder)
  local data = binder:rows()
  local cosmology, found = Cosmology.of(options.cosmology, "distances"), columns.of(data, options, "distances")
  local own = { column = found.value, columns = found, scale = { standards = {}, is_relative = true } }
  local H0 = Expression.of(constants.REFERENCE_H0) -- any would do, where the offset is integrated out
  if options.M_B ~= nil then
    own.M_B = binder:bind(options.M_B, "M_B of distances")
    H0 = binder:bind(options.H0 or cosmology:_H0 "distances with an M_B", "H0 of distances")
    own.scale = { standards = { own.M_B }, H0 = H0 }
    refuse_arbitrary_scale(data, own.M_B, H0)
  elseif options.H0 then
    fail "distances has no use for an H0 without an M_B, as it integrates its offset out"
  elseif #data < 2 then
    fail "distances needs two or more rows, or an M_B"
  end
  local modulus = cosmology:modulus(functions.column(found.z), functions.column(found.z_hel), H0)
  own.moduli = binder:bind(modulus, "the modulus")
  refuse_calibrators(data, found.z)
  if found.sigma then
    local sigma = type(found.sigma) == "string" and functions.column(found.sigma) or found.sigma
    own.sigma = binder:width(sigma, "sigma of distances")
    if data.meta.diagram then binder:mark { marks.STATISTICAL } end
  else
    own.gaussian = Gaussian.new(data:covariance() --[[@as vela.Matrix]], binder:row_names(#data))
  end
  own.observed = binder:column(found.value)
  own.keys = list.map(data:column(found.value), function(value, i)
    return ("the distance %.10g at z = %.10g"):format(value, data:column(found.z)[i])
  end)
  return own
end

local DISTANCES = define("distances", { "z", "z_hel", "value", "sigma" }, describe, Term.refuse_repeats)

---@class vela.DistancesOptions
---@field data vela.Table redshifts, and distance moduli or standardised magnitudes, with errors or a covariance
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given
---@field M_B? vela.Value what is added to each modulus; it may depend on columns. Integrated out unless given
---@field H0? vela.Value with `M_B`, in km/s/Mpc; the cosmology's unless given
---@field z? string the column of the distance integral's redshift; `zHD`, or else `z` or `zCMB`
---@field z_hel? string that of the heliocentric redshift; `z_hel` or `zHEL`, or else the same as `z`
---@field value? string that of the moduli or magnitudes; `mu` or `m_b_corr`
---@field sigma? string|vela.Value their errors, if the table has no covariance; `mu_err`, `MUERR` or the like

---The likelihood of a Hubble diagram, such as `vela.data.hubble_diagram` gives. Without an `M_B` it measures the shape
---of the diagram alone, and says nothing of H0.
---@param options vela.DistancesOptions
---@return vela.Term
local function distances(options) return Term.new(DISTANCES, options) end

return distances
