-- A magnitude limit biases H0 unless the likelihood knows of it. Mocks of model A, with H0 = 70 and
-- a soft limit on the flow, are fitted both ways. Usage: vela selection_bias.lua [mocks]
local vela = require "vela"
local paper = require "lib.two_population"

local limit = { magnitude = { cut = 19.3, sigma = 0.25 } } -- half are lost by z = 0.11
local cal, hosts = paper.young:with("cal"), vela.data.cepheid_hosts()
local function model(selection)
  return vela.model {
    vela.likelihood.hubble_flow { data = paper.flow, H0 = paper.H0, mixture = paper.two.mixture, selection = selection },
    vela.likelihood.calibrators { data = paper.calibrators, hosts = hosts, population = cal,
      selection = { c = paper.colour_cut } },
  }
end
local ignoring, modelling = model(nil), model(limit)

local truth = { H0 = 70 }
for name, value in pairs(paper.table_1) do truth[name] = value end

local errors = { ignored = {}, modelled = {} }
for i = 1, tonumber(arg[1] or 40) do
  local mock = modelling:simulate(truth, { seed = i })
  errors.ignored[i] = ignoring:with_data(mock):optimize().values.H0 - truth.H0
  errors.modelled[i] = modelling:with_data(mock):optimize().values.H0 - truth.H0
end

print(("[SIMULATED]\nThe mean error in the most likely H0 over %d mocks, in km/s/Mpc"):format(#errors.ignored))
for _, way in ipairs { "ignored", "modelled" } do
  local values = vela.table(errors):column(way)
  print(("limit %-9s %+.2f ± %.2f"):format(way, values:mean(), values:sd() / math.sqrt(#values)))
end
