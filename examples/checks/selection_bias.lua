-- A magnitude limit biases H0 unless the likelihood knows of it. Mocks of the flow at H0 = 70, with a soft limit,
-- are fitted both ways. The populations are known, as if from perfect calibrators, so only the limit can mislead.
local vela = require "vela"
local paper = require "lib.two_population"

local MOCKS, TRUE_H0 = 40, 70

local function known(name)
  local slots = { alpha = paper.table_1.alpha, beta = paper.table_1.beta }
  for parameter, value in pairs(paper.table_1) do
    local owner, slot = parameter:match "(.*)%.(.*)"
    if owner == name then slots[slot] = value end
  end
  return vela.population(name, slots)
end

local function model(selection)
  return vela.model { vela.likelihood.hubble_flow { data = paper.flow, H0 = paper.H0, selection = selection,
    plain = true, mixture = { { paper.table_1.f_old, known "old" }, { 1 - paper.table_1.f_old, known "young" } } } }
end
local ignoring = model(nil)
local modelling = model { magnitude = { cut = 18.5, sigma = 0.25 } } -- half are lost by z = 0.08

local errors = { ignored = {}, modelled = {} }
for i = 1, MOCKS do
  local mock = modelling:simulate({ H0 = TRUE_H0 }, { seed = i })
  errors.ignored[i] = ignoring:with_data(mock):optimize().values.H0 - TRUE_H0
  errors.modelled[i] = modelling:with_data(mock):optimize().values.H0 - TRUE_H0
end

print(("[SIMULATED]\nThe mean error in H0 over %d mocks, in km/s/Mpc"):format(MOCKS))
for _, way in ipairs { "ignored", "modelled" } do
  local values = vela.table(errors):column(way)
  print(("limit %-9s %+.3f ± %.3f"):format(way, values:mean(), values:sd() / math.sqrt(MOCKS)))
end
