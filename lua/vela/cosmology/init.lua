local Cosmology = require "vela.cosmology.cosmology"
local check = require "vela.base.check"
local custom = require "vela.cosmology.custom"
local list = require "vela.base.list"

local cosmology = {}

---@class vela.KinematicOptions
---@field q0? vela.Value the deceleration today; -0.51
---@field j0? vela.Value the jerk today; 1
---@field H0? vela.Value in km/s/Mpc, for the likelihoods that are given none

---The luminosity distance to third order in z, with no model of the contents and no heliocentric factor.
---@param options? vela.KinematicOptions
---@return vela.Cosmology
function cosmology.kinematic(options) return Cosmology.new("kinematic", options) end

---@class vela.FlatLcdmOptions
---@field Omega_m? vela.Value the density of matter today, with any massive neutrino; 0.315
---@field H0? vela.Value in km/s/Mpc, for `:H`, `:D_M`, and the likelihoods that are given none
---@field omega_b? vela.Value the density of baryons, Ω_b h². With it and `H0` there are photons and neutrinos too

---A flat universe of matter and a cosmological constant.
---@param options? vela.FlatLcdmOptions
---@return vela.Cosmology
function cosmology.flat_lcdm(options) return Cosmology.new("flat_lcdm", options) end

---@class vela.LcdmOptions: vela.FlatLcdmOptions
---@field Omega_k? vela.Value the curvature, positive in an open universe; 0

---Matter, curvature and a cosmological constant Ω_Λ = 1 − Ω_m − Ω_k.
---@param options? vela.LcdmOptions
---@return vela.Cosmology
function cosmology.lcdm(options) return Cosmology.new("lcdm", options) end

---@class vela.WcdmOptions: vela.LcdmOptions
---@field w? vela.Value the equation of state of dark energy; -1

---Dark energy with a constant equation of state; flat unless given `Omega_k`.
---@param options? vela.WcdmOptions
---@return vela.Cosmology
function cosmology.wcdm(options) return Cosmology.new("wcdm", options) end

---@class vela.W0wacdmOptions: vela.LcdmOptions
---@field w0? vela.Value the equation of state today; -1
---@field wa? vela.Value how it changes; 0

---Dark energy with w(a) = w0 + wa (1 − a); flat unless given `Omega_k`.
---@param options? vela.W0wacdmOptions
---@return vela.Cosmology
function cosmology.w0wacdm(options) return Cosmology.new("w0wacdm", options) end

---@class vela.CustomCosmologyOptions
---@field E fun(z: vela.Expression): vela.Value gives H(z) / H0 as an expression of z and any parameters. It is called
---once, and must give 1 at z = 0
---@field Omega_k? vela.Value the curvature that bends distances; 0. E must hold its share of the expansion itself
---@field H0? vela.Value in km/s/Mpc, for `:H`, `:D_M`, and the likelihoods that are given none

---Any expansion history: `custom { E = function(z) return (1 + z) ^ (1 + q) end }`.
---@param options vela.CustomCosmologyOptions
---@return vela.Cosmology
function cosmology.custom(options)
  options = check.options(options, { "E", "Omega_k", "H0" }, "custom")
  return Cosmology.new("custom", list.merged(options, { E = custom.expression(options.E) }))
end

return cosmology
