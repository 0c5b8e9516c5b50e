local examples = require "support.examples"
local lfs = require "lfs"
local list = require "vela.base.list"
local support = require "support"
local values = require "examples.values"
local vela = require "vela"

local function scripts_in(folder)
  local found = {}
  for name in lfs.dir(support.root .. "/examples/" .. folder) do
    found[#found + 1] = name:find "%.lua$" and folder .. name or nil
  end
  return found
end

local SCRIPTS = list.flatten(list.map({ "", "populations/", "ladder/", "checks/", "surveys/", "dark_energy/",
  "light_curves/", "own_models/" }, scripts_in))

-- What else some examples must show, given the run.
local ALSO = {
  ["model_a.lua"] = function(result)
    assert.matches("Converged", result.out)
    assert.equal("\137PNG", support.read(result.folder .. "/model_a_corner.png"):sub(1, 4))
  end,
  ["appendix_b.lua"] = function(result) -- r's whole prior, as the evidence of four intervals of r gives it
    support.near(0.51, support.number_after("r from 0 to 1\nr +", result.out), 0.05)
    support.near(25, support.number_after("Of that posterior, ", result.out), 7)
  end,
  ["checks/selection_bias.lua"] = function(result)
    local bias, uncertainty = result.out:match "ignored%s+(%S+) ± (%S+)"
    assert.is_true(bias / uncertainty > 10)
  end,
  ["own_models/cepheids.lua"] = function(result) -- one model agrees with two steps
    local joint, joint_sd, stepwise, stepwise_sd = result.out:match "\nH0 +(%S+) ± (%S+) +(%S+) ± (%S+)"
    support.near(tonumber(stepwise), tonumber(joint), 0.15 * stepwise_sd)
    support.near(1, joint_sd / stepwise_sd, 0.1)
  end,
  ["surveys/simulated_survey.lua"] = function(result) -- the dust too, and the errors then need no scale
    local mended = result.out:match "constant taken out.*"
    for name, truth in pairs { Omega_m = 0.3, alpha = 0.145, beta = 2.02, ["light.mean_R_B"] = 3.88,
      ["massive.mean_R_B"] = 2.92, ["error_scale.150"] = 1, ["error_scale.1"] = 1, ["error_scale.10"] = 1 } do
      local mean, sd = mended:match("\n" .. name .. " +(%S+) +(%S+)")
      support.near(truth, tonumber(mean), 2.5 * sd, name)
    end
  end,
  ["populations/outliers.lua"] = function(result) -- the paper's five are the five least likely
    assert.matches("^" .. ("true,"):rep(5) .. "false", result.out:gsub("[^\n]* (%a+)\n", "%1,"):match "true.*")
  end,
  ["populations/stretch_mixture.lua"] = function(result) -- as SciPy finds it
    support.near(0.12, support.number_after("\nmean +", result.out), 0.005)
    support.near(0.60, support.number_after("\ndispersion +", result.out), 0.005)
  end,
  ["surveys/ztf_hosts.lua"] = function(result) -- 0.2 is over four times the Monte Carlo error of each difference
    assert.matches("Converged", result.out)
    for name, figures in pairs(require "sn.data.ztf_posterior") do
      support.near(figures[1], support.number_after("\n" .. name .. " +", result.out), 0.2 * figures[2], name)
    end
  end,
}

-- False alarms: under 1e-4 in all.
describe("each example", function()
  for _, name in ipairs(SCRIPTS) do
    local value = assert(values[name], name .. " has no value to meet in tests/examples/values.lua")
    local tier = value.is_long and " #long" or name == "model_a.lua" and "" or " #slow"
    local test = value.simulated and it or support.with_data
    local before, expected, tolerance, source = table.unpack(value)
    test(("meets its value: %s, by %s%s"):format(name, source, tier), function()
      local result, found
      local is_met = support.mostly(function(seed)
        result = examples.run(name, list.merged(value, { seed = seed }))
        found = support.number_after(before, result.out)
        return math.abs(found - expected) <= tolerance
      end)
      assert(is_met, ("expected %g within %g, got %g"):format(expected, tolerance, found))
      if value.simulated then assert.matches("SIMULATED", result.out) end
      if ALSO[name] then ALSO[name](result) end
    end)
  end
  it("is short, and in the index", function()
    local index = support.read(support.root .. "/examples/README.md")
    for _, name in ipairs(SCRIPTS) do
      assert.is_true(select(2, support.read(support.root .. "/examples/" .. name):gsub("\n", "")) <= 45, name)
      assert.truthy(index:find(("| `%s` |"):format(name:match "[^/]*$"), 1, true), name)
    end
    assert.equal(#SCRIPTS, select(2, index:gsub("\n| `[%w_]+%.lua`", "")))
  end)

  it("of the first paper needs nothing but vela", function()
    for _, name in ipairs(list.filter(scripts_in "", function(script) return script ~= "as_published.lua" end)) do
      assert.is_nil(support.read(support.root .. "/examples/" .. name):gsub('require "vela"', ""):find "require", name)
    end
  end)
end)

describe("the examples' statistics", function()
  local statistics = require "lib.statistics"

  it("give SciPy's exact Kolmogorov-Smirnov p-values", function()
    for _, case in ipairs { { 42, 0.2, 0.0599731233 }, { 10, 0.41, 0.0493207578 } } do
      local size, gap, expected = table.unpack(case)
      local sorted = {}
      for i = 1, size do sorted[i] = math.max(gap, (i - 0.5) / size) end
      support.near(expected, statistics.kolmogorov_smirnov(vela.table { x = sorted }:column "x", math.abs), 1e-8)
    end
  end)

  it("give the squared distance of a cloud of pairs from zero", function()
    local pairs_of = vela.table { x = { 1, 2, 3, 6 }, y = { 2, 0, 4, 2 } }
    support.near(26 / 9, statistics.distance(pairs_of:column "x", pairs_of:column "y"), 1e-12)
  end)
end)
