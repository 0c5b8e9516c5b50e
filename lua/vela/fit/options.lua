-- The options of `sample` and `extend`, checked and with their defaults.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

---@class vela.ExtendOptions
---@field ess? number stop once every quantity has this bulk and tail effective sample size, and R-hat < 1.01 (1000)
---@field max_draws? integer or once each chain has this many draws (10,000, or more for a higher `ess`)
---@field may_fail? boolean true if a fit that does not converge is expected, and is to leave the exit status 0

---@class vela.SampleOptions: vela.ExtendOptions
---@field seed? integer one seed gives the same draws at any thread count (`--seed`, else 1)
---@field chains? integer independent chains, or ensembles (4)
---@field method? "nuts"|"ensemble" NUTS, unless the model has a plain Lua likelihood, or a parameter inside `:gt` or
---`:lt`
---@field warmup? integer steps of each chain that tune the sampler and are dropped (100 for four NUTS chains)
---@field target_accept? number NUTS: nearer 1 gives shorter, safer steps (0.9)
---@field max_depth? integer NUTS: a trajectory doubles at most this many times (10)
---@field checkpoint? string a folder in which to keep the run, and from which to resume it

local options = {}

local NAMES = { "seed", "chains", "ess", "max_draws", "method", "warmup", "target_accept", "max_depth", "checkpoint",
  "may_fail" }
local METHODS = { "nuts", "ensemble" }

---@return table
local function named_only(given, names, owner)
  given = check.options(given, names, owner)
  if given[1] ~= nil then fail("%s takes named options, such as { ess = 2000 }", owner) end
  return given
end

---@return integer
local function count_within(value, default, what, least, most)
  return check.count(value == nil and default or value, what, least, most)
end

---@return "nuts"|"ensemble"
local function choose_method(model, method)
  if method == nil then return model.joint.is_smooth and "nuts" or "ensemble" end
  if not list.contains(METHODS, method) then check.unknown("method", method, METHODS) end
  if method == "nuts" and not model.joint.has_gradient then
    fail 'NUTS needs a gradient, which a plain Lua likelihood does not give; leave out `method`, or use "ensemble"'
  end
  return method
end

---@param given table
---@return vela.ExtendOptions
local function check_goal(given)
  if given.ess ~= nil and (check.number(given.ess, "ess") <= 0 or given.ess > 1e8) then
    fail("ess must be above 0 and at most 1e8, not %s", given.ess)
  end
  return { ess = given.ess, may_fail = given.may_fail,
    max_draws = given.max_draws ~= nil and count_within(given.max_draws, nil, "max_draws", 1, 1000000000) or nil }
end

---@param given any
---@return vela.ExtendOptions
function options.of_extend(given) return check_goal(named_only(given, { "ess", "max_draws", "may_fail" }, "extend")) end

---@param model vela.Model
---@param given any
---@return table plan all that fixes the draws
---@return vela.ExtendOptions goal when to stop
---@return string? checkpoint
function options.of_sample(model, given)
  given = named_only(given, NAMES, "sample")
  local method = choose_method(model, given.method)
  local chains = count_within(given.chains, 4, "chains", 1, 1024)
  -- The chains of NUTS pool their draws for the metric.
  local warmup = method == "nuts" and math.max(100, 400 // chains) or 40
  local plan = {
    method = method,
    seed = count_within(given.seed, settings.seed, "seed", 0, math.maxinteger),
    chains = chains,
    warmup = count_within(given.warmup, warmup, "warmup", 20, 100000),
  }
  if method == "nuts" then
    plan.max_depth = count_within(given.max_depth, 10, "max_depth", 1, 15)
    plan.target_accept = check.number(given.target_accept == nil and 0.9 or given.target_accept, "target_accept")
    if plan.target_accept <= 0 or plan.target_accept >= 1 then
      fail("target_accept must lie between 0 and 1, not %s", plan.target_accept)
    end
  elseif given.max_depth ~= nil or given.target_accept ~= nil then
    fail "max_depth and target_accept are options of NUTS, not of the ensemble sampler"
  end
  return plan, check_goal(given), given.checkpoint ~= nil and check.text(given.checkpoint, "checkpoint") or nil
end

return options
