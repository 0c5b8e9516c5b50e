-- A population whose Gaussian R_B is cut off below `R_B_min`.

local Expression = require "vela.model.expression"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

local floor = {}

local LEAST_SD = 1e-6
-- A mean that lies further below the floor, in standard deviations, is taken to lie there: R_B hugs the floor anyway.
local FURTHEST_BELOW = 8
local USUAL_GAP = 2 -- from the floor up to the mean
local ESTIMATE_SLICES, SLICES, FINER_SLICES = 2, 5, 16

local function max(a, b) return Expression.apply("max", a, b) end

---@param p table the slots
---@return vela.Expression mean
---@return vela.Expression sd
---@return vela.Expression score of the floor
function floor.gaussian(p)
  local sd = max(p.sigma_R_B, LEAST_SD)
  local mean = max(p.R_B, p.R_B_min - FURTHEST_BELOW * sd)
  return mean, sd, (p.R_B_min - mean) / sd
end

---@param p table<string, vela.Value> the slots and `weight`
---@return table<string, vela.Value> slots as the kernel of the density takes them
function floor.for_density(p)
  if not p.R_B_min then return list.merged(p, { R_B_gap = math.huge }) end
  local mean, sd, score = floor.gaussian(p)
  return list.merged(p, { R_B = mean, sigma_R_B = sd, R_B_gap = mean - p.R_B_min,
    weight = p.weight / functions.normal_cdf(-score) })
end

---@param score vela.Expression
---@return vela.Expression[] sums of a standard normal's density times 1, x and x², from there upwards
local function tail_sums(score)
  local mass, height = functions.normal_cdf(-score), functions.exp(-score ^ 2 / 2) / math.sqrt(2 * math.pi)
  return { mass, height, mass + score * height }
end

---The mean of R_B in this population, after any cut at `R_B_min`: an expression, for `derived`.
---@param self vela.Population
---@return vela.Value
function floor.mean_R_B(self)
  if not self.R_B_min then return self.R_B end
  local mean, sd, score = floor.gaussian(self)
  local sums = tail_sums(score)
  return mean + sd * sums[2] / sums[1]
end

---The data fix the mean and the spread of what is left above the floor. As sigma_R_B grows those change ever less, so
---its posterior has a long tail, along which R_B falls. To a few per cent, a mean that lies y sigma_R_B above the floor
---needs an R_B that lies y − exp(−0.65 y²) / y above it. This follows that, to first order about a usual mean.
---@param p table the slots
---@param of_mean vela.Bend
---@return table<string, vela.Bend> bends by slot
function floor.bends(p, of_mean)
  local y_squared = USUAL_GAP ^ 2 / (p.sigma_R_B ^ 2 + 0.01)
  local cut = functions.exp(-0.65 * y_squared)
  local slope, usual = 1 + cut * (1 / y_squared + 1.3), p.R_B_min + USUAL_GAP
  local origin = usual - USUAL_GAP * cut / y_squared + slope * (of_mean.origin - usual)
  return { R_B = { origin = origin, scale = slope * of_mean.scale },
    sigma_R_B = { origin = 0, scale = 1, is_heavy = true } }
end

---@param p table<string, vela.Value> the slots and `weight`
---@param count integer
---@param grade "exact"|"estimate"
---@return table<string, vela.Value>[] populations
local function sliced(p, count, grade)
  local mean, sd, score = floor.gaussian(p)
  local bottom = max(score, -2.5)
  local top = max(score, 0) + (count > SLICES and 3 or 1.4) / (1 + max(score, 0) / 2)
  local above = list.generate(count, function(k)
    return tail_sums(k == 1 and max(score, -20) or bottom + (top - bottom) * ((k - 1) / math.max(count - 1, 2)))
  end)
  return list.map(above, function(sums, k)
    local own = list.map(sums, function(sum, j) return sum - (above[k + 1] and above[k + 1][j] or 0) end)
    local centre = own[2] / own[1]
    return list.merged(p, { grade = grade, weight = p.weight * (own[1] / above[1][1]), R_B = mean + sd * centre,
      sigma_R_B = sd * functions.sqrt(max(own[3] / own[1] - centre ^ 2, 1e-12)) })
  end)
end

---The chance of passing a magnitude limit is smooth in R_B. So R_B is cut into slices, and each is taken for a Gaussian
---of its own mean and variance. An estimate makes do with fewer.
---@param p table<string, vela.Value> the slots and `weight`
---@param finer? boolean
---@return table<string, vela.Value>[] populations with no floor, that make it up
function floor.slices(p, finer)
  if not p.R_B_min then return { p } end
  return list.join(sliced(p, finer and FINER_SLICES or SLICES, "exact"), sliced(p, ESTIMATE_SLICES, "estimate"))
end

return floor
