-- The cost of fitting a light curve on one core, beside sncosmo's for the same curves, and its growth with their
-- number. sncosmo is Debian's python3-sncosmo, with python3-iminuit.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local list = require "vela.base.list"
local process = require "vela.host.process"
local terminal = require "vela.host.terminal"
local vela = require "vela"

local PYTHON, PEER_CURVES = "/usr/bin/python3", 20
settings.threads = 1

local function seconds_of(action)
  local started = os.clock()
  return action(), os.clock() - started
end

local function time_fits(label, photometry)
  local fits, seconds = seconds_of(function() return photometry:fit() end)
  print(("%-34s %8.3f ms a fit, peak %.0f MB"):format(label, 1e3 * seconds / #fits, terminal.peak_memory() / 1e6))
  return fits
end

local all, reading = seconds_of(function() return vela.data.photometry "pantheon_plus" end)
print(("reading Pantheon+ %25.2f s"):format(reading))
print(("reading its surface %23.2f s"):format(select(2, seconds_of(function() return vela.salt "pantheon_plus" end))))
time_fits("Pantheon+", all)
print(("with ten variants %25.2f s"):format(select(2, seconds_of(function()
  return all:fit { systematics = true }
end))))

local count = 0
local few = all:where(function(sn)
  count = count + (sn.IDSURVEY == 150 and 1 or 0)
  return sn.IDSURVEY == 150 and count <= PEER_CURVES
end)
time_fits(("%d of Foundation, 100 times"):format(PEER_CURVES), vela.data.photometry(list.filled(100, few)))
local peer = process.run { PYTHON, settings.root .. "/tests/bench/peers/sncosmo_fits.py",
  os.getenv "VELA_DATA" .. "/pantheon_plus_photometry", few:points():save "build/bench/points.csv",
  few:fit():save "build/bench/fits.csv" }
io.write(peer and peer.status == 0 and peer.out or ("sncosmo did not run: %s\n"):format(peer and peer.err or PYTHON))

for _, copies in ipairs { 1, 8, 73 } do
  time_fits(("%d light curves"):format(copies * #all), vela.data.photometry(list.filled(copies, all)))
end
