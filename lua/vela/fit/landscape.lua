-- A posterior as the samplers see it. With one mode that is the model's own coordinates, straightened if it is curved.
--
-- Several modes are laid on top of each other, after Wang, Jones and Meng, "Warp Bridge Sampling: The Next Generation":
-- the sampler moves a score z, which stands for a point centre + factor z in each mode, and its density is the sum over
-- those points. That has one hill, so chains need never cross a valley. Each draw then becomes one of its points, with
-- the chance that is due to it.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local curve_of = require "vela.fit.curve"
local functions = require "vela.model.functions"
local interrupt = require "vela.host.interrupt"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local peak = require "vela.fit.peak"
local pilot = require "vela.fit.pilot"
local search = require "vela.fit.search"
local target = require "vela.fit.target"

-- A mode is left out if its Gaussian has less than e^-8 of the heaviest one's mass. Such a guess errs by a few e-folds.
local LOG_NEGLIGIBLE = -8
local MOST_MODES = 12
local MOST_PILOT_RUNS = 4 -- the first may see only a part of a thin ridge

---@class (private) vela.Landscape
---@field model vela.Model
---@field seed integer
---@field density userdata|function of the sampler's coordinates
---@field start { coordinates: number[], covariance: vela.Matrix }
---@field peaks vela.Peak[] those that are drawn from
---@field is_complete boolean false if modes of real weight were left out
---@field heights? vela.Compiled of the model's coordinates: ln of each mode's Gaussian, times its copies
---@field scores? vela.Compiled of the same: z, where a lone mode is straightened
---@field terms? vela.Compiled of z: ln of each mode's term, then its ln posterior without the Jacobian, then its point
local Landscape = {}
Landscape.__index = Landscape

---@param mode vela.Peak
---@param point vela.Expression
---@return vela.Expression ln of its Gaussian there
local function height(mode, point)
  return mode.log_density - Expression.node(linalg.quadratic_node(mode.precision), { point - mode.coordinates }) / 2
end

---@param terms vela.Expression[] ln of each mode's part of the density of z
---@param points vela.Expression[] that z stands for in each
function Landscape:_map(terms, points)
  local model, size, plain = self.model, self.model.dimension, self.model:_log_posteriors()
  self.terms = model:_compile_on_coordinates(list.join(terms,
    list.map(points, function(point) return compile.at(plain, point) end), points))
  local sum = model:_compile_on_coordinates { terms[2] and functions.log_sum_exp(table.unpack(terms)) or terms[1] }
  self.density = model.has_gradient and sum.program:density(sum.slots[1]) or function(z) return self:log_density(z) end
  self.start = { coordinates = list.filled(size, 0), covariance = matrix.new(size, size) }
  for i = 1, size do self.start.covariance:set(i, i, 1) end
end

