-- Round numbers for an axis, as many as fit without touching.

local list = require "vela.base.list"

local ticks = {}

---@class vela.Tick
---@field value number
---@field text string? nil for a minor tick

---Whether numbered ticks have room, and those of them that do not stick out of the axis.
---@alias vela.Fitter fun(numbered: vela.Tick[]): boolean, vela.Tick[]

local MOST = 8
local MINOR_PARTS = { [1] = 5, [2] = 4, [5] = 5 }

---@param value number
---@param step number the least difference to show
---@param size number of the axis' largest value
---@return string
function ticks.format(value, step, size)
  local last = math.floor(math.log(step, 10) + 1e-9)
  if math.abs(step / 10 ^ last - math.floor(step / 10 ^ last + 0.5)) > 1e-6 then last = last - 1 end
  local written = ("%." .. math.min(20, math.max(0, -last)) .. "f"):format(value)
  if size >= 1e7 or size < 1e-4 then
    local digits = value == 0 and 0 or math.floor(math.log(math.abs(value), 10) + 1e-9) - last
    written = ("%." .. math.max(0, digits) .. "e"):format(value):gsub("e%+00", ""):gsub("e%+?(%-?)0*", "e%1")
  end
  return (written:gsub("%-", "−"))
end

---@param low number
---@param high number
---@param step number
---@param numbered boolean?
---@return vela.Tick[]
local function multiples(low, high, step, numbered)
  local found = {}
  for k = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) do
    found[#found + 1] = { value = k * step,
      text = numbered and ticks.format(k * step, step, math.max(-low, high)) or nil }
  end
  return found
end

---@param low number
---@param high number
---@param fits vela.Fitter
---@return vela.Tick[] numbered
---@return vela.Tick[] minor
function ticks.linear(low, high, fits)
  local power, best = 10.0 ^ math.floor(math.log((high - low) / MOST, 10)), {}
  -- The rounder steps come first; the others are for panels too small to hold two of those.
  for _, steps in ipairs { { 1, 2, 5, 10, 20, 50 }, { 2.5, 3, 4, 6, 8, 15, 25, 30, 40, 60, 100 } } do
    for _, multiple in ipairs(steps) do
      local all = multiples(low, high, multiple * power, true)
      local roomy, shown = fits(all)
      if roomy and #all <= MOST and #shown > #best then
        best = shown
        local parts = MINOR_PARTS[multiple] or MINOR_PARTS[multiple / 10] or 2
        if #shown >= 2 then return shown, multiples(low, high, multiple * power / parts) end
      end
    end
  end
  return best, {}
end

---@param low number
---@param high number
---@param digits integer[]
---@param stride integer decades from one to the next
---@return vela.Tick[]
local function decades(low, high, digits, stride)
  local found = {}
  for power = math.floor(math.log(low, 10) / stride) * stride, math.ceil(math.log(high, 10)), stride do
    for _, digit in ipairs(digits) do
      local value = digit * 10.0 ^ power
      if value >= low * (1 - 1e-9) and value <= high * (1 + 1e-9) then
        found[#found + 1] = { value = value, text = ticks.format(value, value, low < 1e-4 and low or high) }
      end
    end
  end
  return found
end

---@param low number
---@param high number
---@param fits vela.Fitter
---@return vela.Tick[] numbered
---@return vela.Tick[] minor
function ticks.logarithmic(low, high, fits)
  local minor = list.map(high / low < 1e9 and decades(low, high, { 1, 2, 3, 4, 5, 6, 7, 8, 9 }, 1) or {},
    function(tick) return { value = tick.value } end)
  for stride = 0, 200 do
    local all = decades(low, high, stride == 0 and { 1, 2, 5 } or { 1 }, math.max(1, stride))
    if #all < 2 or stride == 0 and #all < 3 then break end
    local roomy, shown = fits(all)
    if roomy and #all <= MOST + 1 then return shown, minor end
  end
  return ticks.linear(low, high, fits)
end

return ticks
