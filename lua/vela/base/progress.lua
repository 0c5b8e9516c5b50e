-- One line on standard error that tells how far some work has got, if that is a terminal.
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local BAR_WIDTH = 20
local REDRAW_SECONDS = 0.1 -- also the wait for the first, so that quick work shows none

---@class vela.Progress
---@field wanted boolean
---@field due number
---@field drawn boolean?
local Progress = {}
Progress.__index = Progress

---@return vela.Progress progress to be closed, which wipes it
function Progress.new()
  return setmetatable({ wanted = not settings.quiet and terminal.is_terminal(io.stderr),
    due = terminal.now() + REDRAW_SECONDS }, Progress)
end

---@param stage string
---@param fraction number
---@param detail string
function Progress:show(stage, fraction, detail)
  if not self.wanted or terminal.now() < self.due then return end
  local filled = math.floor(BAR_WIDTH * math.max(0, math.min(1, fraction)))
  local line = ("%-8s [%s%s] %s"):format(stage, ("#"):rep(filled), ("."):rep(BAR_WIDTH - filled), detail)
  local columns = terminal.size()
  local beyond = utf8.len(line) and utf8.offset(line, columns) or columns
  io.stderr:write("\r", line:sub(1, beyond - 1), "\27[K")
  self.due, self.drawn = terminal.now() + REDRAW_SECONDS, true
end

---Makes way for other output. The line is drawn again at the next call of `show`.
function Progress:wipe()
  if self.drawn then io.stderr:write "\r\27[K" end
  self.due, self.drawn = self.drawn and 0 or self.due, false
end

Progress.__close = Progress.wipe

return Progress
