-- Ω_m in flat ΛCDM, and w in flat wCDM, from each published Hubble diagram alone.
--   vela diagrams.lua [NAME...]      after `vela fetch NAME`; a name that ends in ":stat" has statistical errors only
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local Omega_m, w = parameter("Omega_m", uniform(0, 1)), parameter("w", uniform(-3, 0))
local fits, contours = {}, { truths = { w = -1 } }
for _, label in ipairs(arg[1] and arg or { "union3", "pantheon_plus", "des_dovekie" }) do
  local name, is_statistical = label:match "^[^:]*", label:find ":stat$"
  local diagram = vela.data.hubble_diagram(name, { systematics = not is_statistical })
  local function fit(cosmology)
    return vela.model { vela.likelihood.distances { data = diagram, cosmology = cosmology } }:sample()
  end
  local lcdm = fit(vela.cosmology.flat_lcdm { Omega_m = Omega_m })
  local wcdm = fit(vela.cosmology.wcdm { Omega_m = Omega_m, w = w })
  fits[#fits + 1], fits[#fits + 2] = { label .. ", ΛCDM", lcdm }, { label .. ", wCDM", wcdm }
  contours[#contours + 1] = { label, wcdm }
  vela.plot.hubble(wcdm):save(name .. "_hubble.png")
end
print(vela.tabulate(fits))
vela.plot.pair("Omega_m", "w", contours):save "diagrams.png"
