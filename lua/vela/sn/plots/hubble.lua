-- The Hubble diagram, with its residuals.

local Cosmology = require "vela.cosmology.cosmology"
local MAGNITUDES_PER_SPEED = require("vela.cosmology.velocity").MAGNITUDES_PER_SPEED
local Plot = require "vela.plot.plot"
local Table = require "vela.table.table"
local annotations = require "vela.plot.annotations"
local blinded = require "vela.model.blinded"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local note = require "vela.base.note"
local series = require "vela.plot.series"
local text = require "vela.plot.text"
local tripp_variance = require "vela.sn.tripp_variance"

local hubble = {}

---@class vela.HubbleOptions
---@field data? vela.Table from `:supernovae()`, or rows of Pantheon+; may also be given as the first item
---@field H0? number of the curve, in km/s/Mpc; 70 by default
---@field M_B? number by default, the value that makes the median residual zero; while blinded, always that
---@field alpha? number Tripp's slope in stretch, for a table from `:supernovae()`; 0.14 by default
---@field beta? number Tripp's slope in colour; 3 by default
---@field cosmology? vela.Cosmology one with no free value; flat ΛCDM with Ω_m = 0.315 by default
---@field sigma_v? number the peculiar velocity, in km/s, whose effect is shaded among the residuals; 250 by default

---A table `z z_hel m error calibrator`, and the formula for m.
---@param options vela.HubbleOptions
---@return vela.Table
---@return vela.Text
local function standardised(options)
  local data = check.instance(options.data or options[1], Table, "the data of plot.hubble")
  if data:has "var_mB" then
    local a, b = check.number(options.alpha or 0.14, "alpha"), check.number(options.beta or 3, "beta")
    return data:with {
      m = function(sn) return sn.mB + a * sn.x1 - b * sn.c end,
      error = function(sn) return math.sqrt(tripp_variance(sn, a, b)) end,
    }, text.symbol "mB" .. (" + %.3g "):format(a) .. text.symbol "x1" .. (" − %.3g "):format(b) .. text.symbol "c"
  end
  if not data:has "m_b_corr" then fail "plot.hubble needs a table from :supernovae(), or rows of Pantheon+" end
  if options.alpha or options.beta then fail "m_b_corr is standardised already, so alpha and beta do not apply" end
  return Table.new({ "z", "z_hel", "m", "error", "calibrator" }, {
    z = data:column "zHD", z_hel = data:column "zHEL", m = data:column "m_b_corr",
    error = data:column "m_b_corr_err_DIAG", calibrator = data:column "IS_CALIBRATOR",
  }, { marks = data.marks }), "m_b_corr"
end

---@param sn table
---@return boolean
local function is_calibrator(sn) return sn.calibrator == true or sn.calibrator == 1 end

---Distance modulus against redshift with a cosmology's curve, above the residuals from it.
---@param options vela.HubbleOptions|vela.Table
---@return vela.Plot
function hubble.hubble(options)
  options = check.options(getmetatable(options) and { options } or options,
    { "data", "H0", "M_B", "alpha", "beta", "cosmology", "sigma_v" }, "plot.hubble")
  if options.M_B and blinded.is_run() then
    fail "VELA_BLIND is set, and with an M_B the residuals of plot.hubble would show the true H0: leave M_B out"
  end
  local all, formula = standardised(options)
  local data = all:where(function(sn) return sn.z > 0 end)
  if #data < 2 then fail "plot.hubble needs two or more supernovae with z above 0" end
  if #data < #all then note("plot.hubble leaves out %d supernovae whose z is not above 0", #all - #data) end
  local cosmology, H0 = Cosmology.of(options.cosmology, "plot.hubble"), check.number(options.H0 or 70, "H0")
  local velocity = MAGNITUDES_PER_SPEED * check.number(options.sigma_v or 250, "sigma_v")
  local moduli = cosmology:modulus(data:column "z", data:column "z_hel", H0)
  if moduli.varies then fail "plot.hubble needs a cosmology with no free value" end
  local absolute = data:column "m" - compile.evaluate(moduli)
  local M_B = check.number(options.M_B or absolute:quantile(0.5), "M_B")
  data = data:with { modulus = data:column "m" - M_B, residual = absolute - M_B }

  local calibrators, others = data:where(is_calibrator), data:where(function(sn) return not is_calibrator(sn) end)
  local function points(y, labelled)
    return { series.points { data = others, x = "z", y = y, y_error = "error", colour = "blue" },
      #calibrators > 0 and series.points { data = calibrators, x = "z", y = y, y_error = "error", colour = "red",
        size = 0.7, label = labelled and "calibrators" or nil } }
  end
  local label = text.symbol "H0" .. (" = %.4g"):format(H0)
  if not blinded.is_run() then label = label .. ", " .. text.symbol "M_B" .. (" = %.3f"):format(M_B):gsub("%-", "−") end
  local curve = series.curve { function(z) return cosmology:modulus_at(z, H0) end, colour = "black", width = 0.9,
    range = { data:column "z":min(), data:column "z":max() }, label = label }
  local reach = 0.1 + 1.1 * math.max(absolute:max() - M_B, M_B - absolute:min())
  return Plot.panels { columns = 1, heights = { 2, 1 }, share_x = true, size = { 5.6, 5 },
    Plot._new { points("modulus", true), curve, x = { log = true }, y = formula .. " − " .. text.symbol "M_B" },
    Plot._new { series.band { lower = function(z) return -velocity / z end, colour = "grey",
      upper = function(z) return velocity / z end }, points "residual", annotations.rule { y = 0, colour = "black" },
      x = { "redshift", log = true }, y = { "residual [mag]", range = { -reach, reach } } },
  }
end

return hubble
