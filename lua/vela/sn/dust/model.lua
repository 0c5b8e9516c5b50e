-- Dust models: how colour and magnitude follow from intrinsic colour and reddening, in two bins of host mass.

local check = require "vela.base.check"
local core = require "vela.core.dust"
local fail = require "vela.base.fail"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"

---The values of a dust model. At the top level they are for both mass bins.
---@class vela.DustValues
---@field c_int? number mean intrinsic colour
---@field sigma_c_int? number its dispersion
---@field beta? number mean slope of magnitude with intrinsic colour
---@field sigma_beta? number its dispersion
---@field R_B? number centre of the Gaussian of the extinction coefficient
---@field sigma_R_B? number its width
---@field R_B_min? number where that Gaussian is cut off below; 1.5 in a new model
---@field tau? number mean reddening E(B−V), at any `gamma`
---@field gamma? number shape of the reddening's gamma distribution, at least 1; 1 (exponential) in a new model
---@field high? vela.DustValues values for hosts above `mass_step` alone
---@field low? vela.DustValues values for the other hosts alone
---@field mass_step? number the log10 stellar mass that divides the bins; 10 in a new model

---A model in which c = c_int + E and the magnitude shifts by β c_int + R_B E, in two bins of host mass.
---@class vela.Dust
---@field high table<string, number> the values for hosts above `mass_step`
---@field low table<string, number> the values for the other hosts
---@field mass_step number log10 of a stellar mass in solar masses
local Dust = { __name = "dust model" }
Dust.__index = Dust

local SLOTS = { "c_int", "sigma_c_int", "beta", "sigma_beta", "R_B", "sigma_R_B", "R_B_min", "tau", "gamma" }
local BINS = { "high", "low" }
local OPTIONS = list.join(SLOTS, BINS, { "mass_step" })

---@param bin table<string, number>
local function check_ranges(bin)
  for _, slot in ipairs { "sigma_c_int", "tau" } do
    if bin[slot] <= 0 then fail("%s of a dust model must be above 0, not %g", slot, bin[slot]) end
  end
  for _, limit in ipairs { { "sigma_beta", 0 }, { "sigma_R_B", 0 }, { "gamma", 1 }, { "R_B", bin.R_B_min } } do
    local slot, least = limit[1], limit[2]
    if bin[slot] < least then fail("%s of a dust model must be at least %g, not %g", slot, least, bin[slot]) end
  end
end

---@param base table a model, or what a new one starts from
---@param changes vela.DustValues
---@return vela.Dust
local function changed(base, changes)
  changes = check.options(changes, OPTIONS, "a dust model")
  ---@type table<string, any>
  local model = { mass_step = check.number(changes.mass_step or base.mass_step, "mass_step") }
  for _, name in ipairs(BINS) do
    local own, bin = check.options(changes[name], SLOTS, "a dust model's mass bin"), {}
    for _, slot in ipairs(SLOTS) do
      local value = own[slot] or changes[slot] or base[name][slot]
      if not value then fail("the dust model has no %s for %s-mass hosts", slot, name) end
      bin[slot] = check.number(value, slot .. " of a dust model")
    end
    check_ranges(bin)
    model[name] = bin
  end
  return setmetatable(model, Dust)
end

---Makes a dust model. Values at the top level are for both bins of host mass, those in `high` or `low` for one.
---@param values vela.DustValues
---@return vela.Dust
function Dust.new(values)
  local defaults = { gamma = 1, R_B_min = 1.5 }
  return changed({ mass_step = 10, high = defaults, low = defaults }, values)
end

---A copy with other values, such as `vela.dust.P23:with { R_B = 4.3 }` or `:with { high = { tau = 0.1 } }`.
---@param changes vela.DustValues
---@return vela.Dust
function Dust:with(changes) return changed(self, changes) end

---@param host any
---@return table<string, number>
function Dust:_bin(host)
  if host == "high" then return self.high end
  if host == "low" then return self.low end
  if type(host) ~= "number" or host ~= host then
    fail('a dust model needs the host as "high", "low" or its log10 stellar mass, not %s', check.describe(host))
  end
  return host > self.mass_step and self.high or self.low
