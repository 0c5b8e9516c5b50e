-- The facts in a table's `meta`: how they follow its columns, and how a saved file holds them.
-- doc/formats.md states the form, under "Facts".

local digest = require "vela.core.digest"
local document = require "vela.base.document"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local source = require "vela.core.source"
local subject = require "vela.base.subject"
local weights = require "vela.table.weights"

local facts = { NAME = "vela_facts" }

-- These tell what was done, and change no result.
local RECORDS = list.positions { "sources", "history", "audit" }
local SCALARS = list.positions { "string", "number", "boolean" }

local BYTES_A_ROW = 256 -- the most that the copies add to a CSV file, on average
local LONGEST = source.MOST_LINE_BYTES * 3 // 4 -- with its quotes doubled, leaving room for the other cells of a row

local function checksum(text) return digest.sha256(text):sub(1, 8) end

local function is_plain(value, depth)
  if type(value) ~= "table" then return SCALARS[type(value)] ~= nil end
  if getmetatable(value) or depth == 0 then return false end
  for key, member in pairs(value) do
    if not (is_plain(key, 0) and is_plain(member, depth - 1)) then return false end
  end
  return true
end

---@param matrix vela.Matrix
---@return string
function facts.checksum_of(matrix) return checksum(matrix:pack()) end

---A spreadsheet rounds numbers, so they count to six digits.
---@param values vela.Column?
---@return string
local function order_of(values)
  return checksum(table.concat(list.map(values or {}, function(value)
    local number = tonumber(value == true and 1 or value or 0)
    return number and ("%.6g"):format(number + math.pi * 1e-11) or value
  end), "\n"))
end

---@param t vela.Table
---@return table? saved_covariance what tells the matrix, and the order of its rows, when they are read again
local function covariance_fact(t)
  if not t._covariance then return t.meta.saved_covariance end
  local name = subject.name_column(t) or t._names[1]
  return { matrix = facts.checksum_of(t._covariance), column = name, order = order_of(t._columns[name]) }
end

---@param t vela.Table just read, which learns its weights, and whether its rows have been moved
function facts.restore(t)
  local saved, stated = t.meta.saved_covariance, t.meta.weights
  local is_changed = type(saved) == "table" and saved.order ~= order_of(t._columns[saved.column])
  t._moved = is_changed and "a change to its file since it was saved" or t.meta.moved
  t._weights = type(stated) == "table" and stated or nil
  t._weights = weights.inherited(t, t._names) -- another program may have removed some
  t.meta.moved, t.meta.weights = nil, nil
end

---@param meta table loses what was true only of the table's last covariance
function facts.forget_covariance(meta)
  meta.saved_covariance = nil
  for _, name in ipairs(subject.OF_COVARIANCE) do meta[name] = nil end
end

---@param meta table
---@param other table that of another table, or of the same one before its columns were renamed
---@param taken table<string, string> the new name of each of its columns that is taken over
---@return table meta with what the other knows of those columns, and of its rows' names
function facts.joined(meta, other, taken)
  local joined, placeholders = list.merged(meta), list.merged(meta.placeholders)
  for fact, name in pairs(subject.DESCRIBED) do
    if taken[name] == name then joined[fact] = other[fact] or meta[fact] end
  end
  for name, new_name in pairs(taken) do placeholders[new_name] = (other.placeholders or {})[name] end
  joined.placeholders = next(placeholders) and placeholders or nil
  joined.scales = other.scales and list.merged(other.scales, meta.scales) or meta.scales
  if other.catalogue and other.catalogue ~= meta.catalogue then
    joined.catalogue = list.merged(other.catalogue, meta.catalogue)
  end
  return joined
end

---@param t vela.Table
---@return string? word "facts:", a checksum, ":" and JSON, in ASCII with no blank or apostrophe; nil if it has none
function facts.encode(t)
  local kept, aliases = {}, {}
  for name, value in pairs(t.meta) do
    if not RECORDS[name] and is_plain(value, 32) then kept[name] = value end
  end
  for alias, name in pairs(kept.catalogue or {}) do
    if alias ~= name then aliases[alias] = name end
  end
  kept.catalogue = next(aliases) and aliases or nil
  -- A file holds no parameter, and only says which were lost.
  kept.scales = t.meta.scales and {}
  for name, scale in pairs(t.meta.scales or {}) do kept.scales[name] = type(scale) ~= "number" or scale end
  kept.saved_covariance = covariance_fact(t)
  kept.weights = weights.to_state(t)
  -- The file that the rows came from may have a covariance file beside it.
  kept.moved = not t._covariance and (t.meta.sources or {})[1] and t._moved or nil
  if not next(kept) then return nil end
  local text = document.encode_line(kept):gsub("[ '\127]", function(byte) return ("\\u%04x"):format(byte:byte()) end)
  local size = #text + select(2, text:gsub('"', ""))
  if size > LONGEST then fail("the facts in the table's meta take %d bytes, and a file holds %d", size, LONGEST) end
  return ("facts:%s:%s"):format(checksum(text), text)
end

---Every row names the facts, and some rows all through the table hold them, so that cuts and sorts keep them.
---@param word string
---@param row integer
---@return string
function facts.cell(word, row)
  return (row - 1) % (#word // BYTES_A_ROW + 1) == 0 and word or word:match "^facts:%x+"
end

local function is_map_of(map, kind)
  if type(map) ~= "table" then return map == nil end
  return not list.find(list.keys(map), function(key) return type(key) ~= "string" or type(map[key]) ~= kind end)
end

---@param file vela.InputFile
---@param words any a list or a column of what the file holds, with gaps
---@return table meta
function facts.decode(file, words)
  local sum, text
  local function refuse(cause)
    file:refuse("%s. Its %s say what a fit must know of it, such as its zero point: make the change in vela, or remove "
      .. "them to read it without", cause, facts.NAME)
  end
  for i = 1, #words do
    local own, rest = tostring(words[i]):match "^facts:(%x+):?(.*)"
    if words[i] and not own then refuse "its facts are damaged" end
    if own and sum and own ~= sum then refuse "its rows come from tables with different facts" end
    if own and not text and checksum(rest) == own then text = rest end
    sum = sum or own
  end
  if not sum then return {} end
  if not text then refuse "its facts are damaged, or the rows that held them were removed" end
  local is_read, meta = pcall(document.decode, text)
  if not (is_read and type(meta) == "table" and is_map_of(meta.catalogue, "string")
    and is_map_of(meta.placeholders, "number")) then
    refuse "its facts are damaged"
  end
  for name in pairs(RECORDS) do meta[name] = nil end
  return meta
end

return facts
