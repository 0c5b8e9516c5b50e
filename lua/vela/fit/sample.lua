-- Starting a run, going on with it, and what becomes of one that is stopped.

local Model = require "vela.model.model"
local Run = require "vela.fit.run"
local assemble = require "vela.fit.assemble"
local check = require "vela.base.check"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local note = require "vela.base.note"
local options = require "vela.fit.options"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

---@class vela.Model
---@field partial_fit vela.Fit? the draws of the last run that an error stopped

---What puts a run on disk.
---@class (private) vela.Keeper
---@field checkpoint fun(folder: string, model: vela.Model, plan: table): vela.Checkpoint
---@field save fun(fit: vela.Fit, folder: string): string

local sample = {}

local DEFAULT_ESS = 1000
local RESCUE_FOLDER = "partial_fit"

---Keeps a failed run's draws on the model and, as an error may end a script, on disk.
---@param fit vela.Fit
---@param keeper vela.Keeper
---@return string sentence where they are
local function rescue(fit, keeper)
  fit.model.partial_fit = fit
  local kept = ("The %d draws so far are kept in model.partial_fit"):format(#fit:draws())
  if settings.interactive or fit._source.open_checkpoint then return kept end
  local is_saved, path_or_cause = errors.try(keeper.save, fit, RESCUE_FOLDER)
  return (is_saved and "%s, and saved in %s" or "%s, but were not saved: %s"):format(kept, path_or_cause)
end

---At the prompt, Ctrl-C gives the draws so far; in a script it stays an error.
---@param run vela.Run
---@param keeper vela.Keeper
---@param finish fun(fit: vela.Fit): vela.Fit
---@return vela.Fit
local function go(run, keeper, finish)
  local fit, failure = interrupt.defer(function()
    local call = run:go()
    if interrupt.pending() and not settings.interactive then return end
    local result = finish(assemble(run, call))
    if settings.interactive then interrupt.clear() end
    return result, call.failure
  end)
  if failure then
    failures.excuse(fit) -- the error tells of it
    target.raise(#fit:draws() > 0 and ("%s\n%s."):format(failure, rescue(fit, keeper)) or failure)
  end
  -- A script may never print the fit.
  if not fit:_record().converged then note("%s", fit:_record().problems[1]) end
  if run.may_fail then failures.excuse(fit) end
  return fit
end

---@param model vela.Model
---@param given? vela.SampleOptions
---@param keeper vela.Keeper
---@return vela.Fit
function sample.start(model, given, keeper)
  check.instance(model, Model, "what sample is called on")
  local plan, goal, folder = options.of_sample(model, given)
  local run = Run.new(model, plan)
  run.open_checkpoint = folder and function() return keeper.checkpoint(folder, model, plan) end
  run.may_fail = goal.may_fail
  run:aim(goal.ess or DEFAULT_ESS, goal.max_draws)
  return go(run, keeper, function(fit) return fit end)
end

---A sampler's state does not outlast its process, so the chains of a loaded fit warm up again.
---@param fit vela.Fit
---@param model vela.Model
---@return vela.Run
local function run_after(fit, model)
  local before = fit.run
  local plan = options.of_sample(model, { method = before.method, seed = before.seed, chains = fit.chains,
    warmup = before.warmup, max_depth = before.max_depth, target_accept = before.target_accept })
  return Run.new(model, plan, setmetatable(list.merged(fit), getmetatable(fit)))
end

---@param self vela.Fit
---@param given? vela.ExtendOptions
---@param keeper vela.Keeper
---@return vela.Fit self
function sample.extend(self, given, keeper)
  local model, goal, before = self:_need_model "extend", options.of_extend(given), self.run
  if goal.max_draws and goal.max_draws <= before.draws then
    fail("max_draws counts all of a chain's draws, and this fit has %d already", before.draws)
  end
  local run = self._source or run_after(self, model)
  local ess = goal.ess or (self.converged and 2 or 1) * before.ess
  run.may_fail = run.may_fail or goal.may_fail
  run:aim(ess, goal.max_draws)
  if not goal.max_draws then
    local has_same_goal = before.stopped and not goal.ess
    run:aim(ess, has_same_goal and before.max_draws or math.max(run.max_draws, 2 * before.draws))
  end
  return go(run, keeper, function(fit)
    for _, derivation in ipairs(self._derivations) do fit = fit:derive(derivation.name, derivation.compute) end
    local lost = list.filter(self:__names(), function(name) return not fit:draws():has(name) end)
    if lost[1] then note("the function that derived %s was not saved: derive it again", list.some(lost)) end
    for _, field in ipairs { "_unread", "converged", "problems", "modes" } do rawset(self, field, nil) end
    for field, value in pairs(fit) do self[field] = value end
    return self
  end)
end

return sample