end

---@param bin table<string, number>
---@return number mean of R_B, once it is cut off
---@return number variance
local function truncated_R_B(bin)
  if bin.sigma_R_B == 0 then return bin.R_B, 0 end
  local cut = (bin.R_B_min - bin.R_B) / bin.sigma_R_B
  local hazard = gsl.gaussian_pdf(cut, 1) / gsl.gaussian_Q(cut, 1)
  return bin.R_B + bin.sigma_R_B * hazard, bin.sigma_R_B ^ 2 * (1 + hazard * (cut - hazard))
end

---@param colour number
---@param host number|string
---@return { density: number, reddening: number, shift: number, scatter: number }
function Dust:_predict(colour, host)
  local bin = self:_bin(host)
  local density, E, var_E = core.reddening(check.number(colour, "the colour") - bin.c_int, bin.sigma_c_int, bin.tau,
    bin.gamma)
  local R_B, var_R_B = truncated_R_B(bin)
  local variance = (R_B - bin.beta) ^ 2 * var_E + var_R_B * (E ^ 2 + var_E)
    + bin.sigma_beta ^ 2 * ((colour - E) ^ 2 + var_E)
  return { density = density, reddening = E, shift = bin.beta * (colour - E) + R_B * E, scatter = math.sqrt(variance) }
end

---The mean of β c_int + R_B E among supernovae of one colour, in magnitudes.
---@param colour number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@return number
function Dust:shift(colour, host) return self:_predict(colour, host).shift end

---The scatter σ(c) of magnitudes among supernovae of one colour, which sets the floor of their errors.
---@param colour number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@return number
function Dust:floor(colour, host) return self:_predict(colour, host).scatter end

---The mean reddening ⟨E⟩(c) of supernovae of one colour.
---@param colour number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@return number
function Dust:reddening(colour, host) return self:_predict(colour, host).reddening end

---The probability density of a colour, without measurement error or selection.
---@param colour number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@return number
function Dust:colour_density(colour, host) return self:_predict(colour, host).density end

---The probability density of a reddening E(B−V).
---@param reddening number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@return number
function Dust:reddening_density(reddening, host)
  local bin = self:_bin(host)
  return gsl.gamma_pdf(check.number(reddening, "the reddening"), bin.gamma, bin.tau / bin.gamma)
end

---The probability density of an extinction coefficient.
---@param R_B number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@return number
function Dust:R_B_density(R_B, host)
  local bin = self:_bin(host)
  if bin.sigma_R_B == 0 then fail "R_B has no density when sigma_R_B is 0" end
  if check.number(R_B, "R_B") < bin.R_B_min then return 0.0 end
  return gsl.gaussian_pdf(R_B - bin.R_B, bin.sigma_R_B) / gsl.gaussian_Q(bin.R_B_min - bin.R_B, bin.sigma_R_B)
end

---One line, in which two models that differ beyond rounding differ.
---@return string
function Dust:_describe()
  local words = list.map(SLOTS, function(slot)
    local high, low = self.high[slot], self.low[slot]
    return (high == low and "%s %.12g" or "%s %.12g/%.12g"):format(slot, high, low)
  end)
  return ("%s, mass_step %.12g"):format(table.concat(words, ", "), self.mass_step)
end

function Dust:__tostring()
  local rows = list.map(SLOTS, function(slot)
    return { slot, ("%g"):format(self.high[slot]), ("%g"):format(self.low[slot]) }
  end)
  local header = { "dust model", ("log M > %g"):format(self.mass_step), ("log M ≤ %g"):format(self.mass_step) }
  return require("vela.base.layout").grid(rows, { header = header, align = "lrr" })
end

---The model of Popovic et al. (2023), with which the Pantheon+ magnitudes were corrected.
Dust.P23 = Dust.new {
  c_int = -0.077, sigma_c_int = 0.058, beta = 2.064, sigma_beta = 0.308,
  high = { R_B = 3.138, sigma_R_B = 1.061, tau = 0.11 },
  low = { R_B = 4.026, sigma_R_B = 1.481, tau = 0.087 },
}

return Dust
