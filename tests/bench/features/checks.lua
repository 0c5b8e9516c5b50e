-- What every group with a fit asks of it.
local vela = require "vela"

local ACTIONS = {
  summary = { "print, summary, tabulate", function(fit)
    return tostring(fit), fit:quantile(fit.quantities[1].name, 0.9), vela.tabulate { { "a", fit } }:latex()
  end },
  derive = { "derive", function(fit) return fit:derive("one", function(v) return v[fit.quantities[1].name] end) end },
  save = { "save and load", function(fit) return vela.load(fit:save "fit") end },
  loo = { "loo", function(fit) return fit:loo() end },
  evidence = { "evidence", function(fit) return fit:evidence() end },
  sensitivity = { "prior_sensitivity", function(fit) return fit:prior_sensitivity() end },
  supernovae = { "fit:supernovae", function(fit) return fit:supernovae() end },
  predictive = { "posterior_predictive, and its plot", function(fit)
    return fit:posterior_predictive():plot():script()
  end },
  trace = { "trace", function(fit) return fit:trace():save "trace.png" end },
}

return function(time, model, names)
  local fit = time("sample", model.sample, model)
  for name in names:gmatch "%S+" do time(ACTIONS[name][1], ACTIONS[name][2], fit) end
  return fit
end
