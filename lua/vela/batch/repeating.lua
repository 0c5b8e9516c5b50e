-- An MPI rank other than the first needs a batch's function, and gets it by running the script up to that batch.
-- The first rank has been through those lines already, so here they print nothing and change no file.

local mpi = require "vela.host.mpi"
local output = require "vela.base.output"

local repeating = {}

local NOWHERE = "/dev/null"

local stderr = io.stderr

---@param library table
---@param name string
---@param instead fun(original: function, ...: any): ...
local function divert(library, name, instead)
  local original = library[name]
  library[name] = function(...)
    if output.repeating then return instead(original, ...) end
    return original(...)
  end
end

function repeating.begin()
  mpi.mute()
  rawset(io, "stderr", assert(io.open(NOWHERE, "w")))
  output.repeating = true
  divert(io, "open", function(open, path, mode) return open(mode and mode:find "[wa+]" and NOWHERE or path, mode) end)
  divert(io, "output", function(choose, file) return choose(type(file) == "string" and NOWHERE or file) end)
  divert(os, "remove", function() return true end)
  divert(os, "rename", function() return true end)
end

---Lets a worker print and write again.
function repeating.stop()
  if not output.repeating then return end
  output.repeating = false
  rawset(io, "stderr", stderr)
end

return repeating
