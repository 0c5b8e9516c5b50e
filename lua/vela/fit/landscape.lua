-- A posterior as the samplers see it. With one mode that is the model's own coordinates, straightened if it is curved.
--
-- Several modes are laid on top of each other, after Wang, Jones and Meng, "Warp Bridge Sampling: The Next Generation":
-- the sampler moves a score z, which stands for a point centre + factor z in each mode, and its density is the sum over
-- those points. That has one hill, so chains need never cross a valley. Each draw then becomes one of its points, with
-- the chance that is due to it.

local Expression = require "vela.model.expression"
local Matrix = require "vela.table.matrix"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local curve_of = require "vela.fit.curve"
local functions = require "vela.model.functions"
local interrupt = require "vela.host.interrupt"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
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
  local space, size = self.model.space, self.model.dimension
  local plain = space:log_posteriors()
  local heights = list.map(points, function(point) return compile.at(plain, point) end)
  self.terms = space:compile(list.join(terms, heights, points))
  if space.joint.has_gradient then
    self.density = space:compile { terms[2] and functions.log_sum_exp(table.unpack(terms)) or terms[1] }:density(1)
  else
    self.density = function(z) return self:log_density(z) end
  end
  self.start = { coordinates = list.filled(size, 0), covariance = Matrix._diagonal(list.filled(size, 1)) }
end

function Landscape:_straighten()
  local model = self.model
  local _, full = model.space:log_posteriors()
  for round = 1, MOST_PILOT_RUNS do
    local draws, was_easy = pilot.run(self.density --[[@as userdata]], self.start, ~self.seed - round)
    if not draws then return end
    local points = self.terms and list.slice(self.terms:map(draws), 3, #draws + 2) or draws
    local curve = curve_of(model, points)
    if not curve or curve.is_straight and round == 1 then return end
    self:_map({ Expression.total { compile.at(full, curve.point), curve.log_jacobian } }, { curve.point })
    self.scores = model.space:compile { curve.scores }
    if was_easy then return end
  end
end

---Every point is shared out among all the peaks in proportion to their Gaussians, so that none counts twice. The shares
---of relabellings are not drawn, but the peak that stands for them counts so many times.
---@param all vela.Peak[]
function Landscape:_overlay(all)
  local model = self.model
  local input = compile.input(1, model.dimension)
  local _, full = model.space:log_posteriors()
  local points = list.map(self.peaks, function(mode) return mode.coordinates + mode.factor * input end)
  local terms = list.map(self.peaks, function(mode, k)
    local heights = list.map(all, function(other) return height(other, points[k]) end)
    return Expression.total { compile.at(full, points[k]), mode.log_volume + math.log(mode.copies),
      heights[list.positions(all)[mode]] - functions.log_sum_exp(table.unpack(heights)) }
  end)
  self:_map(terms, points)
  self.heights = model.space:compile(list.map(self.peaks, function(mode)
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
    peaks = list.slice(heavy, 1, math.min(#heavy, MOST_MODES)),
    is_complete = is_complete and #heavy <= MOST_MODES }, Landscape)
  if heavy[2] or (heavy[1].copies or 1) > 1 then
    self:_overlay(list.filter(all, function(mode) return mode.copies == 0 or list.contains(self.peaks, mode) end))
  elseif model.joint.is_smooth and pilot.is_wanted(density --[[@as userdata]], heavy[1]) then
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
  local space = self.model.space
  if space.joint.has_gradient or log_term == -math.huge then return 0 end
  return space.joint:called(space:values(point))
end

---@param position number[]|vela.Column the sampler's coordinates
---@return number
function Landscape:log_density(position)
  if not self.terms then return self.model.space:log_density(position, true) end
  local outputs, count, logs = self.terms:run(position), #self.peaks, {}
  for k = 1, count do
    local point = outputs[2 * count + k]
    logs[k] = outputs[k] + self:_called(outputs[k], type(point) == "number" and { point } or point)
  end
  local top = math.max(table.unpack(logs))
  if top == -math.huge then return top end
  return top + math.log(list.sum(logs, function(value) return math.exp(value - top) end))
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
  return list.generate(width, function(i)
    local in_each_mode = list.generate(#columns // width, function(k) return columns[(k - 1) * width + i] end)
    return column.concat(in_each_mode):take(rows)
  end)
end

---@param position number[] the sampler's coordinates, at which its density is NaN
---@return number[] position the model's coordinates that are to blame
function Landscape:blame(position)
  if not self.terms then return position end
  local outputs, count = self.terms:elements(position), #self.peaks
  local mode = list.find(list.numbers(count), function(k) return outputs[k] ~= outputs[k] end) or 1
  local before = 2 * count + (mode - 1) * #position
  return list.slice(outputs, before + 1, before + #position)
end

---The digits of a score beyond the sixth are as good as a random number, and the same whenever a draw is read.
---@param positions vela.Column[] the sampler's draws
---@param log_density vela.Column
---@return table batch a column for each of the model's quantities, `log_posterior` and `mode`
function Landscape:record(positions, log_density)
  local model, count, size = self.model, #self.peaks, #positions
  if not self.terms then
    local batch = model.space:recorder():map(positions) ---@type table
    batch.log_posterior = log_density - table.remove(batch)
    return batch
  end
  local outputs = self.terms:map(positions)
  local log_terms, log_posteriors = list.slice(outputs, 1, count), list.slice(outputs, count + 1, 2 * count)
  local all_points = list.slice(outputs, 2 * count + 1)
  local function part_in_lua(mode, draw)
    if model.joint.has_gradient then return 0 end
    local point = list.generate(size, function(i) return all_points[(mode - 1) * size + i][draw] end)
    return self:_called(log_terms[mode][draw], point)
  end
  local chosen, called = {}, {}
  for draw = 1, #log_density do
    local parts = list.generate(count, function(mode) return part_in_lua(mode, draw) end)
    local log_chances = list.map(parts, function(part, mode) return log_terms[mode][draw] + part end)
    local uniform = positions[1][draw] * 2 ^ 20 % 1 -- the low bits of a coordinate, so no random stream is needed
    chosen[draw] = pick(log_chances, uniform)
    called[draw] = parts[chosen[draw]]
  end
  local points = chosen_columns(all_points, chosen, size)
  local batch = model.space:recorder():map(points) ---@type table
  table.remove(batch) -- the Jacobian
  batch.mode = self:modes_of(points)
  batch.log_posterior = chosen_columns(log_posteriors, chosen, 1)[1] + column.new(called)
  return batch
end

---@param points vela.Column[] the model's coordinates
---@return vela.Column? modes for each point, the one whose Gaussian is highest there; nil if nothing is overlaid
function Landscape:modes_of(points)
  if not self.heights then return nil end
  local heights = self.heights:map(points)
  return column.new(list.generate(#points[1], function(draw)
    local best = 1
    for k = 2, #heights do
      if (heights[k][draw] or -math.huge) > (heights[best][draw] or -math.huge) then best = k end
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
  local scores = list.map(self.peaks, function(mode)
    return linalg.invert_indefinite(mode.factor) * (input - mode.coordinates)
  end)
  return chosen_columns(self.model.space:compile(scores):map(points), chosen, #points)
end

return Landscape
