-- One batch, from its arguments to its results.

local Pool = require "vela.batch.pool"
local Shelf = require "vela.batch.shelf"
local codec = require "vela.store.codec"
local identify = require "vela.batch.identity"
local ranks = require "vela.batch.ranks"
local schedule = require "vela.batch.schedule"
local settings = require "vela.host.settings"

---@param outcomes vela.batch.Outcome[]
---@return any[] results
---@return vela.BatchFailure[] failures
local function unpack_outcomes(outcomes)
  local results, failures = {}, {}
  for item, outcome in ipairs(outcomes) do
    if outcome.failure then
      results[item], failures[#failures + 1] = false, { item = item, message = outcome.failure }
    else
      results[item] = codec.decode(outcome.value)
    end
  end
  return results, failures
end

---@param count integer
---@param item fun(i: integer): any
---@param options vela.BatchOptions checked, and with a seed
---@return any[] results
---@return vela.BatchFailure[] failures
local function run(count, item, options)
  local shelf ---@type vela.batch.Shelf?
  local cores = math.max(1, math.min(settings.threads, ranks.cores))
  local workers = math.max(1, math.min(count, options.workers or ranks.size > 1 and 1 or cores))
  local pool <close> = Pool.new {
    item = item, seed = options.seed, workers = workers, threads = math.max(1, cores // workers),
    prepare = function()
      Shelf.enter_worker(shelf)
      ranks.leave()
    end,
  }
  local identity, digest = identify(count, item, options.seed)
  if ranks.rank > 0 then return unpack_outcomes(ranks.serve(pool, identity)) end

  local crew = ranks.gather(identity)
  local opened <close> = Shelf.open(options.folder, identity, digest)
  shelf = opened
  local outcomes = schedule(count, opened, pool, crew)
  ranks.remember(outcomes)
  local results, failures = unpack_outcomes(outcomes)
  if #failures == 0 then
    opened:finish()
  else
    io.stderr:write(("vela: %d of %d items failed; the rest are kept in %s\n"):format(#failures, count, opened.folder))
  end
  return results, failures
end

return run
