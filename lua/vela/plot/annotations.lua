-- Layers that point things out: reference lines, labels, arrows, and gnuplot's own commands.

local Layer = require "vela.plot.layer"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

local annotations = {}

---@class vela.RuleOptions: vela.LineStyle
---@field x? number where a vertical line goes
---@field y? number where a horizontal line goes

---A reference line right across the plot: `plot.rule { y = 0 }`. It is thin and grey by default.
---@param options vela.RuleOptions
---@return vela.Layer
function annotations.rule(options)
  local layer = Layer._new("rule", options, { "x", "y", "width", "dash" })
  local x, y = layer.options.x, layer.options.y
  if (x == nil) == (y == nil) then fail "plot.rule needs either x or y" end
  local at, everywhere = check.number(x or y, "the position of plot.rule"), { -math.huge, math.huge }
  layer.colour = layer.colour or style.colour "grey"
  return layer:_add(layer:_line(x and { at, at } or everywhere, y and { at, at } or everywhere, { width = 0.9 }))
end

---@class vela.LabelOptions: vela.LayerOptions
---@field text? vela.Text the words, which may also be given as the first item
---@field x number the horizontal position
---@field y number the height of the text's middle
---@field relative? boolean x and y are fractions of the frame, from its lower left corner
---@field align? "left"|"centre"|"right" which part of the text stands at x; left by default
---@field rotate? number degrees anticlockwise
---@field size? number relative to the usual size

---Words at a position: `plot.label { "Planck", x = 0.1, y = 67.4 }`.
---@param options vela.LabelOptions
---@return vela.Layer
function annotations.label(options)
  local layer = Layer._new("label", options, { "text", "x", "y", "relative", "align", "rotate", "size" }, "text")
  options = layer.options
  layer.colour = layer.colour or style.colour "black"
  return layer:_add { kind = "text", relative = options.relative, rotate = options.rotate, size = options.size,
    text = text.check(options.text, "the text") or fail 'plot.label needs a text: plot.label { "words", ... }',
    x = { check.number(options.x, "x of plot.label") }, y = { check.number(options.y, "y of plot.label") },
    align = style.choice(options.align, { left = true, centre = true, right = true }, "alignment") }
end

---@class vela.ArrowOptions: vela.LineStyle
---@field from number[] x and y of the tail
---@field to number[] x and y of the head
---@field relative? boolean positions are fractions of the frame

---An arrow: `plot.arrow { from = { 0, 1 }, to = { 2, 3 } }`.
---@param options vela.ArrowOptions
---@return vela.Layer
function annotations.arrow(options)
  local layer = Layer._new("arrow", options, { "from", "to", "relative", "width", "dash" })
  local x1, y1 = Layer._pair(layer.options.from, "from")
  local x2, y2 = Layer._pair(layer.options.to, "to")
  local stroke = layer:_line({ x1, x2 }, { y1, y2 }, { width = 1, relative = options.relative })
  stroke.kind, layer.colour = "arrow", layer.colour or style.colour "black"
  return layer:_add(stroke)
end

---@class vela.GnuplotOptions
---@field commands? string run after vela's own settings for the panel; may also be given as the first item
---@field plot? string one more clause of the panel's plot command, such as "sin(x) with lines"

---gnuplot's own language, passed on unchecked: `plot.gnuplot "set grid"`. Never build it from others' text.
---@param options string|vela.GnuplotOptions
---@return vela.Layer
function annotations.gnuplot(options)
  local layer = Layer._new("gnuplot", options, { "commands", "plot" }, "commands")
  local clause = layer.options.plot
  layer.colour = style.colour "black"
  return layer:_add { kind = "raw", x = {}, y = {}, commands = check.text(layer.options.commands or "", "commands"),
    clause = clause and check.text(clause, "plot") }
end

return annotations
