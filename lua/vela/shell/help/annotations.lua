-- Reads the `---` blocks of Lua source.
local disk = require "vela.base.disk"

local annotations = {}

---@class vela.help.Item a parameter, a result or a field
---@field name string ends in "?" if it may be left out; empty for a result
---@field type string
---@field text string

---@class vela.help.Block
---@field text string the description
---@field params vela.help.Item[]
---@field results vela.help.Item[]
---@field fields vela.help.Item[] without those below a line `---Internal:`
---@field class string? the name of a class or an alias
---@field parents string? of the class, as written
---@field alias string? the type that it stands for
---@field lines string[] as written
---@field code string the line below it

---A type may hold blanks inside brackets and after `:`, `,` and `|`.
---@param text string
---@return string type
---@return string rest
local function split_type(text)
  local at = 1
  while at <= #text and not (text:find("^%s", at) and not text:find("^[:,|]", at - 1) and not text:find("^%s+|", at)) do
    at = text:match("^%b()()", at) or text:match("^%b{}()", at) or text:match("^%b<>()", at)
      or text:match('^%b""()', at) or at + 1
  end
  return text:sub(1, at - 1), text:match("^[%s#]*(.*)", at)
end

---@param name string
---@param typed string a type and its description
---@return vela.help.Item
local function item(name, typed)
  local kind, text = split_type(typed)
  if name ~= "" and kind:find "^[^(]*%?$" then name, kind = name .. "?", kind:sub(1, -2) end
  return { name = name, type = kind, text = text }
end

---@param block vela.help.Block
---@param tag string
---@param rest string
---@return { text: string } described what further lines of plain text belong to
local function read_tag(block, tag, rest)
  if tag == "class" or tag == "alias" then
    local name, tail = rest:gsub("^%b()%s*", ""):match "^([%w_.]*)(.*)"
    if tail:find "^%s*:" then block.parents, tail = split_type(tail:match ":%s*(.*)") end
    if tag == "alias" then block.alias, tail = split_type(tail:match "^%s*(.*)") end
    block.class, block.text = name, block.text ~= "" and block.text or tail:match "^%s*(.*)"
    return block
  end
  local name, typed = rest:match "^(%S+)%s*(.*)"
  local found = tag == "return" and item("", rest) or item(name or "", typed or "")
  local hidden = tag == "field" and (found.name:find "^_" or name == "private" or name == "package")
  local items = ({ param = block.params, ["return"] = block.results, field = block.fields })[tag]
  if items and not hidden then table.insert(items, found) end
  return found
end

---@param lines string[]
---@param code string
---@return vela.help.Block
local function read_block(lines, code)
  local block = { text = "", params = {}, results = {}, fields = {}, lines = lines, code = code }
  local described = block ---@type { text: string }
  for _, line in ipairs(lines) do
    if line == "---Internal:" then break end
    local tag, rest = line:match "^%-%-%-%s*@(%a+)%s*(.*)"
    if tag then
      described = read_tag(block, tag, rest)
    else
      described.text = (described.text .. " " .. line:sub(4)):gsub("%s+", " "):match "^ ?(.-) ?$"
    end
  end
  return block
end

---A function at the left margin that has no block gets an empty one.
---@param path string
---@return table<integer, vela.help.Block> blocks by the number of the line below each; none if the file is unreadable
function annotations.read(path)
  local blocks, lines, number = {}, {}, 0
  for line in ((disk.read(path) or "") .. "\n"):gmatch "(.-)\r?\n" do
    number = number + 1
    local comment = line:match "^%s*(%-%-%-.*)"
    if comment then
      lines[#lines + 1] = comment
    elseif lines[1] or line:find "^function " then
      blocks[number], lines = read_block(lines, line), {}
    end
  end
  return blocks
end

return annotations
