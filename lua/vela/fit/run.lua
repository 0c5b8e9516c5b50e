-- Drives a sampler from its start until it has converged, run out of draws, or been stopped.

local Landscape = require "vela.fit.landscape"
local Progress = require "vela.base.progress"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local convergence = require "vela.fit.convergence"
local core = require "vela.core.sampler"
local fail = require "vela.base.fail"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local modes = require "vela.fit.modes"
local random = require "vela.core.random"
local settings = require "vela.base.settings"
local system = require "vela.host.system"
local target = require "vela.fit.target"
local terminal = require "vela.host.terminal"

local SLICE_SECONDS = 0.1 -- between looks at the progress bar and the checkpoint
local BYTES_A_VALUE = 20 -- the sampler's copy and the fit's, and room to work
local SEARCH_CALLS = 8 -- of the optimiser, in a usual search

---@class vela.Run
---@field model vela.Model
---@field plan table all that fixes the draws
---@field earlier vela.Fit? one from another process, whose draws the chains begin with
---@field open_checkpoint? fun(): vela.Checkpoint
---@field kept table<integer|string, vela.Column> those draws, by quantity, and their `log_posterior` and `mode`
---@field origins number[] from which the sampler measures each quantity, so that a checkpoint gives no hidden one away
---@field before integer the steps that they make
---@field width integer draws in each step of a chain
---@field journal table[] the results of the search's calls of the optimiser
---@field landscape vela.Landscape? once the modes are known
---@field sampler vela.core.Sampler? likewise
---@field may_fail boolean?
---@field seconds number
---@field ess number
---@field max_draws integer
local Run = {}
Run.__index = Run

---Where a run keeps its state.
---@class (private) vela.Checkpoint
---@field state vela.RunState? what an earlier run left
---@field path string
---@field save fun(self: vela.Checkpoint, state: vela.RunState)
---@field offer fun(self: vela.Checkpoint, get_state: fun(): vela.RunState) saves if it is time to

---@alias vela.RunState { journal: table[], sampler: string? }

---What one call of `sample` or `extend` has made of a run so far.
---@class vela.SamplingCall
---@field progress vela.Progress
---@field checkpoint vela.Checkpoint?
---@field laggards table[] the quantities that failed the last check
---@field statistics vela.Statistics[]? of every quantity, once all have passed
---@field columns any[]? likewise
---@field stopped "interrupted"|"failed"|nil
---@field failure string?

