local column = require "vela.core.column"
local random = require "vela.core.random"
local Calibration = require "vela.checking.calibration"
local support = require "support"

-- Batches fork, so these run in a process of their own. `line(sigma)` is a line with N(0, 1) priors.
local function run(script, status)
  local result = support.run { "--quiet", "-e", [[
    local vela = require "vela"
    local a, b = vela.parameter("a", vela.prior.normal(0, 1)), vela.parameter("b", vela.prior.normal(0, 1))
    local data = vela.table { x = { -1, -1, 1, 1 }, y = { 0, 0, 0, 0 } }
    local function line(sigma, shift)
      return vela.model { vela.likelihood.normal { data = data, value = vela.column "y", sigma = sigma,
        mean = a + b * vela.column "x" + (shift or 0) } }
    end
    local quick = { ess = 400, chains = 2 }
  ]] .. script }
  assert.equal(status or 0, result.status, result.err)
  return result.out, result.folder
end

-- False alarms: 8e-4 for the calibration that must pass, by its design, and 3e-4 for the rest.
describe("model:calibrate", function()
  it("passes a right analysis, and plots its ranks #slow", function()
    assert.is_true(support.mostly(function(trial)
      local out, folder = run(([[
        local result = line(1):calibrate { mocks = 100, focus = "a", sample = quick, seed = %d }
        print(result, result.passed, #result.ranks)
        result:plot():save "ranks.svg"]]):format(support.seed(trial)))
      assert.matches("Rank of the truth", support.read(folder .. "/ranks.svg"))
      return out:find "^%[SIMULATED%]\nCalibration on 100 mocks: PASSED.*\nln L .*true\t100" ~= nil
    end))
  end)

  it("fails errors that are too small, and a bias #slow", function()
    local out = run([[print(line(1):calibrate { mocks = 60, focus = "a", sample = quick, analysis = line(0.5) })]], 1)
    assert.matches("FAILED.*ranks of a, b are not uniform.*95 %% interval of a holds", out)
    out = run([[print(line(1):calibrate { mocks = 60, sample = quick, analysis = line(1, 0.5) })]], 1)
    assert.matches("FAILED.*ranks of a are not uniform", out)
  end)

  it("fails when a mock cannot be fitted, however the others fare", function()
    local out = run [[
      local model = line(1)
      local kind = model.terms[1]._kind
      local draw = kind.mock
      kind.mock = function(state, mock)
        return mock.evaluate(a)(1) < 0.3 and draw(state, mock) or error "no such sample"
      end
      local result = model:calibrate { mocks = 20, sample = quick }
      print(result, result.passed)]]
    assert.matches("FAILED.*mocks could not be fitted", out)
  end)

  it("refuses before it starts what it cannot do", function()
    local out = run [[
      local outside = vela.model { line(1).terms[1], vela.likelihood.normal { value = a, mean = 0, sigma = 1 } }
      print(select(2, pcall(outside.calibrate, outside)))
      print(select(2, pcall(outside.calibrate, line(1), { sample = { es = 100 } })))
      print(select(2, pcall(outside.calibrate, line(1), { focus = "c" })))]]
    assert.matches('has no table.*did you mean "ess".*unknown quantity "c"', out)
  end)
end)

describe("model:recover #slow", function()
  it("finds the exact bias and scatter that a prior gives", function()
    local out = run [[
      local row = line(1):recover({ a = 2, b = 0 }, { mocks = 400, sample = quick }).table:row(1)
      print(row.bias, row.bias_error, row.scatter, row.sd)]]
    local bias, bias_error, scatter, sd = out:match "(%S+)\t(%S+)\t(%S+)\t(%S+)"
    support.near(-2 / 5, tonumber(bias), 0.12)
    support.near(0.02, tonumber(bias_error), 0.0045)
    support.near(0.4, tonumber(scatter), 0.09)
    support.near(math.sqrt(1 / 5), tonumber(sd), 0.01)
  end)

  it("draws the host moduli anew even where values are given for them, so that their errors count", function()
    local out = run [[
      package.path = require("vela.base.settings").root .. "/tests/?.lua;" .. package.path
      local model = require("support.closed_forms").calibrators()
      local result = model:recover({ ["p.M_B"] = -19.3, ["mu.D"] = 32 }, { mocks = 240, sample = quick })
      local row = result.table:row(1)
      print(#result.table, row.bias / row.scatter, row.scatter / row.sd)]]
    local rows, bias, ratio = out:match "(%S+)\t(%S+)\t(%S+)"
    assert.equal("1", rows)
    support.near(0, tonumber(bias), 0.38)
    support.near(0.96, tonumber(ratio), 0.22)
  end)
end)

describe("the tests of a calibration", function()
  it("give uniform ranks a uniform p", function()
    local stream, chances = random.new(support.seed(5)), {}
    for i = 1, 2000 do
      local ranks = {}
      for j = 1, 100 do ranks[j] = stream:uniform() end
      chances[i] = Calibration._chance_of_ranks(column.new(ranks))
    end
    support.near(0.05, column.new(chances):quantile(0.05), 0.02)
    support.near(0.5, column.new(chances):median(), 0.05)
  end)

  it("give the binomial chance of a coverage", function()
    support.near(2 * (1 + 10 + 45) / 1024, Calibration._chance_of_coverage(0.2, 10, 0.5), 1e-12)
    support.near(2 * 0.95 ^ 200, Calibration._chance_of_coverage(1, 200, 0.95), 1e-12)
  end)
end)
