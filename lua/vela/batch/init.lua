-- Many fits at once, on this machine or across MPI ranks.

local check = require "vela.base.check"
local fail = require "vela.base.fail"

require("vela.batch.ranks").join()

---@class vela.BatchOptions
---@field folder string? where finished items are kept for good; by default they are kept until the script ends well
---@field workers integer? items that run at once: one a thread, or under MPI one on each rank
---@field seed integer? what the items' seeds derive from; by default `--seed` and the batch's place in the run
---@field may_fail boolean? true if failed items are expected, and are not to make the exit status 1

---@class vela.BatchFailure
---@field item integer
---@field message string

---Runs `item(1)` to `item(count)` in parallel, each in its own process and with its own seed, and gives the same
---results with any number of workers or MPI ranks. With `--resume`, a killed batch goes on where it stopped.
---@param count integer
---@param item fun(i: integer): any returns one value: plain Lua data, with tables, columns, modes and fits in it
---@param options? vela.BatchOptions
---@return any[] results what each item returned, or `false` where it failed
---@return vela.BatchFailure[] failures unless the script reads this list, a failed item makes the exit status 1
local function batch(count, item, options)
  count = check.count(count, "the number of items of a batch", 0)
  if type(item) ~= "function" then fail("batch takes a function of the item's number, not %s", check.describe(item)) end
  options = check.options(options, { "folder", "workers", "seed", "may_fail" }, "batch")
  if #options > 0 then fail 'the options of batch have names, as in { folder = "mocks" }' end
  if options.may_fail ~= nil and type(options.may_fail) ~= "boolean" then
    fail("may_fail must be true or false, not %s", check.describe(options.may_fail))
  end
  return require "vela.batch.run"(count, item, {
    folder = options.folder ~= nil and check.text(options.folder, "folder") or nil,
    workers = options.workers ~= nil and check.count(options.workers, "workers") or nil,
    seed = options.seed ~= nil and check.count(options.seed, "seed", 0) or nil,
    may_fail = options.may_fail,
  })
end

return batch
