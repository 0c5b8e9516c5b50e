local support = require "support"
local background = require "support.background"

-- While the file "pauses" holds a number, the sampler pauses after every step, so that its chains are uneven, and vela
-- is killed just after it has kept them at that pause. The first pauses are in the search.
local KILLER = [[
  local pauses = tonumber(require("vela.base.disk").read "pauses" or "")
  local Checkpoint = require "vela.store.checkpoint"
  require "vela.core.sampler"
  local methods = debug.getregistry()["vela.sampler"].__index
  local advance, offer = methods.advance, Checkpoint.offer
  function methods.advance(sampler, steps, seconds, threads)
    return advance(sampler, steps, pauses and 0 or seconds, threads)
  end
  function Checkpoint:offer(get_state)
    if not pauses then return offer(self, get_state) end
    pauses = pauses - 1
    if pauses > 0 then return end
    self.due = 0
    offer(self, get_state)
    io.popen("kill -KILL $PPID"):close()
  end
]]

local SCRIPT = [[
  local given = load("return {" .. (arg[1] or "") .. "}")()
  local values = {}
  for i = 1, given.rows or 3 do values[i] = math.sin(i) + (i == 2 and given.nudge or 0) end
  local mean = vela.parameter("mean", vela.prior.uniform(-5, given.upper or 5))
  local sigma, centre = vela.parameter("sigma", vela.prior.uniform(0.1, 5)), given.centre or 0
  local term = given.custom and vela.likelihood.custom { parameters = { mean, sigma },
    log_likelihood = function(v) return -((v.mean - centre) / v.sigma) ^ 2 / 2 - math.log(v.sigma) end }
    or vela.likelihood.student_t { data = vela.table { y = values }, value = vela.column "y", mean = mean,
      sigma = sigma, nu = given.nu or 4 }
  local fit = vela.model { term }:sample { checkpoint = given.checkpoint, ess = given.ess or 200, seed = given.seed }
  if given.save then fit:save(given.checkpoint) end
  print(#fit:draws(), fit:draws():digest())]]

describe("a checkpoint", function()
  local folder
  before_each(function()
    folder = support.folder()
    support.write(folder .. "/fit.lua", SCRIPT)
  end)

  local function run(given, ...)
    local arguments = { ... }
    table.move({ "fit.lua", given }, 1, 2, #arguments + 1, arguments)
    return support.run(arguments, { cwd = folder })
  end

  local function state()
    local path = folder .. "/kept/checkpoint.vela"
    return background.exists(path) and support.read(path)
  end

  for method, given in pairs { NUTS = "rows = 1000, ess = 3000", ["an ensemble"] = "custom = true, ess = 1500" } do
    it("resumes " .. method .. " to the very same draws after kills, at any thread count", function()
      support.write(folder .. "/fit.lua", KILLER .. SCRIPT)
      local unbroken = run(given)
      assert.equal(0, unbroken.status, unbroken.err)
      local kept = given .. ", checkpoint = 'kept'"
      for attempt, pauses in ipairs { 1, 7, 40, 90, 130, 170 } do
        local before = state()
        support.write(folder .. "/pauses", pauses)
        local result = run(kept, "--threads", 1 + attempt % 3)
        assert.equal(137, result.status, result.err)
        assert.is_not.equal(before, state())
      end
      os.remove(folder .. "/pauses")
      assert.equal(unbroken.out, run(kept).out)
      assert.equal(2, #require("vela.core.files").list(folder .. "/kept"))
    end)
  end

  it("gives a finished run again, and goes on to a higher target", function()
    local first = run "checkpoint = 'kept'"
    assert.equal(first.out, run "checkpoint = 'kept'".out)
    local longer = run "checkpoint = 'kept', ess = 1500"
    assert.equal(run "ess = 1500".out, longer.out)
    assert.is_not.equal(first.out, longer.out)
    assert.equal(longer.out, run "checkpoint = 'kept'".out)
  end)

  local function refused(given, change)
    local before = background.snapshot(folder)
    local result = run(given .. ", checkpoint = 'kept'")
    assert.equal(1, result.status)
    assert.matches(change, result.err, 1, true)
    assert.same(before, background.snapshot(folder))
  end

  it("says what changed, and touches nothing", function()
    run "checkpoint = 'kept'"
    refused("nudge = 1e-9", "the data of student_t changed")
    refused("upper = 6", "the prior of mean was uniform(-5, 5) and is now uniform(-5, 6)")
    refused("nu = 5", "the model changed")
    refused("seed = 2", "the option seed was 1 and is now 2")
    support.write(folder .. "/kept/checkpoint.vela", state():sub(1, -2))
    refused("nu = 4", "checkpoint.vela is damaged")
  end)

  it("notices a change in a likelihood written in Lua", function()
    run "custom = true, checkpoint = 'kept'"
    refused("custom = true, centre = 0.5", "the model changed")
  end)

  it("refuses another build or instruction set", function()
    run "checkpoint = 'kept'"
    local function pretending(code) return run("checkpoint = 'kept'", "-e", code).err end
    assert.matches("instruction set was %w+ and is now other",
      pretending 'require("vela.core.cpu").instruction_set = function() return "other" end')
    assert.matches("the build of vela changed",
      pretending 'require("vela.store.provenance").build = function() return ("0"):rep(64) end')
  end)

  it("refuses a second writer, and a folder of the user's", function()
    local running = background.start(folder, { "fit.lua", "checkpoint = 'kept', ess = 1e7, rows = 3000" })
    background.await(state, "the first checkpoint")
    local second = run "checkpoint = 'kept', ess = 1e7, rows = 3000"
    running.signal "KILL"
    running.finish()
    assert.matches("kept is in use", second.err)
    assert.matches("did not write", run "checkpoint = '.'".err)
  end)

  it("lies under --out, and shares a folder with the saved fit", function()
    local sampled = run("checkpoint = 'kept', save = true", "--out", "results")
    assert(background.exists(folder .. "/results/kept/checkpoint.vela"), sampled.err)
    local loaded = support.run({ "--out", "results", "-e", 'local d = vela.load "kept":draws() print(#d, d:digest())' },
      { cwd = folder })
    assert.equal(sampled.out, loaded.out)
  end)
end)
