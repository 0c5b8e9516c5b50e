-- One side of a panel: its ticks, numbers and label, and the room that they need.

local fail = require "vela.base.fail"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local style = require "vela.plot.style"
local ticks = require "vela.plot.ticks"

---@class vela.Axis
---@field name "x"|"y"|"x2"|"y2"
---@field options vela.AxisOptions
---@field extent vela.Extent
---@field label vela.Text?
---@field numbered boolean
---@field used boolean whether it has ticks of its own
---@field crowded boolean? whether a neighbour stands too close for numbers to stick out at the ends
---@field from number? the value at the left or bottom end; nil leaves the range to gnuplot
---@field to number?
---@field major { at: number, text: vela.Text?, named: boolean? }[]
---@field minor number[]
---@field depth number of the numbers, away from the frame
local Axis = {}
Axis.__index = Axis

local SLANT = math.sqrt(0.5)

---@param name "x"|"y"|"x2"|"y2"
---@param options vela.AxisOptions
---@param extent vela.Extent
---@return vela.Axis
function Axis._new(name, options, extent)
  return setmetatable({ name = name, options = options, extent = extent, label = options.label, major = {}, minor = {},
    numbered = options.numbers ~= false and options.ticks ~= false, used = #name == 1 or options.of ~= nil }, Axis)
end

---@return boolean
function Axis:_horizontal() return self.name:sub(1, 1) == "x" end

---@return table[] ticks those that are given a number or a name
function Axis:_numbered() return self.numbered and self.major or {} end

---@param value number
---@return number fraction of the way along the axis
function Axis:_fraction(value)
  local from, to = self.extent:_even(self.from), self.extent:_even(self.to)
  return (self.extent:_even(value) - from) / (to - from)
end

---The ends of the scale that is numbered, and where each of its values stands on the axis.
---@param axis vela.Axis
---@return number low
---@return number high
---@return fun(value: number): number position
local function scale(axis)
  local of = axis.options.of or function(value) return value end
  local first, last = of(axis.from), of(axis.to)
  if type(first) ~= "number" or type(last) ~= "number" or (first - last) / (first - last) ~= 1 then
    fail("`of` must give the %s axis two different finite ends, not %s and %s", axis.name, first, last)
  end
  local low, high = math.min(first, last), math.max(first, last)
  return low, high, not axis.options.of and of or function(value)
    local wanted = math.max(low, math.min(value, high)) -- rounding may put a tick just past an end
    return gsl.root(function(at) return of(at) - wanted end, axis.from, axis.to)
      or fail("`of` must be finite all along the %s axis", axis.name)
  end
end

---@param axis vela.Axis
---@param device vela.Device
---@param piece vela.Text
---@return number along the axis
---@return number across it
local function footprint(axis, device, piece)
  local width, height = device:_measure(piece, style.SMALL)
  if not axis:_horizontal() then return height, width end
  if axis.options.tilt and not device.text then return height, (width + height / 2) * SLANT end
  return width, height
end

---@param axis vela.Axis
---@param device vela.Device
---@param length number
---@param position fun(value: number): number
---@return vela.Fitter
local function fitter(axis, device, length, position)
  local gap = (axis:_horizontal() and not axis.options.tilt and 1 or 0.45) * style.EM
  if device.text then gap = 1.1 * style.EM end
  return function(candidates)
    local roomy, shown, previous, previous_half = true, {}, nil, 0
    for _, tick in ipairs(candidates) do
      local at, half = axis:_fraction(position(tick.value)) * length, footprint(axis, device, tick.text) / 2
      if previous and math.abs(at - previous) < half + previous_half + gap then roomy = false end
      if not axis.crowded or at >= half - 1 and at <= length - half + 1 then shown[#shown + 1] = tick end
      previous, previous_half = at, half
    end
    return roomy, shown
  end
end

---Chooses the ticks for an axis about `length` points long.
---@param device vela.Device
---@param length number
function Axis:_graduate(device, length)
  self.major, self.minor, self.depth = {}, {}, 0
  if not self.used or self.options.ticks == false then return end
  if not self.from then
    self.depth = select(2, footprint(self, device, "−0.000")) + 0.6 * style.EM
    return
  end
  local low, high, position = scale(self)
  if self.options.ticks then
    for _, tick in ipairs(self.options.ticks --[[@as table[] ]]) do
      local value, name = tick[1], tick[2]
      local text = name or ("%.10g"):format(value):gsub("^%-", "−")
      local major = { at = position(value), named = name ~= nil, text = text }
      if value >= low and value <= high then table.insert(self.major, major) end
    end
  else
    local log = self.options.log or self.extent.log and not self.options.of
    -- The panels of a grid have the same few axes.
    local key = self.options.of and {} or ("%s %q %q %.6f %s %s %s"):format(self.name, self.from, self.to, length,
      log, self.crowded, self.options.tilt)
    device.ticks = device.ticks or {}
    device.ticks[key] = device.ticks[key]
      or { (log and ticks.logarithmic or ticks.linear)(low, high, fitter(self, device, length, position)) }
    local major, minor = table.unpack(device.ticks[key])
    self.major = list.map(major, function(tick) return { at = position(tick.value), text = tick.text } end)
    if length > 13 * style.EM and not device.text then
      self.minor = list.map(minor, function(tick) return position(tick.value) end)
    end
  end
  for _, tick in ipairs(self:_numbered()) do
    local gap = self:_horizontal() and (device.text and 0 or 0.5) or 0.6
    self.depth = math.max(self.depth, select(2, footprint(self, device, tick.text)) + gap * style.EM)
  end
end

---@param device vela.Device
---@return number room for the numbers and the label, away from the frame
function Axis:_room(device)
  if not self.label or self.label == "" then return self.depth end
  local width, height = device:_measure(self.label)
  if not device.text then return self.depth + height + 0.5 * style.EM end
  -- A terminal cannot turn text: a short y label stands beside the numbers, and a long one above the frame.
  if self:_horizontal() then return self.depth + height end
  if self:_label_on_top(device) then return self.depth end
  return self.depth + (width + 0.6 * style.EM)
end

---@param device vela.Device
---@return boolean
function Axis:_label_on_top(device)
  return device.text and not self:_horizontal() and device:_measure(self.label or "") > 9 * style.EM
end

---@param device vela.Device
---@param length number
---@return number before how far the numbers stick out of the axis' start
---@return number after and of its end
function Axis:_overhang(device, length)
  local before, after = 0, 0
  for _, tick in ipairs(self:_numbered()) do
    local at, half = self:_fraction(tick.at) * length, footprint(self, device, tick.text) / 2
    before, after = math.max(before, half - at), math.max(after, at + half - length)
  end
  return before, after
end

return Axis
