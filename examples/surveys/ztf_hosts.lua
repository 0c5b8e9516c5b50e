-- Supernovae and their hosts as one mixture, on ZTF DR2, after Wojtak, Hallgren & Hjorth, "Two-population model of
-- type Ia supernovae and their associations with host galaxies in ZTF DR2". First run `vela fetch ztf_dr2`.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local sne = vela.data.ztf_dr2()
  :where(function(sn) return sn.sn_type == "snia-cosmo" and not (sn.sub_type or ""):find "^91" end)
  :without { "ZTF20abafzxx", "ZTF18aaxxfah", "ZTF19aafwrhf", "ZTF19aarlefl" }

local function hosts(name, log_mass)
  return vela.host_population(name, { log_mass = log_mass, sigma_log_mass = uniform(0, 2),
    host_colour = uniform(0, 2), sigma_host_colour = uniform(0, 1) })
end
local red, blue = hosts("red", uniform(10, 12)), hosts("blue", uniform(7, 10))

-- Low stretch has red hosts. High stretch has blue or red ones, and the dust's R_B follows the host.
local low = vela.population("low", { X1 = uniform(-3, 0), alpha = uniform(0, 0.5), tau = uniform(0, 1), host = red })
local high = vela.population("high", { X1 = uniform(0, 3), alpha = uniform(0, 0.5), tau = uniform(0, 1), host = blue })
local high_red = high:with("high_red", { host = red, R_B = low.R_B, sigma_R_B = low.sigma_R_B, tau = uniform(0, 1) })
local f_low, f_blue = parameter("f_low", uniform(0, 1)), parameter("f_blue", uniform(0, 1))

local fit = vela.model {
  vela.likelihood.hubble_flow { data = sne, H0 = 70,
    mixture = { { f_low, low }, { (1 - f_low) * f_blue, high }, { (1 - f_low) * (1 - f_blue), high_red } } },
  derived = { delta_M_B = high.M_B - low.M_B, delta_alpha = low.alpha - high.alpha },
}:sample()
print(fit)

print(vela.tabulate { { "vela", fit }, { "the paper", { ["low.R_B"] = "3.08 ± 0.08", ["high.R_B"] = "3.89 ± 0.29",
  delta_M_B = "0.14 ± 0.03", delta_alpha = "0.064 ± 0.023", f_blue = "0.68" } } })
vela.plot.hosts(fit):save "ztf_hosts.png"
