-- Scripts for gnuplot, and running them. gnuplot is started without a shell, and never sees a path.

local Device = require "vela.plot.device"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local figure = require "vela.plot.figure"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local output = require "vela.base.output"
local process = require "vela.host.process"
local settings = require "vela.base.settings"
local style = require "vela.plot.style"
local terminal = require "vela.host.terminal"

local gnuplot = {}

local IN_WINDOW = 'strstrt(" qt wxt x11 aqua ", " " . GPVAL_TERM . " ") > 0'
-- Qt waits for minutes on a display that has gone, as one does under tmux over ssh; x11 says so at once.
local TRY_DISPLAY = 'if (strstrt(GPVAL_TERMINALS, " x11 ") > 0) { set terminal x11 }'
local NO_DISPLAY = "unable to open display"
-- Said of every script in the C locale, as on a cluster; it concerns only geographic axes.
local NO_DEGREE_SIGN = "[^\n]*iconv failed to convert degree sign\n"
-- Each panel sets a hundred of gnuplot's variables, which it seeks in the order of their making, datablocks included.
-- A plot that draws nothing makes them first.
local FIRST_PLOT, MANY_BLOCKS = "set table $nothing; plot x; unset table", 100
local TOO_SMALL = "its panels and labels do not fit its size; give it a larger one, such as :with { size = { 9, 6 } }"
local TOO_NARROW = 'it does not fit this terminal; choose fewer panels, or use :save "name.png"'

---@param plot vela.Plot
---@param blocks vela.Datablocks
---@param ... string
---@return string
local function assemble(plot, blocks, ...)
  local banner = marks.banner(marks.union(plot.marks, marks.of_run())):gsub("[^%w%[%] ]", "")
  return table.concat(list.join({ ("# Drawn by vela %s %s"):format(settings.version, banner), "set encoding utf8" },
    #blocks > MANY_BLOCKS and { FIRST_PLOT } or {}, blocks, { ... }, { "" }), "\n")
end

---@param plot vela.Plot
---@param device vela.Device
---@return string? script nil if the plot does not fit
local function script_for(plot, device)
  local blocks = { names = {} }
  local commands = figure.commands(plot, device, blocks)
  return commands and assemble(plot, blocks, device.terminal, commands)
end

---Tall grids scroll rather than shrink.
---@param plot vela.Plot
---@param columns integer
---@param rows integer
---@param colour boolean
---@return vela.Device
local function text_device(plot, columns, rows, colour)
  local _, panel_rows = figure.panels(plot)
  return Device._terminal(math.min(columns, 160), math.max(math.min(rows - 2, 36), 10 * panel_rows + 4), colour)
end

---@param commands string?
---@return string
local function fitting(commands) return commands or fail("cannot draw the plot: %s", TOO_SMALL) end

---@param plot vela.Plot
---@param format any
---@return string
function gnuplot.script(plot, format)
  if style.choice(format, Device.FORMATS, "format") then
    return fitting(script_for(plot, Device.FORMATS[format](figure.sheet(plot))))
  end
  local blocks, window = { names = {} }, Device._window(figure.sheet(plot))
  local characters = text_device(plot, 80, 26, false)
  local drawing = fitting(figure.commands(plot, window, blocks))
  local fallback = figure.commands(plot, characters, blocks)
    or "print 'gnuplot has no window, and this plot is too large for text: use plot:script \"png\"'"
  return assemble(plot, blocks,
    'if (GPVAL_TERM eq "unknown" || GPVAL_TERM eq "dumb") {', characters.terminal, fallback, "exit gnuplot", "}",
    ("if (%s) { %s }"):format(IN_WINDOW, window.terminal), drawing)
end

---Runs a script. Read as a file, gnuplot stops at its first error; from a pipe, it would go on.
---@param script string
---@return string? output
---@return string complaints gnuplot's own words, or why it could not run
local function run(script)
  local result, problem = process.run({ "gnuplot", "--default-settings", "/dev/stdin" }, { input = script })
  if not result then return nil, problem .. "; install gnuplot, or keep the plot's :script() for later" end
  local complaints = result.err:gsub(NO_DEGREE_SIGN, ""):gsub('"/dev/stdin" line %d+: ', "")
    :gsub("\n%s*%^%s*\n", "\n"):gsub("%s*\n%s*", ": "):gsub("^[:%s]+", ""):gsub("[:%s]+$", "")
  if #complaints > 400 then complaints = "..." .. complaints:sub(-400) end
  if result.status == 0 then return result.out, complaints end
  return nil, "gnuplot failed: " .. (complaints ~= "" and complaints or "it ended with status " .. result.status)
end

---Raising would end a script that may hold hours of sampling, so the failure is told now and counted at exit.
---@param message string
---@return nil
---@return string message
local function report(message)
  io.stdout:flush()
  io.stderr:write("vela: ", message, "\n")
  failures.record("a plot is missing: " .. message)
  return nil, message
end

---@param plot vela.Plot
---@param device vela.Device
---@return string? drawing
---@return string? problem
local function draw(plot, device)
  local script = script_for(plot, device)
  if not script then return nil, device.text and TOO_NARROW or TOO_SMALL end
  local drawing, complaints = run(script)
  if drawing == "" then return nil, "gnuplot drew nothing" .. (complaints ~= "" and ": " .. complaints or "") end
  if drawing and complaints ~= "" then note("gnuplot: %s", complaints) end
  return drawing, complaints
end

---@param plot vela.Plot
---@param path any
---@return string? path
---@return string? problem
function gnuplot.save(plot, path)
  local format = Device.FORMATS[output.locate(path):lower():match "%.(%a+)$"]
  if not format then fail('cannot tell the format of "%s": end its name in .png, .svg or .pdf', path) end
  local drawing, problem = draw(plot, format(figure.sheet(plot)))
  if not drawing then return report(("cannot draw %s: %s"):format(path, problem)) end
  local is_written, path_or_cause = errors.try(output.write, path, drawing)
  if is_written then return path_or_cause end
  return report(path_or_cause)
end

---@param plot vela.Plot
---@return boolean opened
local function open_window(plot)
  local has_x = (os.getenv "DISPLAY" or "") ~= ""
  if not has_x and (os.getenv "WAYLAND_DISPLAY" or "") == "" then return false end
  local shown, complaints = run(("if (!(%s)) { exit status 1 }\n%s"):format(IN_WINDOW, has_x and TRY_DISPLAY or ""))
  local script = shown and script_for(plot, Device._window(figure.sheet(plot)))
  if not script then return false end
  if not complaints:find(NO_DISPLAY) then shown, complaints = run(script) end
  if shown and not complaints:find(NO_DISPLAY) then return true end
  note("no window could be opened (%s)", complaints)
  return false
end

---@param plot vela.Plot
function gnuplot.show(plot)
  if open_window(plot) then return end
  local columns, rows = terminal.size()
  local drawing, problem = draw(plot, text_device(plot, columns, rows, terminal.colour(io.stdout)))
  if not drawing then
    report("cannot show the plot: " .. problem)
    return
  end
  io.stdout:write((drawing:gsub("\f", ""):gsub(" +\n", "\n"):gsub("%s*$", "\n", 1)))
end

return gnuplot
