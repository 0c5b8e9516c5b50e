-- The figures that Wojtak & Hjorth, "Consistent extinction model ...", derive from the two dust models.
local vela = require "vela"
local paper = require "lib.extinction"
local P23, new = vela.dust.P23, paper.new_dust

local function mean_over(bluest, reddest, of_colour)
  local sum, steps = 0, 100
  for i = 1, steps do sum = sum + of_colour(bluest + (reddest - bluest) * (i - 0.5) / steps) end
  return sum / steps
end
local function mass_step(c) return P23:bias(c, "low") - P23:bias(c, "high") end -- eq. 10
local function mean_floor(dust)
  return mean_over(-0.15, 0.15, function(c) return paper.floor(dust, c, "low") + paper.floor(dust, c, "high") end) / 2
end

local calibrators = paper.calibrators(paper.released)
calibrators = calibrators:with {
  floor_share = calibrators:column "biasCor_m_b_COVADD" / paper.variances(calibrators),
  floor_ratio = function(row) return row.biasCor_m_b_COVADD ^ 0.5 / P23:floor(row.c, row.HOST_LOGMASS or "low") end,
}

local results = paper.comparison "Dust"
local function add(label, published, value) -- one that the covariance has no part in
  results:add(label, published, { calibrators, calibrators }, function() return ("%.3f"):format(value) end)
end
add("Tripp slope of P23", "3.0", P23:slope())
add("  of the new model", "3.0", new:slope())
add("  γ that keeps P23's", "3.44", new:gamma_for_slope(P23:slope()))
add("Eq. 10, |c| < 0.15", "0.065", mean_over(-0.15, 0.15, mass_step))
add("  0 < c < 0.15", "0.099", mean_over(0, 0.15, mass_step))
add("Catalogue's floor / P23's σ(c)", "0.83", calibrators:column("floor_ratio"):median())
add("Floor over |c| < 0.15, P23", "0.11", mean_floor(P23))
add("  new model", "0.08", mean_floor(new))
local function floor_share(keep) return calibrators:where(keep):column("floor_share"):mean() end
add("Its share of the variance, c < 0", "0.25", floor_share(function(row) return row.c < 0 end))
add("  c > 0", "0.40", floor_share(function(row) return row.c > 0 end))

local before = paper.both(function(ladder) return paper.fit(paper.calibrators(ladder)) end)
local after = paper.both(function(ladder) return paper.fit(paper.with_dust(paper.calibrators(ladder), new)) end)
results:add("Eq. 15, change of ln det", "-2.6", after, function(fit, i)
  return ("%.2f"):format(fit.ln_det - before[i].ln_det)
end)
print(results)
