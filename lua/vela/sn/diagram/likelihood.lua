-- A Hubble diagram as a likelihood.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local columns = require "vela.sn.diagram.columns"
local diagram = require "vela.sn.diagram.kind"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local interval = require "vela.model.interval"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local REFERENCE_H0 = 70 -- km/s/Mpc; any would do, where the offset is integrated out
local NEAREST_Z = 0.01 -- below it, a calibrator's redshift says little of its distance

---@param data vela.Table
---@param z string
local function refuse_calibrators(data, z)
  for i = 1, data:has "IS_CALIBRATOR" and #data or 0 do
    if data:column("IS_CALIBRATOR")[i] == 1 and data:column(z)[i] <= NEAREST_Z then
      fail("%s is a calibrator at z = %g, and distances would place it by its redshift: use vela.likelihood.ladder, "
        .. "or keep to z > %g", binding.row_name(data, i), data:column(z)[i], NEAREST_Z)
    end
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

---@param data vela.Table
---@param found vela.DiagramColumns
---@param bind function
---@return { gaussian: vela.Gaussian?, sigma: vela.Expression? }
local function errors_of(data, found, bind)
  if not found.sigma then
    return { gaussian = Gaussian.new(data:covariance() --[[@as vela.Matrix]],
      list.map(list.numbers(#data), function(i) return binding.row_name(data, i) end)) }
  end
  local sigma = bind(type(found.sigma) == "string" and functions.column(found.sigma) or found.sigma,
    "sigma of distances")
  if not sigma.varies and interval(sigma) == 0 then fail "sigma of distances cannot be zero" end
  return { sigma = sigma }
end

local DISTANCES = diagram.define {
  name = "distances", options = { "z", "z_hel", "value", "sigma" },
  build = function(options)
    local data = Term.check_data(options.data, "distances")
    local cosmology, found = Cosmology.of(options.cosmology, "distances"), columns.of(data, options, "distances")
    local bind, by_position = binding.to(data)
    local M_B = options.M_B ~= nil and bind(options.M_B, "M_B of distances") or nil
    if not M_B and options.H0 then
      fail "distances has no use for an H0 without an M_B, as it integrates its offset out"
    end
    if not M_B and #data < 2 then fail "distances needs two or more rows, or an M_B" end
    local H0 = bind(M_B and (options.H0 or cosmology:_H0 "distances with an M_B") or REFERENCE_H0, "H0 of distances")
    local moduli = bind(cosmology:modulus(functions.column(found.z), functions.column(found.z_hel), H0), "the modulus")
    refuse_calibrators(data, found.z)
    if M_B then refuse_arbitrary_scale(data, M_B, H0) end

    local factor = diagram.factor(list.merged(errors_of(data, found, bind), { column = found.value,
      observed = bind(functions.column(found.value)), moduli = moduli, M_B = M_B }))
    factor.by_position, factor.state.columns = by_position, found
    factor.state.scale = M_B and { standards = { M_B }, H0 = H0 } or { standards = {}, is_relative = true }
    factor.marks = { found.sigma and data.meta.diagram and marks.STATISTICAL or nil }
    factor.row_keys = list.map(data:column(found.value), function(value, i)
      return ("the distance %.10g at z = %.10g"):format(value, data:column(found.z)[i])
    end)
    return factor
  end,
}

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