---@param model vela.Model
---@param plan table
---@param earlier vela.Fit?
---@return vela.Run
function Run.new(model, plan, earlier)
  local width, kept = core.width(plan.method, model.dimension), {}
  if earlier and earlier.run.draws > 0 then
    kept = model.joint:compile(model.joint.expressions):map(earlier:_columns(model)) ---@type table
    kept.log_posterior = earlier:draws "log_posterior"
  end
  local origins = list.map(model.quantities, function(quantity, i)
    return quantity.hidden and compile.evaluate(model.parameters[i].prior.centre) or 0.0
  end)
  return setmetatable({ model = model, plan = plan, earlier = earlier, kept = kept, width = width, journal = {},
    origins = origins, before = earlier and earlier.run.draws // width or 0, seconds = 0 }, Run)
end

---@param ess number
---@param max_draws integer?
function Run:aim(ess, max_draws)
  local width = self.width
  if max_draws and max_draws < width then
    fail("max_draws must be at least %d, the number of walkers, not %d", width, max_draws)
  end
  local chains, quantities = self.plan.chains, #self.model.quantities
  local fewest, bytes = math.min(max_draws or math.huge, math.ceil(ess / chains)), BYTES_A_VALUE * quantities * chains
  local most = math.floor(system.memory / bytes)
  if math.max(fewest, width) > most then
    fail("%d draws of %d quantities need %.1f GB, but there are %.1f GB of memory. Ask for a lower ess",
      chains * math.max(fewest, width), quantities, bytes * math.max(fewest, width) / 1e9, system.memory / 1e9)
  end
  self.ess = ess
  self.max_draws = math.min(max_draws or math.max(10000, 500 * width, math.ceil(40 * ess / chains)), most)
end

---@return integer steps that every chain has after warm-up
function Run:steps() return self.before + math.max(0, self.sampler and self.sampler:steps() or 0) end

---@param keys (integer|"log_posterior"|"mode"|"diverged"|"too_deep")[] quantities' indices, or facts of each draw
---@return vela.Column[] draws chain after chain
function Run:columns(keys)
  if self.sampler then return self.sampler:columns(keys, self:steps() - self.before, self.origins, self.kept) end
  return list.map(keys, function(key) return self.kept[key] or column.new({}, { kind = "number" }) end)
end

---@return vela.RunState
function Run:state() return { journal = self.journal, sampler = self.sampler and self.sampler:state() } end

---@return boolean is_going_on
local function note_outcome(model, call, outcome, position, problem)
  if outcome == "interrupted" or interrupt.pending() then
    call.stopped = "interrupted"
  elseif outcome then
    call.stopped, call.failure = "failed", target.explain(model, outcome, position, problem)
  end
  return not call.stopped
end

---A search that was cut short is run again, with the results that it had.
---@return vela.Witness
local function witness_of(run, call)
  local calls = 0
  return function(compute)
    calls = calls + 1
    if run.journal[calls] then return run.journal[calls] end
    call.progress:show("search", calls / (calls + SEARCH_CALLS), "")
    local results = compute()
    if interrupt.pending() or results[4] or calls > #run.journal + 1 then return results end
    run.journal[calls] = results
    if call.checkpoint then call.checkpoint:offer(function() return run:state() end) end
    return results
  end
end

---@return boolean is_going_on
local function begin(run, call)
  local model, plan, state = run.model, run.plan, call.checkpoint and call.checkpoint.state or {}
  run.journal = state.journal and #state.journal > #run.journal and list.join(state.journal) or run.journal
  local landscape, outcome, position, problem = Landscape.of(model, plan.seed, witness_of(run, call))
  if not note_outcome(landscape.model, call, outcome, position, problem) then return false end
  -- An earlier fit's seed would only repeat its draws.
  local sampler = landscape:sampler(list.merged(plan, { seed = plan.seed ~ (run.before * run.width << 32) }))
  if state.sampler and not sampler:restore(state.sampler) then
    fail("%s does not fit this sampler", call.checkpoint.path)
  end
  if run.kept[1] and landscape.peaks[2] then
    local parameters, stream = list.slice(run.kept, 1, model.dimension), random.new(plan.seed, -1)
    run.kept.mode = column.new(list.generate(#run.kept[1], function(row)
      -- The greatest after Gumbel's noise is a draw by the shares.
      local logs = list.map(sampler:shares(landscape:locate(parameters, row)), function(log_share)
        return log_share - math.log(-math.log(stream:uniform()))
      end)
      return list.positions(logs)[math.max(table.unpack(logs))]
    end))
  end
  run.landscape, run.sampler = landscape, sampler
  return true
end

local function show(run, call)
  local worst, steps, warmup = call.laggards[1], run.sampler:steps()
  if steps < 0 then return call.progress:show("warm-up", 1 + steps / warmup, "") end
  local draws = run:steps() * run.width
  local detail, fraction = ("%d draws a chain"):format(draws), draws / run.max_draws
  if worst and worst.statistics.rhat then
    local ess = convergence.least_ess(worst.statistics)
    detail = ("%s; ESS %.0f, R-hat %.3f (%s)"):format(detail, ess, worst.statistics.rhat,
      run.model.quantities[worst.index].name)
    fraction = math.max(fraction, math.min(ess / run.ess, 0.95))
  end
  call.progress:show("sampling", fraction, detail)
end

---@return boolean is_going_on
local function reach(run, call, steps)
  local model = run.landscape.model
  local recorder = model.space:recorder()
  while run.sampler:steps() < steps - run.before do
    local outcome, position, problem = run.sampler:advance(steps - run.before, SLICE_SECONDS, settings.threads)
    run.sampler:record(function(coordinates) return recorder:run(coordinates)[1] end, run.origins)
    if not note_outcome(model, call, outcome, position, problem) then return false end
    show(run, call)
    if call.checkpoint then call.checkpoint:offer(function() return run:state() end) end
  end
  return true
end

local function pursue(run, call)
  if not run.sampler and not begin(run, call) then return end
  local most = run.max_draws // run.width
  local least = math.max(run:steps(), math.ceil(run.ess / run.plan.chains / run.width))
  while true do
    local steps = math.min(convergence.next_check(run.plan.method, least), most)
    if not reach(run, call, steps) or steps == most then return end
    if modes.are_settled(run) and convergence.check(run, call) then return end
    least = steps + 1
  end
end

---Samples on, with Ctrl-C deferred by the caller. Trouble ends the call, and is noted in it.
---@return vela.SamplingCall
function Run:go()
  local began = terminal.now()
  local checkpoint <close> = self.open_checkpoint and self.open_checkpoint()
  local progress <close> = Progress.new()
  local call = { progress = progress, checkpoint = checkpoint, laggards = {} }
  local function attempt(action)
    local succeeded, problem = pcall(action)
    if not succeeded and not self.sampler then error(problem, 0) end
    if not succeeded and not call.failure then call.stopped, call.failure = "failed", tostring(problem) end
  end
  attempt(function() pursue(self, call) end)
  if self.sampler then self.sampler:rest() end
  if checkpoint then attempt(function() checkpoint:save(self:state()) end) end
  self.seconds = self.seconds + terminal.now() - began
  return call
end

return Run
