-- H0 from models A and B of Wojtak & Hjorth, "Stretch to stretch, dust to dust", with the hosts' distances by Cepheids,
-- by the tip of the red giant branch, by JWST, and by all methods together.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local H0, f_old = parameter("H0", uniform(50, 100)), parameter("f_old", uniform(0, 1))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })
local A = young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) })
local B = A:with("cal", { R_B = 4.3, sigma_R_B = 0.4, tau = uniform(0, 0.3),
  sigma_M_B = vela.prior.flat(0, young.sigma_M_B) })
-- Some hosts with a red giant branch are early types, whose supernovae may be old.
local f_cal = parameter("f_cal", uniform(0, 1))
local MODELS = { { "A", { { 1, A } } }, { "B", { { 1, B } } },
  { "old and young", { { f_cal, old }, { 1 - f_cal, young } } } }

local release, rows = vela.data.pantheon_plus(), {}
for _, method in ipairs { { "Cepheids", "cepheid" }, { "red giants", "trgb" }, { "JWST", "jwst" }, { "all", "" } } do
  local distances = vela.data.host_distances():where(function(row) return row.method:find(method[2]) ~= nil end)
  local hosts = vela.data.hosts(distances)
  local sne = release:supernovae { hosts = hosts }
  local cal = sne:where(function(sn) return sn.calibrator and math.abs(sn.c) < 0.15 and sn.x1 > -2 end)
  local flow = sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
    :without { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }
  for _, model in ipairs(MODELS) do
    local fit = vela.model {
      vela.likelihood.hubble_flow { data = flow, H0 = H0, mixture = { { f_old, old }, { 1 - f_old, young } } },
      vela.likelihood.calibrators { data = cal, hosts = hosts, mixture = model[2],
        selection = { c = { -0.15, 0.15 }, x1 = { -2, 3 } } },
    }:sample()
    rows[#rows + 1] = { ("%s (%d), %s"):format(method[1], #cal, model[1]), fit }
    local H0s, least = fit:summary().H0, fit:posterior_predictive({ mocks = 200 }).table:sort "p":row(1)
    print(("%-32s H0 = %.2f ± %.2f; least predictive p %.2f (%s)"):format(rows[#rows][1], H0s.mean, H0s.sd, least.p,
      least.statistic), table.unpack(fit.marks))
    for _, problem in ipairs(fit.problems) do print("  " .. problem) end
  end
end
vela.plot.forest("H0", rows):save "host_methods.png"
