-- H0 when the hosts' masses, and not a prior, say which population each calibrator belongs to. Model A takes them all
-- to be young. Here they are drawn from the Hubble flow's own mixture, given the masses of their hosts.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

-- Pantheon+ writes 7 where it has no mass, and gives NGC 3147 three masses that lie 5.6 dex apart: those count as
-- missing. A third of the masses have no error, and some have 0; they get 0.1 dex.
local all = vela.data.pantheon_plus():supernovae()
local errors = all:has "HOST_LOGMASS_ERR" and all:column "HOST_LOGMASS_ERR" or {} -- the stand-in has none
local sne = all:with {
  log_mass = function(sn) return sn.log_mass ~= 7 and sn.host ~= "N3147" and sn.log_mass or nil end,
  log_mass_err = function(_, row) return (errors[row] or 0) > 0 and errors[row] or 0.1 end,
}
local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
  :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }

local function population(name, X1)
  local host = vela.host_population(name .. "_hosts", { log_mass = uniform(8, 12), sigma_log_mass = uniform(0, 2) })
  return vela.population(name, { X1 = X1, host = host })
end
local f_old = parameter("f_old", uniform(0, 1))
local mixture = { { f_old, population("old", uniform(-3, 0)) }, { 1 - f_old, population("young", uniform(0, 3)) } }

local fit = vela.model {
  vela.likelihood.hubble_flow { data = flow, H0 = parameter("H0", uniform(50, 100)), mixture = mixture },
  vela.likelihood.calibrators { data = sne:where(function(sn) return sn.calibrator end),
    hosts = vela.data.cepheid_hosts(), mixture = mixture },
}:sample()
print(fit)

local calibrators = fit:supernovae():where(function(sn) return sn.likelihood == "calibrators" end)
print(calibrators:sort "-p_old":head(10):select("name", "x1", "log_mass", "p_old"))
print(("Of the %d calibrators, %.1f are expected to be old."):format(#calibrators, calibrators:column("p_old"):sum()))
