-- A plot: layers on one pair of axes, or a grid of other plots. Plots never change; methods give new ones.

local Layer = require "vela.plot.layer"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local style = require "vela.plot.style"
local text = require "vela.plot.text"

---@class vela.AxisOptions
---@field label? vela.Text by default, the symbol of the column shown
---@field range? number[] its two ends; either may be false, to follow the data
---@field log? boolean a logarithmic scale
---@field reverse? boolean runs from high to low, as for magnitudes
---@field ticks? false|(number|{ [1]: number, [2]: vela.Text })[] positions, or pairs of a position and its name
---@field numbers? boolean false leaves the ticks unnumbered
---@field tilt? boolean slants the numbers of an x axis, for narrow panels
---@field of? fun(value: number): number makes x2 or y2 a second scale for the first axis; it must be monotonic

---@class vela.FigureOptions
---@field title? vela.Text above the plot
---@field size? number[] width and height in inches
---@field dpi? number dots an inch of a PNG file; 200, or as few as 100 in a large corner or trace plot
---@field font? string a family that your system has, such as "serif" or "Times New Roman"; a sans serif unless given
---@field font_size? number of the labels, in points; 10. Lines and points grow with it
---@field marks? string[] more marks to show, such as those of a fit that the numbers came from

---@class vela.PlotOptions: vela.FigureOptions
---@field x? vela.Text|vela.AxisOptions the bottom axis, or just its label
---@field y? vela.Text|vela.AxisOptions the left axis
---@field x2? vela.Text|vela.AxisOptions the top axis
---@field y2? vela.Text|vela.AxisOptions the right axis
---@field legend? false|"top left"|"top right"|"bottom left"|"bottom right"|"above"|"right" its place, or none
---@field frame? boolean false leaves out the frame and its axes

---@class vela.PanelsOptions: vela.FigureOptions
---@field columns? integer panels a row; by default they all stand in one
---@field widths? number[] the columns' relative widths
---@field heights? number[] the rows' relative heights
---@field share_x? boolean each column has one x axis, numbered at the bottom
---@field share_y? boolean each row has one y axis, numbered on the left

---@class vela.Plot
---@field marks string[]
---@field options table
---@field layers vela.Layer[]
---@field cells (vela.Plot|false)[]? the panels of a grid, row by row
---@field insets { plot: vela.Plot, x: number[], y: number[] }[]
local Plot = { __name = "plot" }
Plot.__index = Plot

local PLOT_OPTIONS = { "title", "x", "y", "x2", "y2", "legend", "frame", "size", "dpi", "font", "font_size", "marks" }
local PANELS_OPTIONS = { "columns", "widths", "heights", "share_x", "share_y", "title", "size", "dpi", "font",
  "font_size", "marks" }
local AXIS_OPTIONS = { "label", "range", "log", "reverse", "ticks", "numbers", "tilt", "of" }
local LEGENDS = list.positions { "top left", "top right", "bottom left", "bottom right", "above", "right" }
local LARGEST_INCHES, FEWEST_DOTS = 200, 30

