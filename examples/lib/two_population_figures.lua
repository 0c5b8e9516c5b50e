-- What the figures of Wojtak & Hjorth, "Stretch to stretch, dust to dust", have in common.
local vela = require "vela"
local list = require "vela.base.list"
local tripp_variance = require "vela.sn.tripp_variance"
local plot = vela.plot

local figures = {
  POPULATIONS = { "old", "young" },
  COLOURS = { old = "red", young = "blue" },
  ALPHA = 0.18, BETA = 3, -- of the Tripp correction, eq. 7
  TRIPP = plot.math "{/:Italic M}_{B,T} [mag]",
}

function figures.gaussian(x, mean, sigma)
  return math.exp(-((x - mean) / sigma) ^ 2 / 2) / (sigma * math.sqrt(2 * math.pi))
end

-- One population's values, by slot, out of a fit's means.
function figures.population(values, name)
  return setmetatable({}, { __index = function(_, slot) return values[name .. "." .. slot] or values[slot] end })
end

-- A population's colours as a dust model, blurred by a measurement error.
function figures.colours(population, error)
  return vela.dust.P23:with { c_int = population.c_int, tau = population.tau, gamma = 1,
    sigma_c_int = math.sqrt(population.sigma_c_int ^ 2 + error ^ 2) }
end

function figures.mean_error(sne, name) return (sne:column("var_" .. name) ^ 0.5):mean() end

-- Adds `tripp`, the absolute magnitude of eq. 7 at H0 = 70, and its error.
function figures.with_tripp(sne)
  local a, b, cosmology = figures.ALPHA, figures.BETA, vela.cosmology.flat_lcdm {}
  return sne:with {
    tripp = function(sn)
      local modulus = cosmology:modulus_at(sn.z, 70) + 5 * math.log((1 + sn.z_hel) / (1 + sn.z), 10)
      return sn.mB - modulus + a * sn.x1 - b * sn.c
    end,
    tripp_error = function(sn) return math.sqrt(tripp_variance(sn, a, b)) end,
  }
end

-- A table `x y error` of the means of two columns, and the error of the second, in bins of equal count.
function figures.binned(sne, x, y, bins)
  local sorted, rows = sne:sort(x), list.map(sne:column(x), function(_, i) return i end)
  local means = { x = {}, y = {}, error = {} }
  for i = 1, bins do
    local bin = sorted:take(table.move(rows, (i - 1) * #sne // bins + 1, i * #sne // bins, 1, {}))
    means.x[i], means.y[i] = bin:column(x):mean(), bin:column(y):mean()
    means.error[i] = bin:column(y):sd() / math.sqrt(#bin)
  end
  return vela.table(means)
end

-- The constraints on both populations, as Figures 2 and 9 have them.
function figures.corner(fit, names)
  return fit:corner(names,
    { populations = figures.POPULATIONS, colours = { figures.COLOURS.old, figures.COLOURS.young } })
end

return figures
