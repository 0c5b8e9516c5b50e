-- Default fits of dark energy, from the model to the verdict.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local dark_energy = require "support.dark_energy"
local list = require "vela.base.list"
local terminal = require "vela.host.terminal"
local timing = require "support.timing"
local vela = require "vela"

local function report(what, make)
  local rates = {}
  local times = list.map(list.numbers(5), function(seed)
    local started = terminal.now()
    local _, ess = timing.fit(make(), seed)
    rates[seed] = ess / (terminal.now() - started)
    return terminal.now() - started
  end)
  print(("%-44s %5.2f s, %6.0f effective draws a second"):format(what, timing.median(times), timing.median(rates)))
end

report("w0wa: DESI, the CMB and Union3", function() return dark_energy.model("w0wacdm", "bao+cmb+union3") end)
report("w0wa: DESI and the CMB", function() return dark_energy.model("w0wacdm", "bao+cmb") end)

-- DES's errors, and systematics that fill the matrix. Each fit reads the release and factorises anew.
local function des() return vela.data.hubble_diagram("des_dovekie", { systematics = false }) end
local z, dense = des():column "z":list(), des():covariance():copy()
for i = 1, #z do
  for j = 1, #z do dense:set(i, j, dense:get(i, j) + 4e-4 * math.exp(-20 * math.abs(z[i] - z[j]))) end
end
report("wCDM: a dense diagram of 1820 rows, read anew", function()
  return vela.model { vela.likelihood.distances { data = des():with_covariance(dense), cosmology = vela.cosmology.wcdm {
    Omega_m = vela.parameter("Omega_m", vela.prior.uniform(0, 1)), w = vela.parameter("w", vela.prior.uniform(-3,
      0)) } } }
end)
