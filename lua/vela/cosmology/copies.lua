-- Distances often name no objects. A copy of a table of them is known by its values, even if they were rounded or
-- given another zero point: independent measurements would differ by about their errors.
local Term = require "vela.model.term"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local copies = {}

local SAME_Z = 1e-3
local SAME_VALUE = 0.1 -- of an error, which independent values are within about one time in eighteen
local FEWEST = 4 -- alike rows that show a copy, if they are also half of the smaller table

---@class (private) vela.Measured
---@field places number[]|vela.Column the redshifts, moved apart for quantities of different kinds
---@field values vela.Column
---@field errors? vela.Column unless they are fitted

---@param one vela.Measured
---@param other vela.Measured
---@return number[] gaps between the values at the same redshift
---@return integer[] rows of `one` that have such a partner
local function gaps_between(one, other)
  local function by_place(own) return column.new(own.places):_order():list() end
  local partners, nearest, gaps, rows = by_place(other), 1, {}, {}
  for _, row in ipairs(by_place(one)) do
    local function distance(k) return partners[k] and math.abs(other.places[partners[k]] - one.places[row]) end
    while (distance(nearest + 1) or math.huge) <= distance(nearest) do nearest = nearest + 1 end
    if distance(nearest) < SAME_Z then
      table.insert(gaps, one.values[row] - other.values[partners[nearest]])
      table.insert(rows, row)
    end
  end
  return gaps, rows
end

---@param one vela.Measured with errors, and no larger than the other
---@param other vela.Measured
---@return integer count of its rows that the other repeats
local function count_alike(one, other)
  local gaps, rows = gaps_between(one, other)
  local offset = gaps[1] and column.new(gaps):median()
  return #list.filter(list.numbers(#gaps), function(k)
    return math.abs(gaps[k] - offset) < SAME_VALUE * one.errors[rows[k]]
  end)
end

---A `check` for a kind whose state has `measured`, and the `keys` of `Term.refuse_repeats`.
---@param state { measured: vela.Measured, keys: string[] }
---@param term vela.Term
---@param model vela.Model
function copies.refuse(state, term, model)
  Term.refuse_repeats(state, term, model)
  if term.edition < 2 then return end
  local own = state.measured
  local repeated = not term.data:covariance() and list.first_repeat(state.keys)
  if repeated then fail("%s is twice in the table of %s, and would count twice", state.keys[repeated], term.name) end
  for _, other in ipairs((Term.states(model.terms, term.name))) do
    local is_comparable = other ~= state and own.errors and #own.values <= #other.measured.values
    local alike = is_comparable and count_alike(own, other.measured) or 0
    if alike >= math.max(FEWEST, #own.values / 2) then
      fail("two %s terms hold the same measurements, which would count twice: %d of %d rows agree far more closely "
        .. "than their errors allow", term.name, alike, #own.values)
    end
  end
end

return copies
