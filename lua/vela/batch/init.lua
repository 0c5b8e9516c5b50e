-- Many fits at once, on this machine or across MPI ranks.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local settings = require "vela.base.settings"

require("vela.batch.ranks").join()

---@class vela.BatchOptions
---@field folder string? where finished items are kept for good; by default they are kept until the script ends well
---@field workers integer? items that run at once: one a thread, or under MPI one on each rank
---@field seed integer? what the items' seeds derive from; by default `--seed`

---@class vela.BatchFailure
---@field item integer
---@field message string

---Runs `item(1)` to `item(count)` in parallel, each in its own process and with its own seed, and gives the same
---results with any number of workers or MPI ranks. Run again, a killed batch goes on where it stopped.
---@param count integer
---@param item fun(i: integer): any returns one value: plain Lua data, with tables, columns, modes and fits in it
---@param options? vela.BatchOptions
---@return any[] results what each item returned, or `false` where it failed
---@return vela.BatchFailure[] failures
local function batch(count, item, options)
  count = check.count(count, "the number of items of a batch", 0)
  if type(item) ~= "function" then fail("batch takes a function of the item's number, not %s", check.describe(item)) end
  options = check.options(options, { "folder", "workers", "seed" }, "batch")
  if #options > 0 then fail 'the options of batch have names, as in { folder = "mocks" }' end
  return require "vela.batch.run"(count, item, {
    folder = options.folder ~= nil and check.text(options.folder, "folder") or nil,
    workers = options.workers ~= nil and check.count(options.workers, "workers") or nil,
    seed = check.count(options.seed or settings.seed, "seed", 0),
  })
end

return batch
