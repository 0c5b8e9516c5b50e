-- Drives a sampler from its start until it has converged, run out of draws, or been stopped.

local Harvest = require "vela.fit.harvest"
local Landscape = require "vela.fit.landscape"
local Progress = require "vela.base.progress"
local convergence = require "vela.fit.convergence"
local core = require "vela.core.sampler"
local fail = require "vela.base.fail"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local modes = require "vela.fit.modes"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"
local terminal = require "vela.host.terminal"

local SLICE_SECONDS = 0.1 -- between looks at the progress bar and the checkpoint

---@class vela.Run
---@field model vela.Model
---@field plan table all that fixes the draws
---@field earlier vela.Fit? one from another process, whose draws the chains begin with
---@field open_checkpoint? fun(): vela.Checkpoint
---@field shape table for the sampler
---@field landscape vela.Landscape? once the modes are known
---@field sampler vela.core.Sampler
---@field started boolean whether the sampler knows where the peak is
---@field may_fail boolean?
---@field seconds number
---@field ess number
---@field max_draws integer
local Run = {}
Run.__index = Run

---Where a run keeps its state.
---@class (private) vela.Checkpoint
---@field state string? what an earlier run left
---@field path string
---@field save fun(self: vela.Checkpoint, state: string)
---@field offer fun(self: vela.Checkpoint, get_state: fun(): string) saves if it is time to

---What one call of `sample` or `extend` has made of a run so far.
---@class vela.SamplingCall
---@field harvest vela.Harvest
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
  -- Going on from an earlier fit's seed would only repeat its draws.
  local seed = plan.seed ~ (earlier and earlier.run.draws << 32 or 0)
  local shape = list.merged(plan, { dimension = model.dimension, seed = seed })
  return setmetatable({ model = model, plan = plan, earlier = earlier, shape = shape,
    sampler = core.new(target.of(model, true), shape), started = false, seconds = 0 }, Run)
end

---@param ess number
---@param max_draws integer?
function Run:aim(ess, max_draws)
  local width = self.sampler:width()
  if max_draws and max_draws < width then
    fail("max_draws must be at least %d, the number of walkers, not %d", width, max_draws)
  end
  self.ess = ess
  self.max_draws = max_draws or math.max(10000, 500 * width, math.ceil(40 * ess / self.plan.chains))
end

---@param run vela.Run
---@param call vela.SamplingCall
---@return integer steps that every chain has after warm-up
local function steps_of(run, call) return call.harvest.before + math.max(0, run.sampler:steps()) end

---@return boolean is_going_on
local function note_outcome(run, call, outcome, position, problem)
  if outcome == "interrupted" or interrupt.pending() then
    call.stopped = "interrupted"
  elseif outcome then
    if position and run.landscape then position = run.landscape:blame(position) end
    call.stopped, call.failure = "failed", target.explain(run.model, outcome, position, problem)
  end
  return not call.stopped
end

---@return boolean is_going_on
local function begin(run, call)
  local landscape, outcome, position, problem = Landscape.of(run.model, run.plan.seed)
  if not note_outcome(run, call, outcome, position, problem) then return false end ---@cast landscape -nil
  run.landscape, run.sampler = landscape, core.new(landscape.density, run.shape)
  local state = call.checkpoint and call.checkpoint.state
  if not state then
    run.sampler:start(landscape.start.coordinates, landscape.start.covariance)
  elseif not run.sampler:restore(state) then
    fail("%s does not fit this sampler", call.checkpoint.path)
  end
  run.started = true
  return true
end

local function show(run, call)
  local steps, worst = run.sampler:steps(), call.laggards[1]
  if steps < 0 then return call.progress:show("warm-up", 1 + steps / run.plan.warmup, "") end
  local draws = steps_of(run, call) * run.sampler:width()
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
  local function state() return run.sampler:state() end
  steps = steps - call.harvest.before
  while run.sampler:steps() < steps do
    if not note_outcome(run, call, run.sampler:advance(steps, SLICE_SECONDS, settings.threads)) then return false end
    show(run, call)
    if call.checkpoint then call.checkpoint:offer(state) end
  end
  return true
end

---Tests the quantities that failed before, worst first, and all of them only once those pass.
---@return boolean
local function has_converged(run, call)
  local quantities = run.model.quantities
  call.harvest:reach(steps_of(run, call))
  while call.laggards[1] do
    local worst = call.laggards[1]
    worst.statistics = convergence.describe(call.harvest, { worst.index })[1]
    if not convergence.passes(quantities[worst.index], worst.statistics, run.ess) then return false end
    table.remove(call.laggards, 1)
  end
  local all = list.numbers(#quantities)
  local statistics, columns = convergence.describe(call.harvest, all)
  call.laggards = convergence.laggards(quantities, all, statistics, run.ess)
  if call.laggards[1] or not modes.are_settled(call.harvest, run.ess) then return false end
  call.statistics, call.columns = statistics, columns
  return true
end

local function pursue(run, call)
  if not run.started and not begin(run, call) then return end
  local width = run.sampler:width()
  local most = run.max_draws // width
  local least = math.max(steps_of(run, call), math.ceil(run.ess / run.plan.chains / width))
  while true do
    local steps = math.min(convergence.next_check(run.plan.method, least), most)
    if not reach(run, call, steps) or steps == most or has_converged(run, call) then return end
    least = steps + 1
  end
end

---Samples on, with Ctrl-C deferred by the caller. Trouble ends the call, and is noted in it.
---@return vela.SamplingCall
function Run:go()
  local began = terminal.now()
  local checkpoint <close> = self.open_checkpoint and self.open_checkpoint()
  local progress <close> = Progress.new()
  local call = { harvest = Harvest.new(self), progress = progress, checkpoint = checkpoint, laggards = {} }
  local function attempt(action)
    local succeeded, problem = pcall(action)
    if not succeeded and not self.started then error(problem, 0) end
    if not succeeded and not call.failure then call.stopped, call.failure = "failed", tostring(problem) end
  end
  attempt(function() pursue(self, call) end)
  self.sampler:rest()
  if checkpoint and self.started then attempt(function() checkpoint:save(self.sampler:state()) end) end
  call.harvest:reach(steps_of(self, call))
  self.seconds = self.seconds + terminal.now() - began
  return call
end

return Run
