-- Timing of gradients, for the benchmarks.
local coordinates = require "support.coordinates"
local program = require "vela.core.program"
local terminal = require "vela.host.terminal"

local timing = {}

-- Seconds for one density with its gradient at `values`: the best of five runs of about 0.1 s. It is the estimate that
-- trajectories follow, unless `way` is "exact", or "value" for no gradient.
function timing.gradient(model, values, threads, way)
  local density, position, repeats, best = model.space:density(true), coordinates(model, values), 3, math.huge
  for _ = 0, 5 do
    local started = terminal.now()
    program.gradient(density, position, threads or 1, repeats, way or "estimate")
    best = math.min(best, (terminal.now() - started) / repeats)
    repeats = math.ceil(0.1 / best)
  end
  return best
end

-- Values in the bulk of a two-population posterior: the paper's Table 1, and the model's start for the rest.
function timing.typical(model, paper)
  local values = model.space:values(model.space:start())
  for name in pairs(values) do values[name] = name == "H0" and 70 or paper.table_1[name] or values[name] end
  return values
end

function timing.median(values)
  return require("vela").table({ values = values }):column("values"):quantile(0.5)
end

-- The least bulk effective sample size of any quantity.
function timing.least_ess(statistics)
  local least = math.huge
  for _, each in pairs(statistics) do least = math.min(least, each.ess_bulk) end
  return least
end

-- Wall seconds of a default fit, from the search for the mode to the verdict, and its least ESS.
function timing.fit(model, seed, ess)
  local started = terminal.now()
  local summary = model:sample { seed = seed, ess = ess }:summary()
  return terminal.now() - started, timing.least_ess(summary)
end

return timing
