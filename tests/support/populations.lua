-- Small made-up samples and populations, for tests that need no catalogue.
local Table = require "vela.table.table"
local exact = require "support.exact"
local list = require "vela.base.list"
local random = require "vela.core.random"
local vela = require "vela"

local populations = {
  -- Table 1 of Wojtak & Hjorth, "Stretch to stretch, dust to dust".
  old = { M_B = -19.37, sigma_M_B = 0.104, X1 = -1.09, sigma_X1 = 0.73, c_int = -0.072, sigma_c_int = 0.041,
    tau = 0.082, R_B = 3.030, sigma_R_B = 0.323, alpha = 0.175, beta = 2.797 },
  young = { M_B = -19.33, sigma_M_B = 0.059, X1 = 0.60, sigma_X1 = 0.52, c_int = -0.075, sigma_c_int = 0.051,
    tau = 0.055, R_B = 4.074, sigma_R_B = 0.915, alpha = 0.175, beta = 2.797 },
}

function populations.between(stream, lo, hi) return lo + (hi - lo) * stream:uniform() end

-- Slots far beyond either posterior, with small dispersions as likely as large ones.
function populations.random(stream)
  local function between(lo, hi) return populations.between(stream, lo, hi) end
  return { M_B = between(-19.45, -19.2), sigma_M_B = between(0, 0.35) ^ 2, X1 = between(-1.2, 1),
    sigma_X1 = between(0.5, 1),
    c_int = between(-0.11, -0.03), sigma_c_int = between(0.01, 0.08), tau = between(0.02, 0.2), R_B = between(2.4, 6),
    sigma_R_B = between(0, 2), alpha = between(0.12, 0.22), beta = between(2.2, 3.4) }
end

-- Supernovae near the Tripp relation, with errors like those of nearby surveys.
function populations.sample(size, seed)
  local stream = random.new(seed or 1)
  local function between(lo, hi) return populations.between(stream, lo, hi) end
  local names = { "name", "z", "z_hel", "mB", "x1", "c", "var_mB", "var_x1", "var_c", "cov_mB_x1", "cov_mB_c",
    "cov_x1_c", "log_mass", "survey" }
  local columns = {}
  for i = 1, size do
    local z, x1, c = 0.015 * 10 ^ stream:uniform(), between(-2, 1.8), between(-0.14, 0.14)
    local sd_m, sd_x, sd_c = between(0.02, 0.06), between(0.03, 0.3), between(0.015, 0.04)
    local mB = exact.modulus(z, z, 70) - 19.3 - 0.15 * x1 + 3 * c + 0.1 * stream:normal()
    for j, value in ipairs { "sn" .. i, z, z * between(0.99, 1.01), mB, x1, c, sd_m ^ 2, sd_x ^ 2, sd_c ^ 2,
      between(-0.1, 0.3) * sd_m * sd_x, between(0.4, 0.85) * sd_m * sd_c, between(-0.2, 0.2) * sd_x * sd_c,
      between(8, 12), i % 3 == 0 and "deep" or "wide" } do
      columns[names[j]] = columns[names[j]] or {}
      columns[names[j]][i] = value
    end
  end
  return Table.new(names, columns)
end

-- A plain Hubble flow at H0 = 70 with one population, unless `options` says otherwise.
function populations.flow(data, slots, options)
  return vela.likelihood.hubble_flow(list.merged({ data = data, H0 = 70, plain = true,
    population = slots and vela.population("p", slots) }, options))
end

-- ln L of each row.
function populations.pointwise(term, values)
  local each = vela.model { term }:evaluate(term.pointwise, values or {})
  return type(each) == "number" and { each } or each
end

return populations
