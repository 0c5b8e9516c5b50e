-- The mean Tripp-corrected magnitude that the two-population model predicts, given one measured quantity.
local figures = require "lib.two_population_figures"

local tripp = {}

-- For one population, as a function of a colour that is measured with this error.
function tripp.at_colour(values, name, error)
  local p = figures.population(values, name)
  local colours, intrinsic_share = figures.colours(p, error), p.sigma_c_int ^ 2 / (p.sigma_c_int ^ 2 + error ^ 2)
  return function(c)
    local reddening = colours:reddening(c, "high")
    local c_int = p.c_int + intrinsic_share * (c - reddening - p.c_int)
    return p.M_B + (figures.ALPHA - p.alpha) * p.X1 + p.beta * c_int + p.R_B * reddening - figures.BETA * c
  end
end

-- For the mixture, as a function of a stretch that is measured with this error.
function tripp.at_stretch(values, error)
  return function(x1)
    local sum, total = 0, 0
    for _, name in ipairs(figures.POPULATIONS) do
      local p = figures.population(values, name)
      local variance = p.sigma_X1 ^ 2 + error ^ 2
      local weight = (name == "old" and p.f_old or 1 - p.f_old) * figures.gaussian(x1, p.X1, math.sqrt(variance))
      local X1 = p.X1 + p.sigma_X1 ^ 2 / variance * (x1 - p.X1)
      total = total + weight
      sum = sum + weight * (p.M_B - p.alpha * X1 + figures.ALPHA * x1
        + (p.beta - figures.BETA) * p.c_int + (p.R_B - figures.BETA) * p.tau)
    end
    return sum / total
  end
end

return tripp
