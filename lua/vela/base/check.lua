-- Checks of what users pass in, with errors that name the cause.

local fail = require "vela.base.fail"
local list = require "vela.base.list"
local source = require "vela.core.source"
local spelling = require "vela.core.spelling"

local check = {}

-- A count is of things to make, and no table has more rows than this. A seed costs nothing.
local MOST_COUNT = source.MOST_ROWS
local MOST_LISTED = 8 -- of the names that an error offers when none is close

---@param name any
---@param known string[]
---@return string? nearest nil when nothing is known
---@return number edits
function check.nearest(name, known) return spelling.nearest(tostring(name), known) end

---@param name any
---@param known string[]
---@return string? meant one that differs in about a third of its letters at most, or else one that holds the name
function check.meant(name, known)
  local typed, nearest, edits = tostring(name):lower(), check.nearest(name, known)
  if nearest and edits <= (math.max(#typed, #tostring(nearest)) + 1) // 3 then return nearest end
  return #typed > 2 and list.find(known, function(own) return tostring(own):lower():find(typed, 1, true) end) or nil
end

---Raises `unknown <kind> "<name>"`, with the name that was meant, or else with all of a few.
---@param kind string such as "column" or "option of sample"
---@param name any
---@param known string[]
---@return any ... nothing
function check.unknown(kind, name, known)
  local meant = check.meant(name, known)
  local choice = known[2] and #known <= MOST_LISTED and "; choose from " .. table.concat(known, ", ") or ""
  return fail('unknown %s "%s"%s', kind, tostring(name), meant and ('; did you mean "%s"?'):format(meant) or choice)
end

---How a wrong value is named in a message.
---@param value any
---@return string
function check.describe(value)
  if type(value) == "string" then return ('"%s"'):format(value) end
  if value ~= value then return "NaN" end
  if type(value) ~= "table" and type(value) ~= "userdata" then return tostring(value) end
  local class = getmetatable(value)
  return "a " .. (type(class) == "table" and rawget(class, "__name") or type(value))
end

---Refuses named options outside `known`; list items are the caller's to check.
---@param options any
---@param known string[]
---@param owner string the function that takes them
---@return table options an empty table for nil
function check.options(options, known, owner)
  if options == nil then return {} end
  if not list.is_plain(options) then
    fail("%s takes options in braces, such as { %s = ... }, not %s", owner, known[1], check.describe(options))
  end
  local allowed = list.positions(known)
  for name in pairs(options) do
    if not allowed[name] and math.type(name) ~= "integer" then check.unknown("option of " .. owner, name, known) end
  end
  return options
end

---@param value any
---@return boolean whether it is a number, and neither NaN nor infinite
function check.is_finite(value) return type(value) == "number" and value - value == 0 end

---@param value any
---@param what string
---@return boolean? value nil if it is left out
function check.flag(value, what)
  if value ~= nil and type(value) ~= "boolean" then
    fail("%s must be true or false, not %s", what, check.describe(value))
  end
  return value
end

---@param value any
---@param what string
---@return number value finite
function check.number(value, what)
  if not check.is_finite(value) then fail("%s must be a finite number, not %s", what, check.describe(value)) end
  return value
end

---@param value any
---@param what string
---@param least? integer 1 unless given
---@param most? integer ten million unless given
---@return integer
function check.count(value, what, least, most)
  least, most = least or 1, most or what == "seed" and math.maxinteger or MOST_COUNT
  local count = type(value) == "number" and math.tointeger(value)
  if not count or count < least then
    fail("%s must be a whole number of at least %d, not %s", what, least, check.describe(value))
  end
  if count > most then fail("%s must be at most %d, not %d", what, most, count) end
  return count --[[@as integer]]
end

---@param value any
---@param what string
---@return string
function check.text(value, what)
  if type(value) ~= "string" then fail("%s must be a string, not %s", what, check.describe(value)) end
  return value
end

---@generic T
---@param value T
---@param class table a metatable with a `__name`
---@param what string
---@return T
function check.instance(value, class, what)
  if getmetatable(value) ~= class then fail("%s must be a %s, not %s", what, class.__name, check.describe(value)) end
  return value
end

return check
