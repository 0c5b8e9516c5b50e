-- The vectors that a table's own facts add to a model: its systematics, and its surveys' magnitude limits. Terms that
-- have one share it, member by member.

local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local parameter = require "vela.model.parameter"
local prior = require "vela.model.families"
local subject = require "vela.base.subject"
local survey_limit = require("vela.sn.population.known").survey_limit
local systematics = require "vela.sn.data.systematics"
local vector = require "vela.model.vector"

local nuisances = {}

local GREATEST_SHIFT = 0.1 -- mag, in the root mean square over the calibrators

-- Those of the limits are UNITY's, in mag (Rubin et al., "Union Through UNITY").
local PRIORS = {
  systematics = function() return prior.normal(0, 1) end,
  depth = function(centres) return prior.normal(centres, 0.5) end,
  softness = function(centres) return prior.truncated_normal(centres, 0.25, 0.1, 3) end,
}

---@class (private) vela.Nuisance
---@field keys string[] those that a table has
---@field centres number[] of their priors
---@field vector vela.Parameter which may have other members too

---@param name string
---@param keys string[]
---@param centres number[]
---@return vela.Parameter
local function new_vector(name, keys, centres)
  local made = parameter(name, PRIORS[name](centres), { keys = keys })
  made.is_own = true
  return made
end

---@param mixture vela.Mixture which records it
---@param name string
---@param keys string[]
---@param centres number[]
---@return vela.Parameter
local function claim(mixture, name, keys, centres)
  local own = mixture.shared[name] or new_vector(name, keys, centres)
  mixture.nuisances[name] = { keys = keys, centres = centres, vector = own }
  return own
end

---Velocities move a nearby supernova's modulus by tenths of a magnitude, which nothing in its photometry does.
---@param data vela.Table of calibrators
---@param names string[] of the columns of shifts that they take
local function refuse_velocities(data, names)
  local variances = {}
  for _, name in ipairs(names) do
    local measurement, systematic = subject.shift_in(name) ---@cast systematic -nil
    local group = systematics.group_of(systematic)
    if measurement == "mB" then
      variances[group] = (variances[group] or 0) + (systematics.checked(data, name) ^ 2):mean()
    end
  end
  local group = list.find(list.keys(variances), function(each) return variances[each] > GREATEST_SHIFT ^ 2 end)
  if group then
    fail('systematic "%s" moves the calibrators by %.2f mag, as only an error of their redshifts could, which cannot '
      .. 'touch them. If it is one, name it "velocities"; if not, make it a parameter of their M_B', group,
      math.sqrt(variances[group]))
  end
end

---@param mixture vela.Mixture
---@param are_calibrators? boolean whose distances do not come from their redshifts
---@return string[] names of the columns of shifts that act on it
local function columns_taken(mixture, are_calibrators)
  local all = systematics.columns(mixture.data)
  for _, name in ipairs(all) do mixture.binder.columns[name] = true end
  if not are_calibrators or mixture.binder.edition == 1 then return all end
  local taken = list.filter(all, function(name) return not systematics.is_of_redshift(name) end)
  refuse_velocities(mixture.data, taken)
  return taken
end

---@param mixture vela.Mixture
---@param are_calibrators? boolean
---@return table<string, vela.Value> shifts of mB, x1 and c
function nuisances.shifts(mixture, are_calibrators)
  local data, shifts = mixture.data, { mB = 0, x1 = 0, c = 0 }
  local taken = columns_taken(mixture, are_calibrators)
  local names = systematics.names(data, taken)
  if not names[1] then return shifts end
  mixture.binder.uses.shifts = true
  local all = claim(mixture, "systematics", names, list.filled(#names, 0))
  local member_of, columns, members = list.positions(all.keys), {}, {}
  all = all * systematics.scales(data, all.keys)
  for _, name in ipairs(taken) do
    local measurement, systematic = subject.shift_in(name) ---@cast measurement -nil
    columns[measurement], members[measurement] = columns[measurement] or {}, members[measurement] or {}
    table.insert(columns[measurement], systematics.checked(data, name))
    table.insert(members[measurement], member_of[systematic])
  end
  for measurement, own in pairs(columns) do
    shifts[measurement] = linalg.transpose(matrix.from(own)) * vector.gather(all, members[measurement])
  end
  return shifts
end

---@param mixture vela.Mixture
---@return vela.MagnitudeLimit? limit that its table knows
function nuisances.limit(mixture)
  local known, data = mixture.nature.limits, mixture.data
  if not known then return survey_limit(mixture, claim) end
  for _, name in ipairs { "survey", "limit_offset", "limit_colour" } do
    if not data:has(name) then
      fail('the table has lost its column "%s", which gives its magnitude limits: keep that column', name)
    end
  end
  local surveys, has_limit = data:column "survey", list.positions(known.surveys)
  for row = 1, #data do
    if not has_limit[surveys[row]] then
      fail('%s is in survey "%s", which has no magnitude limit: state the limits yourself, in selection.magnitude',
        data:column("name")[row], tostring(surveys[row]))
    end
  end
  return { cut = claim(mixture, "depth", known.surveys, known.depth):by "survey" - functions.column "limit_offset",
    sigma = claim(mixture, "softness", known.surveys, known.softness):by "survey", c = functions.column "limit_colour" }
end

---@param name string
---@param mixtures vela.Mixture[] that have it
---@return vela.Parameter vector with the members of them all
local function united(name, mixtures)
  local keys, centres, seen = {}, {}, {}
  for _, mixture in ipairs(mixtures) do
    local own = mixture.nuisances[name]
    for i, key in ipairs(own.keys) do
      if not seen[key] then keys[#keys + 1], centres[#keys + 1] = key, own.centres[i] end
      seen[key] = true
    end
  end
  return new_vector(name, keys, centres)
end

---@param mixture vela.Mixture
---@param mixtures vela.Mixture[] all of a model's; those before this one share their vectors already
---@return table<string, vela.Parameter> shared the vectors that it has in common with others
function nuisances.shared(mixture, mixtures)
  local shared = {}
  for _, name in ipairs(list.keys(mixture.nuisances)) do
    local peers = list.filter(mixtures, function(other) return other.nuisances[name] end)
    if peers[2] then shared[name] = peers[1] ~= mixture and peers[1].nuisances[name].vector or united(name, peers) end
  end
  return shared
end

return nuisances
