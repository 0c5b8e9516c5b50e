-- Hands a batch's items to whoever is free, keeps those that finish, and prints what they printed, in order.

local codec = require "vela.store.codec"
local inputs = require "vela.batch.inputs"
local note = require "vela.base.note"
local ranks = require "vela.batch.ranks"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local LOCAL_WAIT_MILLISECONDS = 200

---A line on a terminal that counts the items.
---@class vela.batch.Counter
---@field shown boolean
local Counter = {}
Counter.__index = Counter

---@param text string
function Counter:show(text)
  if self.shown then io.stderr:write("\r\27[K", text) end
end

function Counter:__close() self:show "" end

---@param count integer
---@param shelf vela.batch.Shelf
---@return table<integer, vela.batch.Outcome> outcomes those kept from an earlier run
---@return integer[] waiting the others, last first
local function take_stock(count, shelf)
  local outcomes, waiting, current, changed = {}, {}, {}, nil
  for item = count, 1, -1 do
    local kept = shelf:get(item)
    local outcome = kept and codec.decode(kept)
    local stale = outcome and inputs.changed(outcome.inputs, current)
    if outcome and not stale then outcomes[item] = outcome else waiting[#waiting + 1] = item end
    changed = stale or changed
  end
  if changed then note("items whose files have changed, such as %s, run again", changed) end
  if #waiting < count then note("%d of %d items are done already, in %s", count - #waiting, count, shelf.folder) end
  return outcomes, waiting
end

---@param item integer
---@param outcome vela.batch.Outcome
local function relay(item, outcome)
  io.stdout:write(outcome.out)
  io.stdout:flush()
  io.stderr:write(outcome.err, outcome.failure and ("vela: item %d failed: %s\n"):format(item, outcome.failure) or "")
  outcome.out, outcome.err = "", ""
end

---@param pool vela.batch.Pool
---@param crew vela.batch.Crew
---@return integer item the next to end
---@return vela.batch.Outcome outcome
local function await(pool, crew)
  local milliseconds = ranks.size > 1 and ranks.POLL_MILLISECONDS or LOCAL_WAIT_MILLISECONDS
  while true do
    local item, outcome = crew:collect()
    if not item then item, outcome = pool:collect(milliseconds) end
    if item then return item, outcome end
  end
end

---@param count integer
---@param shelf vela.batch.Shelf
---@param pool vela.batch.Pool
---@param crew vela.batch.Crew
---@return vela.batch.Outcome[]
local function schedule(count, shelf, pool, crew)
  local outcomes, waiting = take_stock(count, shelf)
  local counter <close> = setmetatable({ shown = not settings.quiet and terminal.is_terminal(io.stderr) }, Counter)
  local done, relayed = count - #waiting, 0
  while true do
    for _, hands in ipairs { crew, pool } do
      while #waiting > 0 and hands:has_room() do hands:start(table.remove(waiting)) end
    end
    counter:show ""
    while outcomes[relayed + 1] do
      relayed = relayed + 1
      relay(relayed, outcomes[relayed])
    end
    if done == count then return outcomes end
    counter:show(("batch: %d of %d items done"):format(done, count))
    local item, outcome = await(pool, crew)
    if not outcome.failure then shelf:put(item, codec.encode(outcome)) end
    outcomes[item], done = outcome, done + 1
  end
end

return schedule
