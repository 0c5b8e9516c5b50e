-- A Hubble diagram as a likelihood.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local Gaussian = require "vela.model.gaussian"
local Term = require "vela.model.term"
local binding = require "vela.model.binding"
local check = require "vela.base.check"
local columns = require "vela.sn.diagram.columns"
local compile = require "vela.model.compile"
local constants = require "vela.cosmology.constants"
local copies = require "vela.cosmology.copies"
local define = require "vela.sn.diagram.kind"
local fail = require "vela.base.fail"
local fitted = require "vela.model.fitted_gaussian"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local vector = require "vela.model.vector"
local who = require "vela.sn.data.who"

local NEAREST_Z = 0.01 -- below it, a calibrator's redshift says little of its distance
local LEAST_MODULUS = 28 -- no supernova is so near, and none is seen at so faint a magnitude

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

---Published moduli have a zero point by convention, such as H0 = 70, and no table says whether its own has.
---@param options vela.DistancesOptions
---@param own vela.Diagram
---@param edition integer
local function refuse_arbitrary_scale(options, own, edition)
  local data = options.data
  local is_free = list.find(Expression.find({ own.M_B }, "parameter"), function(each) return each.prior.vague end)
  if is_free or not Expression.of(own.scale.H0).varies then return end
  if data.meta.diagram and type(data.meta.zero_point) == "string" then
    fail("the moduli of %s have an arbitrary zero point, so they cannot measure H0: leave M_B out", data.meta.diagram)
  end
  local are_moduli = (data:column(own.column):median() or 0) > LEAST_MODULUS
  if edition > 1 and are_moduli and not check.flag(options.calibrated, "calibrated") then
    fail("published moduli mostly have an arbitrary zero point, and H0 would only give that back: leave M_B out, or "
      .. "say calibrated = true if these are absolute distances")
  end
end

---@param data vela.Table with no covariance
local function refuse_repeated_supernovae(data)
  local row = list.first_repeat(who.objects { data }[1])
  if row then
    fail("supernova %s is twice in the data of distances, and would count twice: keep one row, or give their "
      .. "covariance", who.written(data)[row] or ("in row " .. row))
  end
end

---@param own vela.Diagram
---@param scatter vela.Expression
---@param binder vela.Binder
local function add_scatter(own, scatter, binder)
  binder:limit(scatter, "scatter of distances", 0)
  own.sigma = own.sigma and functions.sqrt(own.sigma ^ 2 + scatter ^ 2)
  own.gaussian = own.gaussian and fitted.with_scatter(own.gaussian.covariance, scatter, binder)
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
    refuse_arbitrary_scale(options, own, binder.edition)
  elseif options.H0 then
    fail "distances has no use for an H0 without an M_B, as it integrates its offset out"
  elseif #data < 2 then
    fail "distances needs two or more rows, or an M_B"
  end
  local modulus = cosmology:modulus(functions.column(found.z), functions.column(found.z_hel), H0)
  own.moduli = binder:bind(modulus, "the modulus")
  if data.meta.is_shifted then own.moduli = own.moduli + cosmology:_shifts(binder:column(found.z)) end
  refuse_calibrators(data, found.z)
  if found.sigma then
    local sigma = type(found.sigma) == "string" and functions.column(found.sigma) or found.sigma
    own.sigma = binder:width(sigma, "sigma of distances")
    if data.meta.diagram then binder:mark { marks.STATISTICAL } end
    if binder.edition > 1 then refuse_repeated_supernovae(data) end
  else
    own.gaussian = Gaussian.new(data:covariance() --[[@as vela.Matrix]], binder:row_names(#data))
  end
  own.observed = binder:column(found.value)
  local errors = own.gaussian and own.gaussian.covariance:_errors()
  if own.sigma and not own.sigma.varies then errors = compile.column(vector.filled(own.sigma, #data)) end
  if options.scatter ~= nil then add_scatter(own, binder:bind(options.scatter, "scatter of distances"), binder) end
  own.measured = { places = data:column(found.z), values = data:column(found.value), errors = errors }
  own.keys = list.map(data:column(found.value), function(value, i)
    return ("the distance %.10g at z = %.10g"):format(value, data:column(found.z)[i])
  end)
  return own
end

local DISTANCES = define("distances", { "z", "z_hel", "value", "sigma", "scatter", "calibrated" }, describe,
  copies.refuse)

---@class vela.DistancesOptions
---@field data vela.Table redshifts, and distance moduli or standardised magnitudes, with errors or a covariance
---@field cosmology? vela.Cosmology flat ΛCDM with Ω_m = 0.315 unless given
---@field M_B? vela.Value what is added to each modulus; it may depend on columns. Integrated out unless given
---@field H0? vela.Value with `M_B`, in km/s/Mpc; the cosmology's unless given
---@field calibrated? boolean true states that moduli are absolute distances, so that they may measure H0
---@field z? string the column of the distance integral's redshift; `zHD`, or else `z`, `zCMB` or `redshift`
---@field z_hel? string that of the heliocentric redshift; `z_hel` or `zHEL`, or else the same as `z`
---@field value? string that of the moduli or magnitudes; `mu` or `m_b_corr`
---@field sigma? string|vela.Value their errors, if the table has no covariance; `mu_err`, `MUERR` or the like
---@field scatter? vela.Value in mag, whose square is added to each row's variance; it may depend on columns

---The likelihood of a Hubble diagram, such as `vela.data.hubble_diagram` gives. Without an `M_B` it measures the shape
---of the diagram alone, and says nothing of H0.
---@param options vela.DistancesOptions
---@return vela.Term
local function distances(options) return Term.new(DISTANCES, options) end

return distances
