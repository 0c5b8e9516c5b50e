-- The figures that Wojtak & Hjorth, "Consistent extinction model ...", derive from the two dust models.
local vela = require "vela"
local paper = require "lib.extinction"
local P23, new = vela.dust.P23, paper.new_dust

-- Eq. 10, as a plain mean over colour.
local function mass_step(bluest, reddest)
  local sum, steps = 0, 100
  for i = 1, steps do
    local c = bluest + (reddest - bluest) * (i - 0.5) / steps
    sum = sum + P23:bias(c, "low") - P23:bias(c, "high")
  end
  return sum / steps
end

local calibrators = paper.calibrators(paper.released):with {
  floor_ratio = function(row) return row.biasCor_m_b_COVADD ^ 0.5 / P23:floor(row.c, row.HOST_LOGMASS or "low") end,
}

local results = paper.comparison "Dust"
local function add(label, published, value) -- one that the covariance has no part in
  results:add(label, published, { calibrators, calibrators }, function() return ("%.3f"):format(value) end)
end
add("Tripp slope of P23", "3.0", P23:slope())
add("  of the new model", "3.0", new:slope())
add("  γ that keeps P23's", "3.44", new:gamma_for_slope(P23:slope()))
add("Eq. 10, |c| < 0.15", "0.065", mass_step(-0.15, 0.15))
add("  0 < c < 0.15", "0.099", mass_step(0, 0.15))
add("Catalogue's floor / P23's σ(c)", "0.83", calibrators:column("floor_ratio"):median())

local before = paper.both(function(ladder) return paper.fit(paper.calibrators(ladder)) end)
local after = paper.both(function(ladder) return paper.fit(paper.with_dust(paper.calibrators(ladder), new)) end)
results:add("Eq. 15, change of ln det", "-2.6", after, function(fit, i)
  return ("%.2f"):format(fit.ln_det - before[i].ln_det)
end)
print(results)
