-- The one style: sizes in points, and the colour-blind-safe palette of Okabe and Ito.

local check = require "vela.base.check"
local list = require "vela.base.list"

local style = {
  EM = 10,
  LINE_HEIGHT = 12,
  SMALL = 0.9, -- tick numbers and legends, in ems
  LINE = 1.4,
  THIN = 0.6,
  POINT_RADIUS = 2.2,
  TICK = 3.5,
  -- Overlays take these in turn, so that they differ in grey print too.
  CYCLE = { "blue", "red", "green", "purple", "orange", "sky", "black" },
  DASH_CYCLE = { "solid", "dashed", "dash-dot", "dotted" },
  SHAPE_CYCLE = { "circle", "square", "triangle", "diamond" },
}

local COLOURS = { blue = "#0072b2", red = "#d55e00", green = "#009e73", purple = "#cc79a7", orange = "#e69f00",
  sky = "#56b4e9", yellow = "#f0e442", grey = "#808080", black = "#000000" }

style.DASHES = { solid = "solid", dashed = "(7,6)", dotted = "(1,5)", ["dash-dot"] = "(9,5,1,5)" }

-- gnuplot's point types, filled and open, and a character for terminals.
style.SHAPES = { circle = { 7, 6, "o" }, square = { 5, 4, "#" }, triangle = { 9, 8, "^" }, diamond = { 13, 12, "%" },
  cross = { 2, 2, "x" }, plus = { 1, 1, "+" } }

---@generic T
---@param cycle T[]
---@param index integer
---@return T
function style.nth(cycle, index) return cycle[(index - 1) % #cycle + 1] end

---@param name any nil, or a key of `choices`
---@param choices table<string, any>
---@param kind string
---@return string? name
function style.choice(name, choices, kind)
  if name ~= nil and not choices[name] then check.unknown(kind, name, list.keys(choices)) end
  return name
end

---@param name any
---@return boolean
function style.is_colour(name) return COLOURS[name] ~= nil end

---@param colour any a name or "#rrggbb"
---@return string hex
function style.colour(colour)
  if type(colour) == "string" and colour:find "^#%x%x%x%x%x%x$" then return colour end
  return COLOURS[style.choice(colour, COLOURS, "colour")]
end

return style
