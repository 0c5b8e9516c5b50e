-- What a model's likelihood is a density of. Two likelihoods compare only if that is the same.

local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local digest = require "vela.core.digest"
local formula = require "vela.model.formula"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local subject = require "vela.base.subject"

local observations = {}

---Added before a value is rounded to eight digits, so that no short decimal lies where rounding errors could tip it.
local NUDGE = math.pi * 1e-11

---@param names string[]
---@return string[] names sorted, each once
local function sorted(names) return list.keys(list.positions(names)) end

---One row of a term.
---@class (private) vela.Observation
---@field name string
---@field object string the same for every spelling of the name
---@field is_named boolean false where the name is only its row's number
---@field observables string
---@field key string the same for the same row in any model

---@param term vela.Term with data
---@return vela.Column[] columns what was measured, before any correction that a model may replace
local function measured_columns(term)
  local data = term.data --[[@as vela.Table]]
  local names = sorted(term:is_in_lua() and data:names() or term:observed_columns())
  local numeric = list.filter(names, function(name)
    return list.contains({ "number", "integer" }, data:column(name):kind())
  end)
  return list.map(numeric, function(name)
    local correction = subject.CORRECTIONS[name]
    return correction and data:has(correction) and data:column(name) + data:column(correction) or data:column(name)
  end)
end

---Where no side of a term is free of parameters, it is known only by its formula.
---@param term vela.Term
---@return string observables
---@return fun(row: integer): number[]
local function without_table(term)
  if not term.units.observed[1] then
    local text = digest.sha256(formula.of(term.log_likelihood)):sub(1, 8)
    return ("%s likelihood %s without a table"):format(term.name, text), function() return {} end
  end
  local value = compile.by_row(compile.evaluate(term.units.observed[1]))
  return "a measurement without a table", function(row) return { value(row) } end
end

---@param term vela.Term
---@return vela.Observation[]
function observations.of_term(term)
  local data = term.data
  local observables, values_of
  if data then
    local columns = measured_columns(term)
    observables = term:is_in_lua() and "what a Lua function describes" or table.concat(sorted(term:observables()), ", ")
    values_of = function(row) return list.map(columns, function(values) return values[row] or 0 end) end
  else
    observables, values_of = without_table(term)
  end
  -- An operation that marks its results has changed what they mean.
  local shifts = Expression.marks(term.log_likelihood)
  observables = table.concat(list.join({ observables }, shifts), ", shifted as ")
  local names, objects = {}, {}
  if data then names, objects = subject.names_in(data) end
  return list.generate(term.size, function(row)
    local rounded = list.map(values_of(row), function(value) return ("%.7e"):format(value + NUDGE) end)
    local place = "row " .. row
    return { name = names[row] or place, is_named = names[row] ~= nil, observables = observables,
      object = objects[row] or place,
      key = ("%q %q %s"):format(observables, objects[row] or "", table.concat(rounded, " ")) }
  end)
end

---@param model vela.Model
---@return vela.Observation[]
local function of_model(model) return list.flatten(list.map(model.terms, observations.of_term)) end

---@param these vela.Observation[]
---@param those vela.Observation[]
---@param field string
---@return vela.Observation[] unmatched those of `these` that are left when each is paired with an equal in `field`
local function unmatched(these, those, field)
  local left = {}
  for _, observation in ipairs(those) do left[observation[field]] = (left[observation[field]] or 0) + 1 end
  return list.filter(these, function(observation)
    left[observation[field]] = (left[observation[field]] or 0) - 1
    return left[observation[field]] < 0
  end)
end

---@param found vela.Observation[]
---@param field string
---@return string[] values sorted, each once
local function distinct(found, field)
  return sorted(list.map(found, function(observation) return observation[field] end))
end

---@param first { name: string, model: vela.Model }
---@param second { name: string, model: vela.Model }
---@return string? difference in words; nil if both describe the same observations
function observations.difference(first, second)
  local these, those = of_model(first.model), of_model(second.model)
  local changed = list.join(unmatched(these, those, "key"), unmatched(those, these, "key"))
  if #changed == 0 then return nil end
  local ours = table.concat(distinct(these, "observables"), "; ")
  local theirs = table.concat(distinct(those, "observables"), "; ")
  if ours ~= theirs then
    local outside = (ours .. theirs):find "without a table"
      and ". Put an outside measurement in both, or write it as a prior" or ""
    return ("%s models (%s), but %s models (%s)%s"):format(first.name, ours, second.name, theirs, outside)
  end
  local sides = { { first, unmatched(these, those, "object") }, { second, unmatched(those, these, "object") } }
  for _, side in ipairs(sides) do
    if #side[2] > 0 then return ("only %s has %s"):format(side[1].name, list.some(distinct(side[2], "name"))) end
  end
  return ("%s and %s hold different measurements of %s"):format(first.name, second.name,
    list.some(distinct(changed, "name")))
end

---@param these string[]
---@param those string[]
---@return integer? place of the first of `these` that is in `those`; both may have gaps
local function first_shared(these, those)
  local is_theirs = {}
  for _, key in pairs(those) do is_theirs[key] = true end
  return (list.find(list.keys(these), function(place) return is_theirs[these[place]] end))
end

---Rows are the same if they are one object. Without names, or in mocks, they must agree in every column that both have.
---@param first { data: vela.Table, measured: string[] } a table, and the columns whose distribution a model gives
---@param second { data: vela.Table, measured: string[] }
---@return string? row one that both tables hold
function observations.shared_row(first, second)
  local names, keys = subject.names_in(first.data)
  local _, other_keys = subject.names_in(second.data)
  local is_mock = marks.has(marks.union(first.data.marks, second.data.marks), marks.SIMULATED)
  if next(keys) and next(other_keys) and not is_mock then
    local row = first_shared(table.unpack(subject.objects { first.data, second.data }))
    return row and (names[row] or ("row %d of a table"):format(row))
  end
  local common = list.filter(first.data:names(), function(name) return second.data:has(name) end)
  if not list.find(first.measured, function(name) return list.contains(second.measured, name) end) then return nil end
  local row = first_shared(first.data:_row_texts(common), second.data:_row_texts(common))
  return row and (names[row] or ("row %d of a table"):format(row))
end

return observations
