-- A layer is one thing in a plot. It is made of strokes, the few kinds of mark that can be drawn.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local column_math = require "vela.core.column_math"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

---@alias vela.Values number[]|vela.Column|string a list, a column, or the name of a column of `data`

---@class vela.Stroke
---@field kind "line"|"fill"|"points"|"text"|"arrow"|"raw"
---@field x number[] NaN breaks a line, and an infinity stands for the frame's edge
---@field y number[]
---@field flush? "x"|"y" an axis that should end where the stroke does
---@field floor? "x"|"y" an axis that should start at zero exactly
---@field [string] any how it looks

---@class vela.LayerOptions
---@field data? vela.Table the table whose columns are named
---@field label? vela.Text its entry in the legend
---@field colour? string blue, red, green, purple, orange, sky, yellow, grey, black or "#rrggbb"
---@field opacity? number from 0 to 1
---@field axis? "x2"|"y2" draws it against the top or the right axis

---Something to put in a plot.
---@class vela.Layer
---@field kind string
---@field options table
---@field colour string? nil takes the next of the palette
---@field label vela.Text?
---@field marks string[]
---@field names { x: string?, y: string?, colour_by: string? } the columns shown, which label the axes by default
---@field strokes vela.Stroke[]
---@field across? fun(low: number, high: number, log: boolean): vela.Stroke[] strokes that depend on the x range
local Layer = { __name = "plot layer" }
Layer.__index = Layer

function Layer:__tostring() return ("plot.%s: a layer, to go in vela.plot { ... }"):format(self.kind) end

local NAN = 0 / 0

---@param kind string
---@param options any
---@param known string[] the options besides those of every layer
---@param item string? the option that a lone list item, or a lone argument, stands for
---@return vela.Layer
function Layer._new(kind, options, known, item)
  local owner = "plot." .. kind
  local bare = type(options) ~= "table" or item == "values" and type(options[1]) == "number"
  if item and bare then options = { options } end
  if options == nil then fail("%s needs options, such as { %s = ... }", owner, known[1]) end
  local given = check.options(options, list.join(known, { "data", "label", "colour", "opacity", "axis" }), owner)
  if #given > (item and 1 or 0) then fail("%s takes named options, such as { %s = ... }", owner, known[1]) end
  options = list.merged(item and { [item] = given[1] }, given)
  style.choice(options.axis, { x2 = true, y2 = true }, "second axis")
  style.choice(options.dash, style.DASHES, "dash")
  style.choice(options.shape, style.SHAPES, "shape")
  for _, name in ipairs { "width", "size", "opacity", "rotate" } do check.number(options[name] or 0, name) end
  if options.opacity and (options.opacity < 0 or options.opacity > 1) then fail "opacity must be from 0 to 1" end
  if options.data and check.instance(options.data, Table, "data"):has(options.colour)
    and not style.is_colour(options.colour) then
    fail('"%s" is a column, and no colour: plot.points takes colour_by = "%s"', options.colour, options.colour)
  end
  return setmetatable({ kind = kind, options = options, strokes = {}, names = {},
    colour = options.colour and style.colour(options.colour), label = text.check(options.label or nil, "a label"),
    marks = marks.union(options.data and options.data.marks) }, Layer)
end

---@param value any
---@return boolean whether it is a column of numbers, of which none is missing or infinite
function Layer._is_clean(value)
  local totals = getmetatable(value) == column.class and value:kind() == "number" and column_math.totals(value)
  return totals and totals.count == #value and check.is_finite(totals.sum)
end

---The numbers of an option, with NaN for those that are missing or infinite.
---@param name string
---@param count? integer how many there must be; a single number is then repeated
---@param value? any in place of the option's
---@return number[]
function Layer:_numbers(name, count, value)
  value = value or self.options[name]
  local what = ("%s of plot.%s"):format(name, self.kind)
  if type(value) == "string" then
    if not self.options.data then fail('%s names the column "%s", so it needs data = a table', what, value) end
    self.names[name == "values" and "x" or name], value = value, self.options.data:column(value)
  end
  local single = type(value) == "number"
  if not single and type(value) ~= "table" and getmetatable(value) ~= column.class then
    fail("%s must be a list, a column or a column's name, not %s", what, check.describe(value))
  end
  if count and not single and #value ~= count then fail("%s has %d values, but x has %d", what, #value, count) end
  if Layer._is_clean(value) then return value:list() end
  local numbers, length = {}, count or (single and 1 or #value)
  for i = 1, length do
    local number = single and value or value[i]
    if number ~= nil and type(number) ~= "number" then
      fail("%s must hold numbers, but item %d is %s", what, i, check.describe(number))
    end
    numbers[i] = check.is_finite(number) and number or NAN
  end
  return numbers
end

---The weights of an option that is a column of a chain.
---@param name string
---@return number[]?
function Layer:_weights(name)
  local value = self.options[name]
  local data = self.options.data
  local found = column.weights(type(value) == "string" and data and data:column(value) or value)
  return found and found:list()
end

---Drops the rows where `x`, or `y` if given, is missing, and says so.
---@param x number[]
---@param y? number[]
---@param ... number[] more lists of the same rows
---@return number[] ... the same lists
function Layer:_complete(x, y, ...)
  local kept = {}
  for i = 1, #x do
    if x[i] == x[i] and (not y or y[i] == y[i]) then kept[#kept + 1] = i end
  end
  if #kept == #x then return x, y, ... end
  note("plot.%s leaves out %d of %d rows for a missing or infinite value", self.kind, #x - #kept, #x)
  return table.unpack(list.map({ x, y, ... }, function(values)
    return list.map(kept, function(i) return values[i] end)
  end))
end

---A line in this layer's width and dash. The opacity of a filled layer is that of its fill alone.
---@param x number[]
---@param y number[]
---@param look? table more fields
---@return vela.Stroke
function Layer:_line(x, y, look)
  local options, filled = self.options, self.strokes[1] and self.strokes[1].kind == "fill"
  local stroke = { kind = "line", x = x, y = y, width = options.width, dash = options.dash,
    opacity = not filled and options.opacity or nil }
  for name, value in pairs(look or {}) do stroke[name] = stroke[name] or value end
  return stroke
end

---@param ... vela.Stroke the last is the one that the legend shows, over the first fill if there is one
---@return vela.Layer
function Layer:_add(...)
  self.strokes = list.join(self.strokes, { ... })
  return self
end

---@param value any
---@param what string
---@param open? boolean whether an end may be left out
---@return number first false or nil if it is left out
---@return number second
function Layer._pair(value, what, open)
  if type(value) ~= "table" or #value > 2 then fail("%s must be two numbers in braces, such as { 0, 1 }", what) end
  for i = 1, 2 do
    if value[i] or not open then check.number(value[i], "each number of " .. what) end
  end
  return value[1], value[2]
end

return Layer
