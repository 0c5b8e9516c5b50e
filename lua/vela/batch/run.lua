-- One batch, from its arguments to its results.

local Pool = require "vela.batch.pool"
local Shelf = require "vela.batch.shelf"
local codec = require "vela.store.codec"
local digest = require "vela.core.digest"
local fingerprint = require "vela.batch.fingerprint"
local origin = require "vela.store.origin"
local ranks = require "vela.batch.ranks"
local schedule = require "vela.batch.schedule"
local settings = require "vela.base.settings"

---What a batch's results depend on.
---@param count integer
---@param item function
---@param seed integer
---@return vela.store.Identity
local function identify(count, item, seed)
  local identity = {
    ["vela's version"] = settings.version,
    ["the script"] = origin.script(),
    ["the number of items"] = count,
    ["the seed"] = seed,
    ["the function"] = debug.getinfo(item, "S").what ~= "C" and digest.sha256(string.dump(item, true)) or nil,
    ["--simulated"] = settings.simulated or nil,
    ["the blinding"] = origin.blinding(),
  }
  for name, checksum in pairs(fingerprint.of_surroundings(item)) do identity["the value of " .. name] = checksum end
  return identity
end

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
  local identity = identify(count, item, options.seed)
  if ranks.rank > 0 then return unpack_outcomes(ranks.serve(pool, identity)) end

  local crew = ranks.gather(identity)
  local opened <close> = Shelf.open(options.folder, identity)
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
