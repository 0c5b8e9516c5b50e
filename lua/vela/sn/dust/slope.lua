-- The straight line that the Tripp formula would fit through a dust model's magnitudes, and what is left about it.

local Dust = require "vela.sn.dust.model" ---@class vela.Dust
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local gsl = require "vela.core.gsl"

---The supernovae through which a dust model's Tripp line is fitted.
---@class vela.DustSample
---@field colours? number[] its range of colour; { -0.15, 0.15 }
---@field high_fraction? number the share of hosts in the high-mass bin, before the colour cut; 0.5

local INTERVALS = 300 -- of Simpson's rule in colour; five sums share its nodes, where GSL takes one at a time
local GREATEST_GAMMA = 100

---@param sample vela.DustSample?
---@return number lowest
---@return number highest
---@return number high_fraction
local function read_sample(sample)
  sample = check.options(sample, { "colours", "high_fraction" }, "a dust model's sample")
  local colours = sample.colours or { -0.15, 0.15 }
  if type(colours) ~= "table" or #colours ~= 2 then fail "colours must be a range, such as { -0.15, 0.15 }" end
  local lowest, highest = check.number(colours[1], "a colour"), check.number(colours[2], "a colour")
  if lowest >= highest then fail("colours must rise, not go from %g to %g", lowest, highest) end
  local high_fraction = check.number(sample.high_fraction or 0.5, "high_fraction")
  if high_fraction < 0 or high_fraction > 1 then fail("high_fraction must be from 0 to 1, not %g", high_fraction) end
  return lowest, highest, high_fraction
end

---@param model vela.Dust
---@param sample vela.DustSample?
---@return { slope: number, offset: number }
local function tripp_line(model, sample)
  local lowest, highest, high_fraction = read_sample(sample)
  local total, c_sum, cc_sum, m_sum, cm_sum = 0, 0, 0, 0, 0
  for i = 0, INTERVALS do
    local c = lowest + (highest - lowest) * i / INTERVALS
    local rule = (i == 0 or i == INTERVALS) and 1 or 2 + 2 * (i % 2)
    local high, low = model:_predict(c, "high"), model:_predict(c, "low")
    local high_weight, low_weight = rule * high_fraction * high.density, rule * (1 - high_fraction) * low.density
    local weight, shift = high_weight + low_weight, high_weight * high.shift + low_weight * low.shift
    total, c_sum, cc_sum = total + weight, c_sum + weight * c, cc_sum + weight * c * c
    m_sum, cm_sum = m_sum + shift, cm_sum + shift * c
  end
  if total < 1e-100 then fail("the dust model has no supernovae with colours from %g to %g", lowest, highest) end
  local slope = (cm_sum - c_sum * m_sum / total) / (cc_sum - c_sum * c_sum / total)
  return { slope = slope, offset = (m_sum - slope * c_sum) / total }
end

---The effective Tripp slope β: that of the least-squares line through the model's magnitudes against colour.
---@param sample? vela.DustSample
---@return number
function Dust:slope(sample) return tripp_line(self, sample).slope end

---Each model's line through the default sample, found once, as models do not change.
local default_lines = setmetatable({}, { __mode = "k" })

---The bias δ(c): the mean magnitude shift at one colour, less the Tripp line of |c| < 0.15 and equal mass bins.
---@param colour number
---@param host number|"high"|"low" a mass bin, or the host's log10 stellar mass
---@param reference? vela.Dust the model whose line is taken off, so that two models compare; this one
---@return number
function Dust:bias(colour, host, reference)
  reference = check.instance(reference or self, Dust, "the reference")
  default_lines[reference] = default_lines[reference] or tripp_line(reference)
  local line = default_lines[reference]
  return self:shift(colour, host) - line.slope * colour - line.offset
end

---The shape γ of the reddening, the same in both bins and at unchanged means, that gives this model a Tripp slope.
---@param slope number such as `vela.dust.P23:slope()`
---@param sample? vela.DustSample
---@return number gamma from 1 to 100
function Dust:gamma_for_slope(slope, sample)
  check.number(slope, "the slope")
  local function excess(gamma) return self:with { gamma = gamma }:slope(sample) - slope end
  local lower, upper = 1, GREATEST_GAMMA
  local at_lower, at_upper = excess(lower), excess(upper)
  if at_lower * at_upper > 0 then
    fail("no gamma gives a slope of %g: the slope is %.3f at gamma = %d and %.3f at %d",
      slope, slope + at_lower, lower, slope + at_upper, upper)
  end
  return (assert(gsl.root(excess, lower, upper)))
end