function Landscape:_straighten()
  local model, full = self.model, select(2, self.model:_log_posteriors())
  for round = 1, MOST_PILOT_RUNS do
    local draws, was_easy = pilot.run(self.density --[[@as userdata]], self.start, ~self.seed - round)
    if not draws then return end
    local points = self.terms and table.move(self.terms:map(draws), 3, #draws + 2, 1, {}) or draws
    local is_fitted, curve = pcall(curve_of, model, points) -- not if a chain is stuck
    if not is_fitted or curve.is_straight and round == 1 then return end
    self:_map({ Expression.total { compile.at(full, curve.point), curve.log_jacobian } }, { curve.point })
    self.scores = model:_compile_on_coordinates { curve.scores }
    if was_easy then return end
  end
end

---Every point is shared out among all the peaks in proportion to their Gaussians, so that none counts twice. The shares
---of relabellings are not drawn, but the peak that stands for them counts so many times.
---@param all vela.Peak[]
function Landscape:_overlay(all)
  local model = self.model
  local input, full = compile.input(1, model.dimension), select(2, model:_log_posteriors())
  local points = list.map(self.peaks, function(mode) return mode.coordinates + mode.factor * input end)
  local terms = list.map(self.peaks, function(mode, k)
    local heights = list.map(all, function(other) return height(other, points[k]) end)
    return Expression.total { compile.at(full, points[k]), mode.log_volume + math.log(mode.copies),
      heights[list.positions(all)[mode]] - functions.log_sum_exp(table.unpack(heights)) }
  end)
  self:_map(terms, points)
  self.heights = model:_compile_on_coordinates(list.map(self.peaks, function(mode)
    return height(mode, input) + math.log(mode.copies)
  end))
end

local kept = setmetatable({}, { __mode = "k" }) -- the latest of each model

---@param model vela.Model
---@param seed integer of the search
---@return vela.Landscape? landscape
---@return any ... why there is none, as `peak.find` gives it
function Landscape.of(model, seed)
  if kept[model] and kept[model].seed == seed then return kept[model] end
  local density = target.of(model, true)
  local first, outcome, position, problem = peak.find(model, density)
  if not first then return nil, outcome, position, problem end
  local all, is_complete = search(model, density, first, seed)
  if interrupt.pending() then return nil, "interrupted" end
  local function log_weight(mode) return mode.log_mass + math.log(mode.copies) end
  if all[2] then table.sort(all, function(a, b) return log_weight(a) > log_weight(b) end) end
  local heavy = list.filter(all, function(mode)
    return mode == all[1] or log_weight(mode) > log_weight(all[1]) + LOG_NEGLIGIBLE
  end)
  local self = setmetatable({ model = model, seed = seed, density = density, start = heavy[1],
    peaks = table.move(heavy, 1, math.min(#heavy, MOST_MODES), 1, {}),
    is_complete = is_complete and #heavy <= MOST_MODES }, Landscape)
  if heavy[2] or (heavy[1].copies or 1) > 1 then
    self:_overlay(list.filter(all, function(mode) return mode.copies == 0 or list.positions(self.peaks)[mode] end))
  elseif model.has_gradient and not model._step and pilot.is_wanted(density --[[@as userdata]], heavy[1]) then
    self:_straighten()
    if interrupt.pending() then return nil, "interrupted" end
  end
  kept[model] = self
  return self
end

---@param log_term number
---@param point number[]|vela.Column
---@return number part of ln L that is written in Lua, where it matters
function Landscape:_called(log_term, point)
  local model = self.model
  return not model.has_gradient and log_term > -math.huge and model:_called(model:_values(point)) or 0
end

---@param position number[]|vela.Column the sampler's coordinates
---@return number
function Landscape:log_density(position)
  if not self.terms then return self.model:_log_density(position, true) end
  local outputs, count, logs = self.terms:run(position), #self.peaks, {}
  for k = 1, count do
    local point = outputs[2 * count + k]
    logs[k] = outputs[k] + self:_called(outputs[k], type(point) == "number" and { point } or point)
  end
  local top, sum = math.max(table.unpack(logs)), 0
  for k = 1, count do sum = sum + math.exp(logs[k] - top) end
  return top == -math.huge and top or top + math.log(sum)
end

---@param logs number[] of chances, up to a constant
---@param uniform number from 0 to 1
---@return integer index
local function pick(logs, uniform)
  local top, sums = math.max(table.unpack(logs)), {}
  for k, value in ipairs(logs) do sums[k] = (sums[k - 1] or 0) + math.exp(value - top) end
  return #list.filter(sums, function(sum) return sum < uniform * sums[#sums] end) + 1
end

---@param columns vela.Column[] so many for each mode, mode after mode
---@param chosen integer[] each draw's mode
---@param width integer
---@return vela.Column[] columns `width` of them, each draw from its own mode's
local function chosen_columns(columns, chosen, width)
  local rows = column.new(list.map(chosen, function(k, draw) return (k - 1) * #chosen + draw end))
  return list.map(list.numbers(width), function(i)
    return column.concat(list.map(list.numbers(#columns // width), function(k) return columns[(k - 1) * width + i] end))
      :take(rows)
  end)
end

---@param position number[] the sampler's coordinates, at which its density is NaN
---@return number[] position the model's coordinates that are to blame
function Landscape:blame(position)
  local outputs, count = self.terms and self.terms:elements(position), #self.peaks
  if not outputs then return position end
  local k = list.filter(list.numbers(count), function(own) return outputs[own] ~= outputs[own] end)[1] or 1
  return table.move(outputs, 2 * count + (k - 1) * #position + 1, 2 * count + k * #position, 1, {})
end

---The digits of a score beyond the sixth are as good as a random number, and the same whenever a draw is read.
---@param positions vela.Column[] the sampler's draws
---@param log_density vela.Column
---@return table batch a column for each of the model's quantities, `log_posterior` and `mode`
function Landscape:record(positions, log_density)
  local model, count, size = self.model, #self.peaks, #positions
  if not self.terms then
    local batch = model:_recorder():map(positions) ---@type table
    batch.log_posterior = log_density - table.remove(batch)
    return batch
  end
  local outputs, called = self.terms:map(positions), {}
  local chosen = list.map(positions[1], function(z, draw)
    local extra = list.map(self.peaks, function(_, k)
      local first = 2 * count + (k - 1) * size
      return model.has_gradient and 0
        or self:_called(outputs[k][draw], list.map(positions, function(_, i) return outputs[first + i][draw] end))
    end)
    local k = pick(list.map(extra, function(part, own) return outputs[own][draw] + part end), z * 2 ^ 20 % 1)
    called[draw] = extra[k]
    return k
  end)
  local points = chosen_columns(table.move(outputs, 2 * count + 1, #outputs, 1, {}), chosen, size)
  local batch = model:_recorder():map(points) ---@type table
  batch[#batch], batch.mode = nil, self:modes_of(points)
  batch.log_posterior = chosen_columns(table.move(outputs, count + 1, 2 * count, 1, {}), chosen, 1)[1]
    + column.new(called)
  return batch
end

---@param points vela.Column[] the model's coordinates
---@return vela.Column? modes for each point, the one whose Gaussian is highest there; nil if nothing is overlaid
function Landscape:modes_of(points)
  local heights = self.heights and self.heights:map(points)
  return heights and column.new(list.map(heights[1], function(_, draw)
    local best = 1
    for k = 2, #heights do
      best = (heights[k][draw] or -math.huge) > (heights[best][draw] or -math.huge) and k or best
    end
    return best
  end), { kind = "number" })
end

---@param points vela.Column[] draws of the model's coordinates
---@param random vela.core.Random
---@return vela.Column[] positions draws of the sampler's
function Landscape:positions_of(points, random)
  if not self.heights then return self.scores and self.scores:map(points) or points end
  local heights, input = self.heights:map(points), compile.input(1, #points)
  local chosen = list.map(points[1], function(_, draw)
    return pick(list.map(heights, function(each) return each[draw] or -math.huge end), random:uniform())
  end)
  return chosen_columns(self.model:_compile_on_coordinates(list.map(self.peaks, function(mode)
    return linalg.invert_indefinite(mode.factor) * (input - mode.coordinates)
  end)):map(points), chosen, #points)
end

return Landscape
