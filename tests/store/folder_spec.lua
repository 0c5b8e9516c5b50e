local support = require "support"
local background = require "support.background"
local files = require "vela.core.files"
local fits = require "support.fits"
local process = require "vela.host.process"
local vela = require "vela"

local TESTS = ("package.path = %q .. package.path "):format(support.root .. "/tests/?.lua;")

describe("saving over a folder", function()
  local path
  before_each(function()
    path = support.folder()
    fits.counting(4):save(path)
    support.write(path .. "/notes.txt", "mine")
  end)

  local function untouched_after(action, ...)
    local before = background.snapshot(path)
    support.fails(action, ...)
    assert.same(before, background.snapshot(path))
  end

  local function save() fits.counting(2, 1000):save(path) end

  local expected = background.snapshot(fits.counting(2, 1000):save(support.folder()))
  expected["notes.txt"] = "mine"

  local function assert_replaced() assert.same(expected, background.snapshot(path)) end

  it("leaves no stale chain, and keeps the user's files", function()
    save()
    assert_replaced()
  end)

  it("refuses a folder that vela did not write, and a file", function()
    path = support.file("{}", "summary.json"):match "(.*)/"
    untouched_after(save, path, "did not write")
    untouched_after(function() fits.counting(1):save(path .. "/summary.json") end, "is a file")
  end)

  it("refuses to lose a file that the user edited, or to leave one that GetDist would take for a chain", function()
    support.write(path .. "/chain_9.txt", "1 2 3\n")
    untouched_after(save, "chain_9.txt is not a file that vela wrote")
    os.remove(path .. "/chain_9.txt")
    support.write(path .. "/chain.paramnames", "x \\xi\n")
    untouched_after(save, "chain.paramnames has been changed")
    os.remove(path .. "/chain.paramnames")
    save()
    assert_replaced()
  end)

  it("refuses a second writer", function()
    local _ <close> = assert(files.lock(path .. "/.vela-lock"))
    untouched_after(save, "in use")
  end)

  it("is an error on a full disk, with the old folder whole and the fit still in hand", function()
    local before = background.snapshot(path)
    local code = TESTS .. ([[local fit = require("support.fits").counting(40)
      print(select(2, pcall(fit.save, fit, %q)), select(2, pcall(fit.save, fit, %q)), fit:means().x)]]):format(path,
      path .. "/new")
    -- A limit on the size of files lets the chains through, and stops the draws.
    local result = process.run { "sh", "-c", 'ulimit -f 16; VELA_OFFLINE=1 exec "$0" -e "$1"', support.vela, code }
    assert.matches("draws.bin: File too large\t.*new/draws.bin: File too large\t1000.5\n", result.out)
    assert.same(before, background.snapshot(path))
  end)

  it("gives a reader the old fit or the new one, at whichever of its reads a save is committed or ends", function()
    local old, new = fits.counting(4), fits.counting(2, 1000)
    local open, outcomes = io.open, {}
    finally(function() rawset(io, "open", open) end)
    for moment = 1, 12 do
      for _, is_ready in ipairs { false, true } do
        rawset(io, "open", open)
        old:save(path)
        if is_ready then assert(os.rename(new:save(support.folder()), path .. "/.vela-ready")) end
        if is_ready then os.remove(path .. "/.vela-ready/.vela-lock") end
        local reads = 0
        rawset(io, "open", function(...)
          reads = reads + 1
          if reads == moment then save() end
          return open(...)
        end)
        outcomes[vela.load(path):draws():digest()] = true
      end
    end
    outcomes[old:draws():digest()] = nil
    assert.same({ [new:draws():digest()] = true }, outcomes)
  end)

  it("gives the old fit or the new one when killed at any step, and the next save tidies up", function()
    local outcomes = {}
    for step = 1, math.huge do
      fits.counting(4):save(path)
      local result = support.run { "-e", TESTS .. ([[
        local steps = 0
        for library, names in pairs { [os] = { "rename", "remove" }, [require "vela.core.files"] = { "write" } } do
          for _, name in ipairs(names) do
            local call = library[name]
            library[name] = function(...)
              steps = steps + 1
              if steps == %d then os.execute "kill -KILL $PPID" end
              return call(...)
            end
          end
        end
        require("support.fits").counting(2, 1000):save(%q)]]):format(step, path) }
      if result.status == 0 then break end
      assert.equal(137, result.status, result.err)
      outcomes[#outcomes + 1] = ({ [100.5] = "old", [1049.5] = "new" })[vela.load(path):means().x] or "mixed"
      save()
      assert_replaced()
    end
    assert.matches("^o+n+$", (table.concat(outcomes):gsub("(.)..", "%1")))
  end)
end)
