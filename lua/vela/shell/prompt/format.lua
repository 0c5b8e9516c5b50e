-- How the prompt shows values: objects as they choose, plain tables as one would write them.

local lexer = require "vela.shell.lexer"
local list = require "vela.base.list"
local terminal = require "vela.host.terminal"
local width = require("vela.base.layout").width

local format = {}

local DEEPEST, MOST_ITEMS, INDENT = 4, 100, "  "

---@param value any
local function is_plain_table(value)
  local class = debug.getmetatable(value)
  return type(value) == "table" and not (class and rawget(class, "__tostring"))
end

---@param value any not a plain table
---@return string one line
local function brief(value)
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) == "function" then return "<function>" end
  local text = tostring(value)
  return text:find "\n" and "<" .. (rawget(debug.getmetatable(value), "__name") or type(value)) .. ">" or text
end

---@param key any
---@return string
local function label(key)
  if type(key) == "string" and key:find "^[%a_][%w_]*$" and not lexer.KEYWORDS[key] then return key .. " = " end
  return "[" .. (is_plain_table(key) and tostring(key) or brief(key)) .. "] = "
end

---@param value table
---@return any[] keys those of its list first, then the others sorted
---@return integer length of the list
local function ordered_keys(value)
  local keys, others = {}, {}
  while rawget(value, #keys + 1) ~= nil do keys[#keys + 1] = #keys + 1 end
  for key in next, value do others[key] = keys[key] == nil or nil end
  return list.join(keys, list.keys(others)), #keys
end

---@param items string[]
---@param room integer
---@return string[] lines each with as many items as fit
local function fill(items, room)
  local lines = {}
  for _, item in ipairs(items) do
    local joined = lines[1] and lines[#lines] .. ", " .. item
    if joined and not joined:find "\n" and width(joined) < room then
      lines[#lines] = joined
    else
      lines[#lines + 1] = item
    end
  end
  return lines
end

---@param value any
---@param depth integer
---@param taken integer columns used on its first line, besides the indent
---@param inside table<table, true> the tables around it
---@return string
local function render(value, depth, taken, inside)
  if not is_plain_table(value) then return brief(value) end
  if next(value) == nil then return "{}" end
  if inside[value] then return "<cycle>" end
  if depth == DEEPEST then return "{ ... }" end
  local keys, length = ordered_keys(value)
  local items = {}
  inside[value] = true
  for i = 1, math.min(#keys, MOST_ITEMS) do
    local head = i > length and label(keys[i]) or ""
    items[i] = head .. render(rawget(value, keys[i]), depth + 1, width(head) + 1, inside)
  end
  inside[value] = nil
  if #keys > MOST_ITEMS then items[#items + 1] = ("... %d more"):format(#keys - MOST_ITEMS) end

  local margin, line = INDENT:rep(depth), "{ " .. table.concat(items, ", ") .. " }"
  local room = terminal.size() - #margin
  if not line:find "\n" and taken + width(line) <= room then return line end
  local lines, start = length == #keys and fill(items, room - #INDENT) or items, "\n" .. margin .. INDENT
  return "{" .. start .. table.concat(lines, "," .. start) .. ",\n" .. margin .. "}"
end

---@param ... any
---@return string
function format.values(...)
  local texts = table.pack(...)
  for i = 1, texts.n do texts[i] = is_plain_table(texts[i]) and render(texts[i], 0, 0, {}) or tostring(texts[i]) end
  local line = table.concat(texts, "\t")
  return line:find "\n" and table.concat(texts, "\n") or line
end

return format
