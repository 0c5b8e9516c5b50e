-- Prints lua/vela/cosmology/recombination_fit.lua: the least-squares polynomials through CAMB's redshifts, and the
-- first edition's through the odd rows of its other table.
local compile = require "vela.model.compile"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local recombination = require "vela.cosmology.recombination"
local settings = require "vela.base.settings"
local vela = require "vela"

local function print_fit(label, camb, name, terms_of)
  local terms = {}
  for i, row in camb:rows() do terms[i] = compile.evaluate(terms_of(row.omega_b, row.omega_bc)) end
  local columns = list.map(terms[1], function(_, k)
    return vela.table { term = list.map(terms, function(own) return own[k] end) }:column "term"
  end)
  local function moments(values) return list.map(columns, function(other) return (values * other):sum() end) end
  local fitted = linalg.solve(vela.matrix(list.map(columns, moments)), moments(camb:column(name):map(math.log)))
  local texts = list.map(fitted, function(value) return ("%.7f"):format(value) end)
  print(("  %s = { %s,\n    %s },"):format(label, table.concat(texts, ", ", 1, 6), table.concat(texts, ", ", 7)))
end

local camb = vela.data.read(settings.root .. "/tests/cosmology/camb.txt")
local odd = camb:take(list.filter(list.numbers(#camb), function(row) return row % 2 == 1 end))
local wide = vela.data.read(settings.root .. "/tests/cosmology/camb_epochs.txt")

print "-- Written by `make constants`: the coefficients of each logarithm, for the terms of recombination.lua."
print "return {"
for _, name in ipairs { "z_star", "z_drag" } do print_fit(name, wide, name, recombination.epoch_terms) end
for _, name in ipairs { "z_star", "r_star", "r_d" } do print_fit("first_" .. name, odd, name, recombination.terms) end
print "}"
