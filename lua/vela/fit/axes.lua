-- What a Gaussian says of any quantity, to first order, without its covariance ever being made. It is given as a
-- function of standard normal scores: first the shared ones, and then the members'.

local chart = require "vela.core.chart"
local column = require "vela.core.column"
local list = require "vela.base.list"
local random = require "vela.core.random"

local axes = {}

local STEP = 1e-3 -- of differences, in scores
local AGREEMENT = 1e-3

---@param values_at fun(scores: vela.Column): vela.Column
---@param dimension integer
---@param shared integer
---@return vela.Column variances of each value
function axes.variances(values_at, dimension, shared)
  local direction, stream = list.filled(dimension, 0.0), random.new(1, 1)
  local function along(scores) return ((values_at(STEP * scores) - values_at(-STEP * scores)) / (2 * STEP)) ^ 2 end
  local function one_by_one(first, last)
    local sums = along(column.new(direction))
    for place = first, last do
      direction[place] = 1.0
      sums, direction[place] = sums + along(column.new(direction)), 0.0
    end
    return sums
  end
  local function all_members()
    return along(column.new(list.generate(dimension, function(place)
      return place <= shared and 0.0 or stream:uniform() < 0.5 and -1.0 or 1.0
    end)))
  end
  -- A value that follows one member alone moves as far whichever way the others go.
  local of_shared, first = one_by_one(1, shared), all_members()
  for _ = 1, shared < dimension and 20 or 0 do
    local other = all_members()
    if ((first - other) ^ 2 - (AGREEMENT * (of_shared + first)) ^ 2):max() > 0 then
      return of_shared + one_by_one(shared + 1, dimension)
    end
  end
  return of_shared + first
end

---@param peak vela.core.Mode
---@return vela.Column widths of its coordinates
function axes.widths(peak)
  local function point(scores) return (chart.point(peak.chart, scores)) end
  return axes.variances(point, #peak.coordinates, (chart.shape(peak.chart))) ^ 0.5
end

return axes
