-- Each script sends Ctrl-C to itself, in a run that would otherwise take hours.
local support = require "support"

local PRELUDE = [[
  local vela, settings = require "vela", require "vela.base.settings"
  local x, calls, press_at = vela.parameter("x", vela.prior.normal(0, 1)), 0, nil
  local function press() io.popen("kill -INT $PPID"):close() end
  local smooth = vela.model { vela.likelihood.normal { value = x, mean = 0, sigma = 1 } }
  local plain = vela.model { vela.likelihood.custom { parameters = { x }, log_likelihood = function(v)
    calls = calls + 1
    if calls == press_at then press() end
    return -v.x ^ 2
  end } }
  local function press_soon() -- once warm-up is over
    local Progress = require "vela.base.progress"
    local show = Progress.show
    function Progress.show(_, phase)
      if phase ~= "sampling" then return end
      Progress.show = show
      press()
    end
  end
]]

local function run(script) return support.run { support.file(PRELUDE .. script) } end

describe("Ctrl-C", function()
  it("ends a script in the sampler and in the optimiser", function()
    for _, script in ipairs { "press_soon(); smooth:sample { ess = 1e8 }", "press_at = 9000; plain:sample()",
      "press_at = 3; plain:optimize()" } do
      local result = run(script .. "; print 'went on'")
      assert.equal(130, result.status, result.err)
      assert.equal("", result.out)
    end
  end)

  it("gives the draws so far at the prompt, marked as unconverged", function()
    local result = run [[
      settings.interactive = true
      press_soon()
      local fit = smooth:sample { ess = 1e8 }
      print(fit)
      assert(not fit.converged and fit:extend { ess = 100 }.converged)
    ]]
    assert.equal(0, result.status, result.err)
    assert.matches("WARNING: Not converged: interrupted", result.out)
  end)

  it("changes no draw, whether in the search for the mode, in warm-up or after it", function()
    local result = run [[
      settings.interactive = true
      local expected = plain:sample():draws():digest()
      for _, call in ipairs { 3, 2000, 12000 } do
        calls, press_at = 0, call
        local fit = plain:sample()
        print(calls, #fit:draws() > 0, fit.converged, tostring(fit):match "interrupted %a+")
        assert(fit:extend {}:draws():digest() == expected)
      end
    ]]
    assert.equal(0, result.status, result.err)
    assert.equal("3\tfalse\tfalse\tinterrupted before\n2000\tfalse\tfalse\tinterrupted before\n"
      .. "12000\ttrue\tfalse\tinterrupted after\n", result.out)
  end)
end)

describe("a fit at a terminal", function()
  it("shows its progress, and gives its draws to Ctrl-C", function()
    local prompt <close> = require("support.terminal").start {}
    prompt:prompt()
    prompt:enter 'model = vela.model { parameters = { vela.parameter("x", vela.prior.normal(0, 1)) } }'
    prompt:send "fit = model:sample { ess = 1e8 }\r":expect "] "
    prompt:expect "draws a chain"
    assert.matches("interrupted after %d+ draws", prompt:send "\3":prompt())
    assert.equal("false\ttrue\n", prompt:enter "fit.converged, #fit:draws() > 0")
    assert.matches("Converged: ", prompt:enter "fit:extend { ess = 100 }")
  end)

  it("shows its search and its warm-up too", function()
    local result = run [[
      local stages = {}
      require("vela.base.progress").show = function(_, stage)
        if stage ~= stages[#stages] then stages[#stages + 1] = stage end
      end
      require "vela.core.sampler"
      local methods = debug.getregistry()["vela.sampler"].__index
      local advance = methods.advance
      function methods.advance(sampler, steps, _, threads) return advance(sampler, steps, 0, threads) end
      smooth:sample()
      print(table.concat(stages, ", "))
    ]]
    assert.equal("search, warm-up, sampling\n", result.out, result.err)
  end)
end)