---@param name string
---@param given any
---@return vela.AxisOptions
local function checked_axis(name, given)
  local what = "the " .. name .. " axis"
  if not list.is_plain(given) then return { label = text.check(given, what) } end
  local axis = list.merged(check.options(given, AXIS_OPTIONS, what))
  axis.label = text.check(axis.label or axis[1], "the label of " .. what)
  local low, high = Layer._pair(axis.range or {}, "the range of " .. what, true)
  if low and low == high then fail("the range of %s is empty", what) end
  if axis.log and math.min(low or 1, high or 1) <= 0 then fail("the range of %s must be positive for log", what) end
  if axis.of ~= nil and (type(axis.of) ~= "function" or #name == 1) then fail "`of` is a function, for x2 or y2" end
  if axis.ticks and type(axis.ticks) ~= "table" then fail("the ticks of %s must be a list, or false", what) end
  axis.ticks = axis.ticks and list.map(axis.ticks, function(tick)
    if type(tick) ~= "table" then return { check.number(tick, "a tick") } end
    return { check.number(tick[1], "a tick"), text.check(tick[2], "a tick's name") }
  end)
  return axis
end

---@param plot vela.Plot a new one
---@param items table
local function add_layers(plot, items)
  for _, position in ipairs(list.filter(list.keys(items), math.tointeger)) do
    local item = items[position]
    local class = getmetatable(item)
    if class == Layer or class == Plot and not item.cells then
      plot.layers = list.join(plot.layers, class == Layer and { item } or item.layers)
      plot.marks = marks.union(plot.marks, item.marks)
    elseif type(item) == "table" and not class then
      add_layers(plot, item)
    elseif item then
      fail("a plot holds layers, such as plot.points { x = ..., y = ... }, not %s", check.describe(item))
    end
  end
end

---@param sizes any
---@param count integer
---@param what string
local function check_sizes(sizes, count, what)
  if sizes == nil then return end
  if type(sizes) ~= "table" or #sizes ~= count then fail("%s must be a list of %d numbers", what, count) end
  for _, size in ipairs(sizes) do
    if check.number(size, "each of " .. what) <= 0 then fail("each of %s must be positive", what) end
  end
end

---@param font any
---@param size any
local function check_font(font, size)
  if font ~= nil and not check.text(font, "font"):find "^%w[%w -]*$" then
    fail('font must be the name of a family, in letters, digits and spaces, not "%s"; its size is font_size', font)
  elseif size ~= nil and (check.number(size, "font_size") < 2 or size > 72) then
    fail("font_size is in points, from 2 to 72, not %g", size)
  end
end

---A copy with more layers on top, or with other options: `p:with { plot.rule { y = 0 }, title = "Residuals" }`.
---@param changes vela.PlotOptions|vela.PanelsOptions
---@return vela.Plot
function Plot:with(changes)
  changes = check.options(getmetatable(changes) == Layer and { changes } or changes,
    self.cells and PANELS_OPTIONS or PLOT_OPTIONS, self.cells and "plot.panels" or "plot")
  if type(changes.marks or {}) ~= "table" then fail "marks must be a list, such as fit.marks" end
  local plot = setmetatable(list.merged(self), Plot)
  local options = list.merged(self.options, changes)
  plot.options, plot.marks = options, marks.union(self.marks, changes.marks, marks.of_run())
  options.title = text.check(options.title, "the title")
  style.choice(options.legend or nil, LEGENDS, "place for a legend")
  check_sizes(options.size, 2, "size")
  if options.size and math.max(table.unpack(options.size)) > LARGEST_INCHES then
    fail("size is in inches, and at most %d", LARGEST_INCHES)
  end
  check_font(options.font, options.font_size)
  if options.dpi ~= nil and check.number(options.dpi, "dpi") < FEWEST_DOTS then
    fail("dpi must be at least %d, not %g", FEWEST_DOTS, options.dpi)
  end
  if self.cells then
    if #changes > 0 then fail "a grid of panels takes no layers; add them to its plots first" end
    options.columns = check.count(options.columns or #self.cells, "columns")
    check_sizes(options.widths, options.columns, "widths")
    check_sizes(options.heights, math.ceil(#self.cells / options.columns), "heights")
    return plot
  end
  for _, name in ipairs { "x", "y", "x2", "y2" } do
    options[name] = list.merged(self.options[name], checked_axis(name, changes[name]))
  end
  add_layers(plot, changes)
  return plot
end

---A copy with another plot inside it. `x` and `y` give the ends of the inset's frame, as fractions of this one's.
---@param inset vela.Plot
---@param place { x: number[], y: number[] }
---@return vela.Plot
function Plot:inset(inset, place)
  place = check.options(place, { "x", "y" }, "inset")
  for _, name in ipairs { "x", "y" } do
    local low, high = Layer._pair(place[name], name .. " of an inset")
    if low < 0 or low >= high or high > 1 then fail("%s of an inset must rise, between 0 and 1", name) end
  end
  local plot = self:with { marks = check.instance(inset, Plot, "an inset").marks }
  plot.insets = list.join(self.insets, { { plot = inset, x = place.x, y = place.y } })
  return plot
end

---@param spec any
---@return vela.Plot
function Plot._new(spec) return Plot.with({ options = {}, layers = {}, insets = {}, marks = {} }, spec) end

---Plots in a grid, row by row, with their frames aligned; `false` leaves a cell empty. Grids may hold grids.
---@param spec vela.PanelsOptions
---@return vela.Plot
function Plot.panels(spec)
  local grid, options = { options = {}, layers = {}, insets = {}, marks = {}, cells = {} }, {}
  for key, value in pairs(check.options(spec, PANELS_OPTIONS, "plot.panels")) do
    if math.type(key) == "integer" then
      grid.cells[key] = value and check.instance(value, Plot, "each panel")
      grid.marks = marks.union(grid.marks, value and value.marks or nil)
    else
      options[key] = value
    end
  end
  for i = 1, math.max(0, table.unpack(list.keys(grid.cells))) do grid.cells[i] = grid.cells[i] or false end
  if not list.find(grid.cells, getmetatable) then fail "plot.panels needs at least one plot" end
  return Plot.with(grid, options)
end

function Plot:__tostring()
  local count = self.cells and #list.filter(self.cells, getmetatable) or #self.layers
  return ('%sa plot of %s; :show() draws it and :save "name.png" writes it'):format(marks.banner(self.marks),
    layout.counted(count, self.cells and "panel" or "layer"))
end

---Draws the plot in a window if gnuplot has one and there is a display, and otherwise in the terminal.
---A failure of gnuplot does not stop the script: it is reported, and vela ends with status 1.
---@return nil
function Plot:show() require("vela.plot.gnuplot").show(self) end

---Writes the plot as PNG, SVG or PDF, by the path's extension, whole or not at all. A relative path goes under
---`--out`. A failure to draw or write does not stop the script: it is reported, and vela ends with status 1.
---@param path string
---@return string? path where it went, or nil
---@return string? problem
function Plot:save(path)
  local written, problem = require("vela.plot.gnuplot").save(self, path)
  if written then return written end
  return nil, problem
end

---A gnuplot script that holds its own data. Without a format it draws on whatever terminal gnuplot has;
---with one, gnuplot writes that file to its standard output.
---@param format? "png"|"svg"|"pdf"
---@return string
function Plot:script(format) return (require("vela.plot.gnuplot").script(self, format)) end

return Plot
