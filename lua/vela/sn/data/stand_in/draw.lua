-- Draws the stand-in's light-curve parameters from the likelihoods that users fit to them.

local Cosmology = require "vela.cosmology.cosmology"
local Table = require "vela.table.table"
local build = require "vela.model.build"
local calibrators = require "vela.sn.population.calibrators"
local compile = require "vela.model.compile"
local hubble_flow = require "vela.sn.population.hubble_flow"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local population = require "vela.sn.population.population"
local truth = require "vela.sn.data.stand_in.truth"

---The measurements are placeholders; the errors are those that merging each supernova's rows will give.
---@param supernovae table[]
---@return vela.Table
local function template(supernovae)
  local r = truth.CORRELATIONS
  return Table._of_rows(list.join({ "name", "z", "z_hel" }, light_curves.COLUMNS), list.map(supernovae, function(sn)
    local m, x, c = table.unpack(list.map(sn.errors, function(sigma) return sigma / math.sqrt(sn.rows) end))
    return { name = sn.name, z = sn.z, z_hel = sn.z_hel, mB = 0, x1 = 0, c = 0, var_mB = m * m, var_x1 = x * x,
      var_c = c * c, cov_mB_x1 = r.mB_x1 * m * x, cov_mB_c = r.mB_c * m * c, cov_x1_c = r.x1_c * x * c }
  end))
end

---Gives each supernova its `mB`, `x1` and `c`, and its true distance `modulus`.
---@param supernovae table[]
---@param hosts vela.Table
---@param seed integer
local function draw(supernovae, hosts, seed)
  local samples = list.map({ "old", "young", "calibrator" }, function(name)
    return list.filter(supernovae, function(sn) return sn.population == name end)
  end)
  local old, young = population.new("old", truth.old), population.new("young", truth.young)
  local function flow(sample, drawn_from) -- complete at every redshift
    return hubble_flow { data = template(sample), H0 = truth.H0, population = drawn_from, plain = true,
      selection = truth.CUTS, lensing = truth.LENSING }
  end
  local model = build.model {
    flow(samples[1], old), flow(samples[2], young),
    calibrators { data = template(samples[3]), hosts = hosts, population = young:with("cal", truth.calibrator),
      selection = { c = { -truth.COLOUR_CUT, truth.COLOUR_CUT }, x1 = truth.CUTS.x1 } },
  }
  local distances = {}
  for _, sn in ipairs(samples[3]) do distances["mu." .. sn.host.host] = sn.host.distance end
  for k, mock in ipairs(model:simulate(distances, { seed = seed })) do
    local mB, x1, c = mock:column "mB", mock:column "x1", mock:column "c"
    local moduli = compile.evaluate(Cosmology.new "flat_lcdm":modulus(mock:column "z", mock:column "z_hel", truth.H0))
    for i, sn in ipairs(samples[k]) do
      sn.mB, sn.x1, sn.c, sn.modulus = mB[i], x1[i], c[i], sn.host and sn.host.distance or moduli[i]
    end
  end
end

return draw
