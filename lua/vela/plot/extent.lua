-- The range of an axis, gathered from the strokes drawn against it. Panels that share an axis share one.

local fail = require "vela.base.fail"

---@class vela.Extent
---@field log boolean
---@field reverse boolean
---@field fixed_low number?
---@field fixed_high number?
---@field low number of the data
---@field high number
---@field flush table<number, boolean> values at which the axis may end without a margin
local Extent = {}
Extent.__index = Extent

local MARGIN = 0.05

---@return vela.Extent
function Extent._new()
  return setmetatable({ low = math.huge, high = -math.huge, flush = {}, log = false, reverse = false }, Extent)
end

---@param options vela.AxisOptions
function Extent:_obey(options)
  local low, high = table.unpack(options.range or {}, 1, 2)
  if low and high and low > high then low, high, self.reverse = high, low, true end
  self.fixed_low, self.fixed_high = low or self.fixed_low, high or self.fixed_high
  self.log, self.reverse = options.log or self.log, options.reverse or self.reverse
end

---@param value number
---@return boolean
function Extent:_cuts(value)
  return math.abs(value) < math.huge and (value < (self.fixed_low or value) or value > (self.fixed_high or value))
end

---@param stroke vela.Stroke
---@param name "x"|"y"
---@param across vela.Extent the other axis: what its range cuts off does not count
function Extent:_cover(stroke, name, across)
  if stroke.relative then return end
  local values, others = stroke[name], stroke[name == "x" and "y" or "x"]
  local low, high, least = math.huge, -math.huge, self.log and 0 or -math.huge
  for i = 1, #values do
    local value = values[i]
    if value > least and value < math.huge and (value < low or value > high) and not across:_cuts(others[i]) then
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  if stroke.floor == name and not self.log then low, self.flush[0] = math.min(low, 0), self.flush[0] ~= false end
  if stroke.flush == name then
    self.flush[low], self.flush[high] = self.flush[low] ~= false, self.flush[high] ~= false
  end
  if stroke.kind == "points" then self.flush[low], self.flush[high] = false, false end
  self.low, self.high = math.min(self.low, low), math.max(self.high, high)
end

---@param value number
---@return number value on the scale that is even along the axis
function Extent:_even(value) return self.log and math.log(value) or value end

---@return number? low nil when there is nothing to go by
---@return number? high
function Extent:_range()
  local low, high = self.fixed_low or self.low, self.fixed_high or self.high
  if math.abs(low) == math.huge or math.abs(high) == math.huge then return nil end
  if self.log and low <= 0 then fail "a logarithmic axis needs a positive range" end
  local from, to = self:_even(low), self:_even(high)
  local empty = to - from <= 1e-11 * math.abs(to)
  local margin = MARGIN * (to - from)
  if empty then margin = math.max(from - to, 0) + (to == 0 and 1 or 0.1 * math.abs(to)) end
  if not self.fixed_low and (empty or not self.flush[low]) then
    low = self.log and math.exp(from - margin) or from - margin
  end
  if not self.fixed_high and (empty or not self.flush[high]) then
    high = self.log and math.exp(to + margin) or to + margin
  end
  return low, high
end

return Extent
