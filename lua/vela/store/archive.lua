-- A model, or any part of one, as text and bytes that hold no code. The text is JSON: a list of objects, each a class
-- and its fields, which may refer to earlier objects. The bytes are its columns and matrices. doc/saving.md has the
-- format; every later release must go on reading it.

local Table = require "vela.table.table"
local column = require "vela.core.column"
local description = require "vela.model.description"
local document = require "vela.base.document"
local json = require "vela.core.json"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"

---@class (private) vela.store.Archive
---@field text string
---@field bytes string

local archive = {}

local ARRAYS = { column = column, matrix = matrix }

description.register {
  name = "table", class = Table,
  open = function(rows)
    return { names = rows:names(), columns = list.map(rows:names(), function(name) return rows:column(name) end),
      covariance = rows:covariance(), marks = rows.marks, meta = rows.meta }
  end,
  make = function(fields)
    local columns = {}
    for i, name in ipairs(fields.names) do columns[name] = fields.columns[i] end
    local rows = Table.new(fields.names, columns, fields)
    return fields.covariance and rows:with_covariance(fields.covariance) or rows
  end,
}

---@param value any
---@return boolean whether it is of a class that an archive may hold
function archive.knows(value)
  local class = getmetatable(value)
  return description.by_class[class] ~= nil or class == column.class or class == matrix.class
end

---@param root any of such a class
---@param stand_in fun(value: any): string is given what is not data, such as a function
---@param held? string[] marks, for both parts to show
---@return vela.store.Archive
function archive.pack(root, stand_in, held)
  local heading = marks.heading("vela arrays", held or {})
  local objects, numbers, pieces, size = {}, {}, { heading }, #heading
  local function number_of(object)
    if not archive.knows(object) then return stand_in(object) end
    local describable = description.by_class[getmetatable(object)]
    local key = describable and object or object:pack()
    if numbers[key] then return numbers[key] end
    if describable then
      table.insert(objects, { class = describable.name, fields = document.tag(describable.open(object), number_of) })
    else
      local class = getmetatable(object) == column.class and "column" or "matrix"
      table.insert(objects, { class = class, offset = size, size = #key })
      table.insert(pieces, key)
      size = size + #key
    end
    numbers[key] = #objects
    return #objects
  end
  number_of(root)
  return { text = json.encode { marks = held, objects = objects } .. "\n", bytes = table.concat(pieces) }
end

---Every object is made by its own constructor, with the checks that a script's would meet. Raises an error at a fault.
---@param packed vela.store.Archive
---@return any root
function archive.unpack(packed)
  local objects = {}
  for i, entry in ipairs(assert(json.decode(packed.text)).objects) do
    local array = ARRAYS[entry.class]
    if array then
      objects[i] = array.unpack(packed.bytes:sub(entry.offset + 1, entry.offset + entry.size))
    else
      local class = assert(description.by_name[entry.class], "a class is unknown")
      objects[i] = class.make(document.untag(entry.fields, objects))
    end
  end
  return objects[#objects]
end

return archive
