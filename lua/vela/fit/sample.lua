-- Starting a run, going on with it, and what becomes of one that is stopped.

local Run = require "vela.fit.run"
local assemble = require "vela.fit.assemble"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local note = require "vela.base.note"
local options = require "vela.fit.options"
local settings = require "vela.base.settings"
local target = require "vela.fit.target"

---@class vela.Fit
local Fit = require "vela.fit.fit"

---@class vela.Model
---@field partial_fit vela.Fit? the draws of the last run that an error stopped
local Model = require "vela.model.model"

local DEFAULT_ESS = 1000
local RESCUE_FOLDER = "partial_fit"

---Keeps a failed run's draws on the model and, as an error may end a script, on disk.
---@return string sentence where they are
local function rescue(fit)
  fit.model.partial_fit = fit
  local kept = ("The %d draws so far are kept in model.partial_fit"):format(#fit:draws())
  if settings.interactive or fit._source.folder then return kept end
  local saved = pcall(fit.save, fit, RESCUE_FOLDER)
  return saved and ("%s, and saved in %s"):format(kept, require("vela.base.output").path(RESCUE_FOLDER)) or kept
end

---At the prompt, Ctrl-C gives the draws so far; in a script it stays an error.
---@param run vela.Run
---@param finish fun(fit: vela.Fit): vela.Fit
---@return vela.Fit
local function go(run, finish)
  local fit, failure = interrupt.defer(function()
    local leg = run:go()
    if interrupt.pending() and not settings.interactive then return end
    local result = finish(assemble(run, leg))
    if settings.interactive then interrupt.clear() end
    return result, leg.failure
  end)
  if failure then target.raise(#fit:draws() > 0 and ("%s\n%s."):format(failure, rescue(fit)) or failure) end
  -- A script may never print the fit.
  if not fit.converged then note("%s", fit.problems[1]) end
  return fit
end

---Draws from the posterior until every quantity has R-hat < 1.01 and enough effective draws. At the prompt, Ctrl-C
---gives the draws so far.
---@param given? vela.SampleOptions
---@return vela.Fit
function Model:sample(given)
  check.instance(self, Model, "what sample is called on")
  local plan, goal, checkpoint = options.of_sample(self, given)
  local run = Run.new(self, plan, checkpoint)
  run:aim(goal.ess or DEFAULT_ESS, goal.max_draws)
  return go(run, function(fit) return fit end)
end

---@return vela.Run
local function source_of(fit, action)
  check.instance(fit, Fit, ("what %s is called on"):format(action))
  return fit._source or fail("%s needs the model, which a loaded fit does not have; sample it again", action)
end

---Samples on, adding to this very fit. Without options, a fit that was interrupted or ran out of draws goes on
---towards its target, and one that has converged goes on to twice its `ess`.
---@param given? vela.ExtendOptions
---@return vela.Fit self
function Fit:extend(given)
  local run, goal, before = source_of(self, "extend"), options.of_extend(given), self.run
  if goal.max_draws and goal.max_draws <= before.draws then
    fail("max_draws counts all of a chain's draws, and this fit has %d already", before.draws)
  end
  local ess = goal.ess or (self.converged and 2 or 1) * before.ess
  run:aim(ess, goal.max_draws)
  if not goal.max_draws then
    run:aim(ess, before.stopped and not goal.ess and before.max_draws or math.max(run.max_draws, 2 * before.draws))
  end
  return go(run, function(fit)
    for _, derivation in ipairs(self._derivations) do fit = fit:derive(derivation.name, derivation.compute) end
    for field, value in pairs(fit) do self[field] = value end
    return self
  end)
end

---@return any[] coordinates the draws as the sampler made them, a column for each coordinate
function Fit:_coordinates()
  local run, chains = source_of(self, "this"), {}
  for chain = 1, self.chains do chains[chain] = run.sampler:draws(chain, 0, self.run.draws // run.sampler:width()) end
  return list.map(chains[1], function(_, i)
    return column.concat(list.map(chains, function(columns) return columns[i] end))
  end)
end
