-- The commonest fits of dark energy, with the priors of an independent implementation in NumPyro.
local list = require "vela.base.list"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local dark_energy = {}

local BOUNDS = { H0 = { 50, 100 }, Omega_m = { 0.1, 0.7 }, omega_b = { 0.018, 0.026 }, Omega_k = { -0.3, 0.3 },
  w = { -3, 1 }, w0 = { -3, 1 }, wa = { -3, 2 } }
local FREE = { flat_lcdm = {}, lcdm = { "Omega_k" }, wcdm = { "w" }, w0wacdm = { "w0", "wa" } }

local read = {}
local function diagram(name, options)
  read[name] = read[name] or vela.data.hubble_diagram(name, options)
  return read[name]
end

local TERMS = {
  union3 = function(cosmology) return likelihood.distances { data = diagram "union3", cosmology = cosmology } end,
  des = function(cosmology)
    return likelihood.distances { data = diagram("des_dovekie", { systematics = false }), cosmology = cosmology }
  end,
  bao = function(cosmology) return likelihood.bao { data = vela.data.bao "desi_dr2", cosmology = cosmology } end,
  cmb = function(cosmology) return likelihood.cmb { cosmology = cosmology, version = "desi_dr2" } end,
  source = function(cosmology) return likelihood.cmb { cosmology = cosmology } end,
  bbn = function(cosmology)
    return likelihood.normal { value = cosmology.values.omega_b, mean = 0.02218, sigma = 0.00055 }
  end,
}

-- `data` joins the names above with "+". Supernovae alone are fitted with no radiation.
function dark_energy.model(family, data)
  local names, values = {}, {}
  for name in data:gmatch "[^+]+" do names[#names + 1] = name end
  for _, slot in ipairs(list.join(names[2] and { "H0", "Omega_m", "omega_b" } or { "Omega_m" }, FREE[family])) do
    values[slot] = parameter(slot, uniform(table.unpack(BOUNDS[slot])))
  end
  local cosmology = vela.cosmology[family](values)
  return vela.model(list.map(names, function(name) return TERMS[name](cosmology) end))
end

-- Flat wCDM on the distances of DES-SN5YR, as a user would write it with `normal`.
function dark_energy.by_hand(folder)
  local rows, column = vela.data.read(folder .. "/other/DES-SN5YR_HD+MetaData.csv"), vela.column
  local cosmology = vela.cosmology.wcdm { Omega_m = parameter("Omega_m", uniform(0.01, 0.99)),
    w = parameter("w", uniform(-3, 0)) }
  return vela.model { likelihood.normal { data = rows, value = column "MU", sigma = column "MUERR_FINAL",
    mean = parameter("M", uniform(-2, 2)) + cosmology:modulus(column "zHD", column "zHEL", 70) } }
end

return dark_energy
