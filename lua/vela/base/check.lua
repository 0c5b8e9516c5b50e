-- Checks of what users pass in, with errors that name the cause.

local fail = require "vela.base.fail"

local check = {}

---Edits that turn `a` into `b`, a swap of neighbours counting as one.
---@param a string
---@param b string
---@param limit number
---@return number edits or `limit`, as soon as they cannot be fewer
local function edit_distance(a, b, limit)
  if math.abs(#a - #b) >= limit then return limit end
  local before, previous, x, y = {}, {}, { a:byte(1, -1) }, { b:byte(1, -1) }
  for j = 0, #b do previous[j] = j end
  for i = 1, #a do
    local row, least = { [0] = i }, i
    for j = 1, #b do
      local edits = previous[j - 1]
      if x[i] ~= y[j] then
        local is_swap = x[i] == y[j - 1] and x[i - 1] == y[j]
        edits = 1 + math.min(is_swap and before[j - 2] or edits, edits, previous[j], row[j - 1])
      end
      row[j] = edits
      if edits < least then least = edits end
    end
    if least >= limit then return limit end
    before, previous = previous, row
  end
  return previous[#b]
end

---@param name any
---@param known string[]
---@return string? nearest nil when nothing is known
---@return number edits
function check.nearest(name, known)
  local wanted, best, least = tostring(name):sub(1, 64):lower(), nil, math.huge
  for _, candidate in ipairs(known) do
    local distance = edit_distance(wanted, candidate:sub(1, 64):lower(), least)
    if distance < least then best, least = candidate, distance end
  end
  return best, least
end

---Raises `unknown <kind> "<name>"; did you mean "<nearest>"?`.
---@param kind string such as "column" or "option of sample"
---@param name any
---@param known string[]
---@return any ... nothing
function check.unknown(kind, name, known)
  local nearest = check.nearest(name, known)
  return fail('unknown %s "%s"%s', kind, tostring(name), nearest and ('; did you mean "%s"?'):format(nearest) or "")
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
  if type(options) ~= "table" or getmetatable(options) then
    fail("%s takes options in braces, such as { %s = ... }, not %s", owner, known[1], check.describe(options))
  end
  local allowed = {}
  for _, name in ipairs(known) do allowed[name] = true end
  for name in pairs(options) do
    if not allowed[name] and math.type(name) ~= "integer" then check.unknown("option of " .. owner, name, known) end
  end
  return options
end

---@param value any
---@param what string
---@return number value finite
function check.number(value, what)
  if type(value) ~= "number" or value - value ~= 0 then
    fail("%s must be a finite number, not %s", what, check.describe(value))
  end
  return value
end

---@param value any
---@param what string
---@param least? integer 1 unless given
---@return integer
function check.count(value, what, least)
  least = least or 1
  local count = type(value) == "number" and math.tointeger(value)
  if not count or count < least then
    fail("%s must be a whole number of at least %d, not %s", what, least, check.describe(value))
  end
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
