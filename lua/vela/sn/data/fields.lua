-- Reads a table's columns as the fields that dialects.lua found them to be.

local check = require "vela.base.check"
local column = require "vela.core.column"
local dialects = require "vela.sn.data.dialects"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local who = require "vela.sn.data.who"

local HUGE = 1e30 -- within this, products of variances stay finite

---@class vela.data.Fields
---@field rows vela.Table
---@field sources table<string, string|number>
local Fields = {}
Fields.__index = Fields

---@param rows vela.Table
---@param mapping? table<string, any>
---@return vela.data.Fields
function Fields.new(rows, mapping)
  return setmetatable({ rows = rows, sources = dialects.resolve(rows, mapping) }, Fields)
end

---@param ... string fields that give one quantity, best first
---@return string field the first that the table has
function Fields:require(...)
  return list.find({ ... }, function(field) return self.sources[field] end) or dialects.missing(...)
end

---@param field string
---@return string[]? texts with gaps where missing; nil when the table lacks the field
function Fields:texts(field)
  if not self.sources[field] then return nil end
  local values = self.rows:column(self.sources[field] --[[@as string]])
  local texts = values:list()
  if values:kind() == "text" then return texts end
  for i, value in pairs(texts) do texts[i] = tostring(math.tointeger(value) or value) end
  return texts
end

---Raises an error about one row.
---@param row integer
---@param message string a `string.format` pattern
---@param ... any
function Fields:refuse(row, message, ...)
  local name = (self:texts "name" or {})[row]
  fail("%s: %s; mend the row, or cut it first with :where", name and ("supernova %s (row %d)"):format(name, row)
    or "row " .. row, message:format(...))
end

---@param field string
---@return vela.Column? values if their least and greatest show that none is a code, so that no row need be looked at
function Fields:_plain(field)
  local values, is_missing = self.rows._columns[self.sources[field]], dialects.missing_test(field)
  if not values or values:kind() ~= "number" or values:count() < #values then return nil end
  local has_no_code = values:min() > dialects.NO_CODES[1] and values:max() < dialects.NO_CODES[2]
  return has_no_code and not is_missing(values:min()) and values or nil
end

---@param field string
---@return number[] values with gaps where missing, and all missing when the table lacks the field
function Fields:numbers(field)
  local source, values, plain = self.sources[field], {}, self:_plain(field)
  if plain then
    values = plain:list()
  elseif source == 0 then
    values = list.filled(#self.rows, 0.0)
  elseif source then
    local is_missing = dialects.missing_test(field)
    values = self.rows:column(source --[[@as string]]):list()
    for i = 1, #self.rows do
      local value = values[i]
      if value ~= nil then
        value = tonumber(value) or self:refuse(i, '%s is "%s", which is not a number', source, tostring(value))
        ---@cast value number
        values[i] = check.is_finite(value) and not is_missing(value) and value or nil
      end
    end
  end
  return values
end

---@return vela.Sightings
function Fields:sightings() return who.sightings({ self.rows._columns }, self.sources) end

---@param values number[] with gaps
---@return vela.Column
function Fields:as_column(values) return column.new(values, { kind = "number", length = #self.rows }) end

---A field that every row must have.
---@param field string
---@param positive? boolean
---@return vela.Column
function Fields:complete(field, positive)
  local source, plain = self.sources[self:require(field)], self:_plain(field)
  if plain and not (positive and plain:min() < 1 / HUGE) then return plain end
  local values = self:numbers(field)
  for i = 1, #self.rows do
    local value = values[i]
    if not value then
      local written = self.rows:column(source --[[@as string]])[i]
      self:refuse(i, "%s is missing (%s)", source, written and "written as " .. written or "empty or NaN")
    elseif positive and value <= 0 then
      self:refuse(i, "%s is %g, and must be positive", source, value)
    elseif math.abs(value) > HUGE or positive and value < 1 / HUGE then
      self:refuse(i, "%s is %g, which is no measurement", source, value)
    end
  end
  return self:as_column(values)
end

local TRUTH = { ["1"] = true, ["true"] = true, t = true, yes = true, ["0"] = false, ["false"] = false, f = false,
  no = false }

---@param field string
---@return boolean[] flags all false when the table lacks the field
function Fields:flags(field)
  local texts, flags = self:texts(field), {}
  if not texts then return list.filled(#self.rows, false) end
  for i = 1, #self.rows do
    flags[i] = TRUTH[(texts[i] or ""):lower()]
    if flags[i] == nil then
      self:refuse(i, "%s is %s, and must be 1 or 0", self.sources[field], texts[i] or "missing")
    end
  end
  return flags
end

return Fields
