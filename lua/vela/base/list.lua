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

---@param items any a list or a column
---@param test fun(item: any): any
---@return any item the first that passes
---@return integer? position
function list.find(items, test)
  for i = 1, #items do
    if test(items[i]) then return items[i], i end
  end
end

---@param items any a list or a column
---@param value any
---@return boolean
function list.contains(items, value)
  local _, position = list.find(items, function(item) return item == value end)
  return position ~= nil
end

---@param items any[] numbers, columns or expressions
---@param term? fun(item: any, index: integer): any what each adds; itself unless given
---@return any sum
function list.sum(items, term)
  local sum = 0
  for i, item in ipairs(items) do sum = sum + (term and term(item, i) or item) end
  return sum
end

---@param items any a list or a column
---@param first integer
---@param last? integer the last item unless given
---@return any[] part
function list.slice(items, first, last) return table.move(items, first, last or #items, 1, {}) end

---@param items any a list or a column with no missing value
---@return any[] distinct each once, in the order of their first places
function list.distinct(items)
  local distinct, seen = {}, {}
  for i = 1, #items do
    if not seen[items[i]] then table.insert(distinct, items[i]) end
    seen[items[i]] = true
  end
  return distinct
end

---@param items any a list or a column, with no gaps
---@return integer? position of the first item that an earlier one equals
function list.first_repeat(items)
  local seen = {}
  for i = 1, #items do
    if seen[items[i]] then return i end
    seen[items[i]] = true
  end
end

---@param items any[] with no two the same
---@param key_of fun(item: any): any
---@return any[] sorted a new list, with the least key first; ties keep their order
function list.sorted_by(items, key_of)
  local sorted, keys, places = list.join(items), {}, list.positions(items)
  for _, item in ipairs(items) do keys[item] = key_of(item) end
  table.sort(sorted, function(a, b)
    if keys[a] == keys[b] then return places[a] < places[b] end
    return keys[a] < keys[b]
  end)
  return sorted
end

---@param items any[]
---@param key_of fun(item: any): any
---@return any[][] groups the items of each key, in the order of their first places
function list.grouped(items, key_of)
  local groups, by_key = {}, {}
  for _, item in ipairs(items) do
    local key = key_of(item)
    if not by_key[key] then
      by_key[key] = {}
      table.insert(groups, by_key[key])
    end
    table.insert(by_key[key], item)
  end
  return groups
end

---@param value any
---@return boolean whether it is a table in braces, and no object
function list.is_plain(value) return type(value) == "table" and not getmetatable(value) end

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
---@param item_at fun(i: integer): any
---@return any[]
function list.generate(count, item_at)
  local result = {}
  for i = 1, count do result[i] = item_at(i) end
  return result
end

---@param count integer
---@param value any
---@return any[] items that value so many times
function list.filled(count, value) return list.generate(count, function() return value end) end

---@param count integer
---@return integer[] numbers from 1
function list.numbers(count)
  local numbers = {}
  for i = 1, count do numbers[i] = i end
  return numbers
end

---@param total integer
---@param most integer
---@return integer[] numbers at most so many of those from 1 to `total`, evenly spaced
function list.spaced(total, most)
  local count = math.min(total, most)
  return list.generate(count, function(i) return (2 * i - 1) * total // (2 * count) + 1 end)
end

---@param lowest number
---@param highest number
---@param bins integer
---@return number[] edges of so many equal bins
function list.even_edges(lowest, highest, bins)
  local edges = list.generate(bins, function(i) return lowest + (highest - lowest) * (i - 1) / bins end)
  return list.join(edges, { highest + 0.0 })
end

---@param edges number[]|vela.Column rising
---@param value number
---@return integer? bin each holds its lower edge, and the last its upper edge too
function list.bin_of(edges, value)
  if value < edges[1] or value > edges[#edges] then return nil end
  local low, high = 1, #edges
  while high - low > 1 do
    local middle = (low + high) // 2
    if value >= edges[middle] then low = middle else high = middle end
  end
  return low
end

---@param a any a list or a column
---@param b any
---@return boolean
function list.equal(a, b)
  if a == b then return true end
  for i = 1, math.max(#a, #b) do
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

---An order for keys of any types.
local function precedes(a, b)
  if type(a) == "number" and type(b) == "number" then return a < b end
  return tostring(a) < tostring(b)
end

---The order of `pairs` differs from run to run; this one does not.
---@param map table
---@return any[] keys sorted
function list.keys(map)
  local keys, are_text, are_in_order = {}, true, true
  for key in pairs(map) do
    keys[#keys + 1] = key
    are_text = are_text and type(key) == "string"
    are_in_order = are_in_order and key == #keys
  end
  if not are_in_order then table.sort(keys, not are_text and precedes or nil) end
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
