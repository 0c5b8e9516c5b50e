-- Prints, plots and saves all that vela can make of the stand-in's calibrators, for blinding_spec.lua to search.
-- What the spec must know of the secrets goes to the file named by the argument.
local vela = require "vela"
local paper = require "lib.two_population"
local parameter, uniform = vela.parameter, vela.prior.uniform

local function show(name, value)
  local file <close> = assert(io.open(name .. ".printed", "w"))
  file:write(tostring(value))
  return value
end

local truth = require "vela.sn.data.stand_in.truth"
local M_B = parameter("M_B", uniform(-21, -18))
local function model_of(changes)
  local population = vela.population("all", truth.young):with("all", { M_B = M_B, X1 = 0, sigma_X1 = 1 })
    :with("all", changes)
  return vela.model {
    vela.likelihood.hubble_flow { data = paper.flow:head(60), H0 = paper.H0, population = population, plain = true },
    vela.likelihood.calibrators { data = paper.calibrators:head(8), hosts = vela.data.cepheid_hosts(),
      population = population, selection = { c = paper.colour_cut }, plain = true },
  }
end

local model = show("model", model_of { sigma_M_B = uniform(0, 0.3) })
show("term", model.terms[2])
local mode = show("mode", model:optimize())
local fit = show("fit", model:sample { ess = 200, checkpoint = "fit" })
show("draws", fit:draws()):save "draws.csv"
show("supernovae", fit:supernovae()):save "supernovae.ecsv"
show("loo", fit:loo())
show("evidence", fit:evidence())
show("sensitivity", fit:prior_sensitivity())
show("comparison", vela.compare { free = fit, fixed = model_of { sigma_M_B = 0.1 }:sample { ess = 200 } })
show("predictive", fit:posterior_predictive()):plot():save "predictive.svg"
fit:save "fit"
show("loaded", vela.load "fit")
show("tabulation", vela.tabulate { { "fit", fit } }):save "table.tex"
show("corner", fit:corner():script())
show("trace", fit:trace():script())
show("forest", vela.plot.forest("H0", { { "fit", fit } }):script())

local ladder = vela.data.pantheon_plus():ladder()
local best = show("ladder", vela.ladder.fit(ladder))
show("control", vela.ladder.control_test(ladder, { where = function(row) return row.c > 0 end, draws = 50 }))
local ladder_model = vela.model { vela.likelihood.ladder { data = ladder, M_B = M_B, H0 = paper.H0 } }
local ladder_mode = show("ladder_mode", ladder_model:optimize())

local moduli = {}
for i, first in ipairs(fit:_columns(fit.model, { 1 })) do
  local name, value = fit.model.parameters[i].name, first[1]
  if name:match "^mu%." then moduli[#moduli + 1] = ("%.17g"):format(value) end
end
local secrets <close> = assert(io.open(arg[1], "w"))
secrets:write(("return { offset = %.17g, moduli = { %s }, H0 = { %.17g, %.17g, %.17g }, sigma_M_B = %.17g }"):format(
  require("vela.cosmology.blinding").offset(), table.concat(moduli, ", "), mode.values.H0, best.H0,
    ladder_mode.values.H0,
  mode.values["all.sigma_M_B"]))
