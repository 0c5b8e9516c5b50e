-- Prints lua/vela/cosmology/recombination_fit.lua: the least-squares cubics through the odd rows of CAMB's table, which
-- the specs try on the even rows, and those through its redshifts over a wide range of the density of matter.
local compile = require "vela.model.compile"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local recombination = require "vela.cosmology.recombination"
local settings = require "vela.base.settings"
local vela = require "vela"

local function print_cubic(label, camb, name)
  local terms = {}
  for i, row in camb:rows() do terms[i] = compile.evaluate(recombination.terms(row.omega_b, row.omega_bc)) end
  local columns = list.map(terms[1], function(_, k)
    return vela.table { term = list.map(terms, function(own) return own[k] end) }:column "term"
  end)
  local function moments(values) return list.map(columns, function(other) return (values * other):sum() end) end
  local fitted = linalg.solve(vela.matrix(list.map(columns, moments)), moments(camb:column(name):map(math.log)))
  local texts = list.map(fitted, function(value) return ("%.7f"):format(value) end)
  print(("  %s = { %s,\n    %s },"):format(label, table.concat(texts, ", ", 1, 5), table.concat(texts, ", ", 6)))
end

local camb = vela.data.read(settings.root .. "/tests/cosmology/camb.txt")
local odd = camb:take(list.filter(list.numbers(#camb), function(row) return row % 2 == 1 end))
local wide = vela.data.read(settings.root .. "/tests/cosmology/camb_epochs.txt")

print "-- Written by `make constants`: the coefficients of each logarithm, for the terms of recombination.lua."
print "return {"
for _, name in ipairs { "z_star", "r_star", "r_d" } do print_cubic(name, odd, name) end
for _, name in ipairs { "z_star", "z_drag" } do print_cubic("wide_" .. name, wide, name) end
print "}"
