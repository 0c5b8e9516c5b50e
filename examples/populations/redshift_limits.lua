-- Does H0 depend on how far the Hubble flow reaches? Model A of Wojtak & Hjorth, "Stretch to stretch, dust to dust",
-- for several upper limits in redshift, as one batch: across the cores of this machine or, under mpirun, across ranks.
local vela = require "vela"
local paper = require "lib.two_population"

local limits = { 0.06, 0.08, 0.10, 0.15 }

local fits, failures = vela.batch(#limits, function(i)
  local flow = paper.flow:where(function(sn) return sn.z < limits[i] end)
  return paper.model { flow = flow, cal = paper.A() }:sample { ess = 400 }
end)
assert(#failures == 0, "not every limit could be fitted")

local columns = { names = { "H0", "f_old", "old.R_B", "young.R_B", "young.tau" } }
for i, fit in ipairs(fits) do
  columns[i] = { ("z < %.2f"):format(limits[i]), fit }
  fit:save(("redshift_limits/z_%.2f"):format(limits[i]))
end

local results = vela.tabulate(columns)
print(results)
results:save "redshift_limits/table.tex"
