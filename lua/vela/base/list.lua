-- Small operations on Lua lists and maps.

local list = {}

---@param items any a list or a column with no missing value
---@param transform fun(item: any, index: integer): any
---@return any[]
function list.map(items, transform)
  local result = {}
  for i = 1, #items do result[i] = transform(items[i], i) end
  return result
end

---@param items any[]
---@param keep fun(item: any): any
---@return any[]
function list.filter(items, keep)
  local result = {}
  for _, item in ipairs(items) do
    if keep(item) then result[#result + 1] = item end
  end
  return result
end

---@param ... any[]
---@return any[] joined a new list
function list.join(...) return list.flatten { ... } end

---@param lists any[][]
---@return any[] joined a new list
function list.flatten(lists)
  local result = {}
  for _, items in ipairs(lists) do table.move(items, 1, #items, #result + 1, result) end
  return result
end

---@param count integer
---@param value? any
---@return any[] items that value so many times, or without one the numbers from 1
function list.filled(count, value)
  local result = {}
  for i = 1, count do result[i] = value or i end
  return result
end

---@param count integer
---@return integer[] numbers from 1
function list.numbers(count) return list.filled(count) end

---@param total integer
---@param most integer
---@return integer[] numbers at most so many of those from 1 to `total`, evenly spaced
function list.spaced(total, most)
  local count = math.min(total, most)
  return list.map(list.numbers(count), function(i) return (2 * i - 1) * total // (2 * count) + 1 end)
end

---@param a any a list or a column
---@param b any
---@return boolean
function list.equal(a, b)
  for i = 1, a == b and 0 or math.max(#a, #b) do
    if a[i] ~= b[i] then return false end
  end
  return true
end

---@param items any a list or a column with no missing value
---@return table<any, integer> positions where each item first stands
function list.positions(items)
  local positions = {}
  for i = #items, 1, -1 do positions[items[i]] = i end
  return positions
end

---@param ... table|nil
---@return table merged a new table of all their entries; later ones win
function list.merged(...)
  local result = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do result[key] = value end
  end
  return result
end

---The order of `pairs` differs from run to run; this one does not.
---@param map table
---@return any[] keys sorted
function list.keys(map)
  local keys, are_text = {}, true
  for key in pairs(map) do keys[#keys + 1], are_text = key, are_text and type(key) == "string" end
  table.sort(keys, not are_text and function(a, b)
    if type(a) == "number" and type(b) == "number" then return a < b end
    return tostring(a) < tostring(b)
  end or nil)
  return keys
end

---@param items string[]
---@param most? integer how many to name; 8 unless given
---@param separator? string ", " unless given
---@return string phrase "a, b and 3 more"
function list.some(items, most, separator)
  local shown = math.min(#items, most or 8)
  return table.concat(items, separator or ", ", 1, shown)
    .. (#items > shown and (" and %d more"):format(#items - shown) or "")
end

return list
