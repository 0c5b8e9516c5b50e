-- A failure may not look like success.
local support = require "support"

local MODEL = [[
  local x, y = vela.parameter("H0", vela.prior.normal(0, 1)), vela.parameter("y", vela.prior.normal(0, 1))
  local model = vela.model { vela.likelihood.normal { value = x + y, mean = 0, sigma = 1 } }
  local function short() return model:sample { max_draws = 50 } end
]]

local function run(code) return support.run { "--quiet", "-e", MODEL .. code } end

describe("a fit that has not converged", function()
  for _, code in ipairs { "print(short())", "print(short():derive('z', function() return 1 end):means())",
    "short():extend { max_draws = 60 }", "vela.batch(1, short)", "vela.batch(1, function() short() end)",
    "vela.load(model:sample { max_draws = 50, may_fail = true }:save 'fit')", "vela.tabulate { { 'a', short() } }" } do
    it("ends the script with status 1, and says why: " .. code, function()
      local result = run(code)
      assert.equal(1, result.status)
      assert.matches("a fit did not converge.*Not converged after", result.err)
    end)
  end

  for _, code in ipairs { "assert(not short().converged)", "assert(short().problems[1])", "short():extend {}",
    "model:sample { max_draws = 50, may_fail = true }:extend { max_draws = 60 }",
    "assert(not vela.batch(1, short)[1].converged)" } do
    it("leaves the status 0 once the script has looked, or has mended it: " .. code, function()
      local result = run(code)
      assert.same({ 0, "" }, { result.status, result.err })
    end)
  end

  it("marks its draws wherever they go, until it has converged", function()
    local result = run [[
      local fit = short()
      print(fit:draws():head(1), io.open(fit:draws():save "draws.csv"):read "a":match "NOT CONVERGED",
        vela.plot { vela.plot.contours { data = fit:draws(), x = "H0", y = "y" } }:script():match "NOT CONVERGED",
        pcall(vela.tension, fit))
      print(#fit:extend {}.marks + #fit:draws().marks)]]
    assert.matches("^%[NOT CONVERGED%].*\tNOT CONVERGED\tNOT CONVERGED\tfalse\t.*NOT CONVERGED.*\n0\n$", result.out)
  end)
end)

describe("successive mocks", function()
  it("differ, and are the same for one --seed", function()
    local code = [[
      local data = vela.table { y = { 0 } }
      local model = vela.model { vela.likelihood.normal { data = data, value = vela.column "y", mean = 0, sigma = 1 } }
      for _ = 1, 3 do print(model:simulate {}[1]:row(1).y) end]]
    local out = support.run({ "-e", code }).out
    local first, second, third = out:match "(%S+)\n(%S+)\n(%S+)"
    assert.is_true(first ~= second and second ~= third and first ~= third)
    assert.equal(out, support.run({ "-e", code }).out)
    assert.not_matches(second, support.run({ "--seed", "2", "-e", code }).out, 1, true)
  end)
end)
