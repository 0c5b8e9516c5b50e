local lfs = require "lfs"
local list = require "vela.base.list"
local support = require "support"
local vela = require "vela"

local function run(name, ...)
  local arguments = { "--quiet", ... }
  arguments[#arguments + 1] = ("%s/examples/%s"):format(support.root, name)
  local result = support.run(arguments)
  assert.equal(0, result.status, result.err)
  return result
end

local function number_after(label, text) return tonumber(text:match(label .. "%s+([-+]?[%d.]+)")) end

local function scripts_in(folder)
  local found = {}
  for name in lfs.dir(support.root .. "/examples/" .. folder) do
    found[#found + 1] = name:find "%.lua$" and folder .. name or nil
  end
  return found
end

local SCRIPTS = list.flatten(list.map({ "", "populations/", "ladder/", "checks/", "surveys/", "dark_energy/",
  "own_models/" },
  scripts_in))
-- These need real data and minutes, or are run by the specs of their own topic.
local NOT_HERE = list.positions { "surveys/union3.lua", "surveys/union3_dust.lua", "surveys/simulated_survey.lua",
  "surveys/host_methods.lua", "dark_energy/dust.lua", "dark_energy/w0wa.lua", "dark_energy/diagrams.lua",
  "dark_energy/inverse_ladder.lua", "checks/selection_bias.lua" }

describe("each example", function()
  it("is short, and in the index", function()
    local index = support.read(support.root .. "/examples/README.md")
    for _, name in ipairs(SCRIPTS) do
      assert.is_true(select(2, support.read(support.root .. "/examples/" .. name):gsub("\n", "")) <= 45, name)
      assert.truthy(index:find(("| `%s` |"):format(name:match "[^/]*$"), 1, true), name)
    end
    assert.equal(#SCRIPTS, select(2, index:gsub("\n| `[%w_]+%.lua`", "")))
  end)

  it("of the first paper needs nothing but vela", function()
    for _, name in ipairs(scripts_in "") do
      assert.is_nil(support.read(support.root .. "/examples/" .. name):gsub('require "vela"', ""):find "require", name)
    end
  end)
end)

describe("on the stand-in", function()
  for _, name in ipairs(list.filter(SCRIPTS, function(each) return not NOT_HERE[each] end)) do
    it(name .. " runs, and says SIMULATED", function() assert.matches("SIMULATED", run(name, "--simulated").out) end)
  end

  it("ignoring a magnitude limit biases H0, and modelling it does not", function()
    local out = run("checks/selection_bias.lua", "--simulated").out
    local function score(way)
      local bias, uncertainty = out:match(way .. "%s+(%S+) ± (%S+)")
      return bias / uncertainty
    end
    assert.is_true(score "ignored" > 10)
    support.near(0, score "modelled", 3)
  end)
end)

describe("on the real catalogue", function()
  support.with_data("model A gives H0 and a corner plot", function()
    local result = run "model_a.lua"
    support.near(71.54, number_after("\nH0", result.out), 0.2)
    assert.matches("Converged", result.out)
    assert.equal("\137PNG", support.read(result.folder .. "/model_a_corner.png"):sub(1, 4))
  end)

  support.with_data("model B gives the H0 of the model that the checks share", function()
    local paper = require "lib.two_population"
    -- Each mean is good to 0.04. False alarms: 1e-4.
    support.near(paper.model { cal = paper.B() }:sample().H0.mean, number_after("\nH0", run "model_b.lua".out), 0.2)
  end)

  support.with_data("the paper's five outliers are the five least likely", function()
    assert.matches("^" .. ("true,"):rep(5) .. "false",
      run("populations/outliers.lua").out:gsub("[^\n]* (%a+)\n", "%1,"):match "true.*")
  end)

  support.with_data("the stretch mixture is the one that SciPy finds", function()
    local out = run("populations/stretch_mixture.lua").out
    support.near(0.12, number_after("mean", out), 0.005)
    support.near(0.60, number_after("dispersion", out), 0.005)
    support.near(0.0247, number_after("paper's peak", out), 0.001)
  end)
end)

describe("the examples' statistics", function()
  local statistics = require "lib.statistics"

  it("give SciPy's exact Kolmogorov-Smirnov p-values", function()
    for _, case in ipairs { { 42, 0.2, 0.0599731233 }, { 10, 0.41, 0.0493207578 } } do
      local size, gap, expected = table.unpack(case)
      local values = {}
      for i = 1, size do values[i] = math.max(gap, (i - 0.5) / size) end
      support.near(expected, statistics.kolmogorov_smirnov(vela.table { x = values }:column "x", math.abs), 1e-8)
    end
  end)

  it("give the squared distance of a cloud of pairs from zero", function()
    local pairs_of = vela.table { x = { 1, 2, 3, 6 }, y = { 2, 0, 4, 2 } }
    support.near(26 / 9, statistics.distance(pairs_of:column "x", pairs_of:column "y"), 1e-12)
  end)
end)
