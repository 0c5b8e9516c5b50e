-- What vectors cost: a gradient against the numbers of rows and of members, and memory over mocks with new hosts.
local root = require("vela.base.settings").root
package.path = ("%s/tests/?.lua;%s"):format(root, package.path)

local list = require "vela.base.list"
local terminal = require "vela.host.terminal"
local timing = require "support.timing"
local vela = require "vela"

local column, parameter, prior = vela.column, vela.parameter, vela.prior
local stream = require("vela.core.random").new(1)

local function groups(rows, members)
  return vela.table { group = list.map(list.numbers(rows), function() return stream:integer(members) end),
    y = list.map(list.numbers(rows), function() return stream:normal() end) }
end

local function report(what, data, mean)
  local model = vela.model { vela.likelihood.normal { data = data, value = column "y", mean = mean,
    sigma = parameter("sigma", prior.uniform(0, 5)) } }
  local seconds = timing.gradient(model, model.space:values(model.space:start()))
  print(("%-52s %8.1f µs a gradient"):format(what, 1e6 * seconds))
end

for _, size in ipairs { { 600, 60 }, { 6000, 600 }, { 60000, 6000 } } do
  local rows, members = table.unpack(size)
  local data, shape = groups(rows, members), (", %d members on %d rows"):format(members, rows)
  local spread = parameter("spread", prior.cauchy(0, 1, 0))
  report(":by" .. shape, data, parameter("v", prior.normal(0, 1), { size = members }):by "group")
  report(":by, hierarchical" .. shape, data, parameter("v", prior.normal(0, spread), { size = members }):by "group")
  report("vela.by" .. shape, data,
    vela.by("group", list.map(list.numbers(members), function(i) return parameter("v" .. i, prior.normal(0, 1)) end)))
end

for _, share in ipairs { 1, 0.06 } do
  local matrix = vela.matrix(list.map(list.numbers(2000), function()
    return list.map(list.numbers(500), function() return stream:uniform() < share and stream:normal() or 0 end)
  end))
  report(("matrix * v, 2000 × 500, %g %% not zero"):format(100 * share), groups(2000, 1),
    matrix * parameter("v", prior.normal(0, 1), { size = 500 }))
end

local paper = require "lib.two_population"
local model = paper.model { cal = paper.A() }
local values = timing.typical(model, paper)
for mock = 1, 200 do
  model:with_data(model:simulate(values, { seed = mock, size = { 50, 160 } }))
  if mock % 50 == 0 then
    collectgarbage()
    collectgarbage()
    print(("after %3d mocks with 160 new hosts: %.1f MB held, %.0f MB at most"):format(mock,
      collectgarbage "count" / 1024, terminal.peak_memory() / 2 ^ 20))
  end
end
