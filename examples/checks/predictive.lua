-- Model A's mocks beside the data, before and after the fit.
local paper = require "lib.two_population"

local model = paper.model { cal = paper.A() }
model:prior_predictive():plot():save "prior_predictive.png"

-- The model knows nothing of host masses. Do its mocks have the data's mass step all the same?
local function mass_step(rows)
  local function mean_residual(massive)
    return rows:where(function(sn) return sn.log_mass ~= nil and (sn.log_mass > 10) == massive end)
      :column("residual"):mean()
  end
  return mean_residual(true) - mean_residual(false)
end

local check = model:sample():posterior_predictive { statistics = { ["mass step"] = mass_step } }
print(check)
check:plot():save "posterior_predictive.png"
