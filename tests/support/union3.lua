-- Two populations on Union3, as an independent implementation in NumPyro has them.
local list = require "vela.base.list"
local vela = require "vela"

local parameter, uniform, normal = vela.parameter, vela.prior.uniform, vela.prior.normal

local union3 = { POINT = { Omega_m = 0.33, a = -0.2, b = -1, alpha = 0.17, beta = 2.4, f_out = 0.02 } }
for name, values in pairs { old = { -19.3, -1, 0.8, -0.07, 0.05, 0.1, 3.2, 0.5, 0.09 },
  young = { -19.2, 0.55, 0.55, -0.07, 0.05, 0.08, 4, 0.8, 0.06 } } do
  for i, slot in ipairs { "M_B", "X1", "sigma_X1", "c_int", "sigma_c_int", "tau", "R_B", "sigma_R_B", "sigma_M_B" } do
    union3.POINT[name .. "." .. slot] = values[i]
  end
end

-- The reference takes the measurements as they were released.
function union3.released() return vela.data.union3 { corrected = false } end

-- The reference leaves out the colour cut: `selection = { c = false }`.
function union3.model(data, selection, options)
  local f_old = vela.sigmoid(parameter("a", normal(0, 2)) + parameter("b", normal(0, 2)) * vela.column "z")
  local old = vela.population("old", { X1 = uniform(-3, 0), sigma_R_B = uniform(0, 4) })
  local young = vela.population("young", { X1 = uniform(0, 3), sigma_R_B = uniform(0, 4) })
  return vela.model { vela.likelihood.hubble_flow(list.merged({ data = data, H0 = 70, selection = selection,
    cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) },
    mixture = { { f_old, old }, { 1 - f_old, young } },
    outliers = { fraction = parameter("f_out", uniform(0, 0.1)) } }, options)) }
end

return union3
