-- The arrays of a FITS or NumPy file, as the columns of a table or as a matrix.

local File = require "vela.table.read.file"
local check = require "vela.base.check"
local fits = require "vela.table.read.fits"
local list = require "vela.base.list"
local matrices = require "vela.core.matrix"
local numpy = require "vela.table.read.numpy"
local source = require "vela.core.source"

local arrays = {}

---Nothing is loaded until its shape has been held to the limits.
---@class vela.Array
---@field name string? an image has none
---@field shape integer[] rows first
---@field by_columns boolean? Fortran's order
---@field load fun(): vela.Column? all its values; nil for a type that is left out

---A FITS table or image, or a NumPy array, which is several if its rows are records.
---@class vela.Part
---@field name string
---@field [integer] vela.Array
---@field marks string[]?
---@field facts string?
---@field is_member boolean? of a .npz, whose lists together may be a table

local function count_of(array)
  local count = 1.0
  for _, extent in ipairs(array.shape) do count = count * extent end
  return count
end

local function names_of(parts) return list.some(list.map(parts, function(part) return File.quote(part.name) end)) end

---Parts of one name go by it and a number.
local function tell_apart(file, namesakes, wanted)
  local name = namesakes[1].name
  for k, part in ipairs(namesakes) do part.name = name .. "_" .. k end
  if name == wanted then
    file:refuse("%d of its parts are named %s; choose among %s", #namesakes, File.quote(name), names_of(namesakes))
  end
end

---@param file vela.InputFile
---@param wanted string?
---@return vela.Part[]? chosen nil for a text file
---@return vela.Part[]? all
local function parts_of(file, wanted)
  local parts = fits(file) or numpy(file)
  for _, namesakes in ipairs(list.grouped(parts or {}, function(part) return part.name end)) do
    if namesakes[2] then tell_apart(file, namesakes, wanted) end
  end
  if not parts or not wanted then return parts, parts end
  local chosen = list.find(parts, function(part) return part.name == wanted end)
  if not chosen then check.unknown("part", wanted, list.map(parts, function(part) return part.name end)) end
  return { chosen }, parts
end

---@return vela.Part
local function only(file, parts, what)
  if #parts == 0 then file:refuse("it holds no %s", what) end
  if #parts > 1 then
    file:refuse("it holds more than one %s (%s); choose, as in { part = %s }", what, names_of(parts),
      File.quote(parts[1].name))
  end
  return parts[1]
end

---A table is preferred to an image, and either to a single number. Lists of one length make a table together,
---also beside their covariance.
---@return vela.Part
local function table_part(file, parts)
  local large = list.filter(parts, function(part) return part[1].name or count_of(part[1]) > 1 end)
  large = large[1] and large or parts
  local tables = list.filter(large, function(part) return part[1].name end)
  local lists = list.filter(large, function(part) return part.is_member and #part[1].shape == 1 end)
  local rows = lists[1] and lists[1][1].shape[1]
  local are_all_lists = rows and not tables[1] and not list.find(large, function(part)
    return not list.equal(part[1].shape, { rows }) and not list.equal(part[1].shape, { rows, rows })
  end)
  local used = are_all_lists and lists or { only(file, tables[1] and tables or large, "table") }
  local left = list.filter(parts, function(part) return not list.contains(used, part) end)
  if left[1] then file:note("the table leaves out %s", names_of(left)) end
  if not are_all_lists then return used[1] end
  return list.map(lists, function(part) return list.merged(part[1], { name = part.name }) end)
end

---@return integer[] places among an array's values of column `j`
local function places_of(array, j)
  local rows, width = array.shape[1], array.shape[2]
  return list.generate(rows, function(i) return array.by_columns and (j - 1) * rows + i or (i - 1) * width + j end)
end

local function check_shapes(file, part)
  local width = 0
  for _, array in ipairs(part) do
    if #array.shape > 2 then file:refuse("its array has %d axes, and a table has two", #array.shape) end
    if (array.shape[1] or 1) > source.MOST_ROWS then
      file:refuse("it has more than the limit of %d rows", source.MOST_ROWS)
    end
    if array.shape[1] == 0 then file:refuse "the table is empty: it has no rows" end
    width = width + math.min(array.shape[2] or 1, source.MOST_COLUMNS + 1)
  end
  if width > source.MOST_COLUMNS then file:refuse("it has more than the limit of %d columns", source.MOST_COLUMNS) end
end

---@param file vela.InputFile
---@param options vela.ReadOptions
---@return vela.Contents? contents nil for a text file
function arrays.contents(file, options)
  local parts = parts_of(file, options.part)
  if not parts then return nil end
  if options.delimiter or options.header then file:refuse "it is not text, and has no delimiter or line of names" end
  local part, names, columns = table_part(file, parts), {}, {}
  check_shapes(file, part)
  for _, array in ipairs(part) do
    local values, width = array.shape[2] ~= 0 and array.load(), array.shape[2]
    if not values then
      file:note("column %s is of a type that is left out", File.quote(array.name or ""))
    elseif not width then
      table.insert(names, array.name or "col1")
      table.insert(columns, values)
    else
      for j = 1, width do
        table.insert(names, array.name and array.name .. "_" .. j or "col" .. j)
        table.insert(columns, values:take(places_of(array, j)))
      end
    end
  end
  return { names = file:settle_names(names, options), columns = columns, marks = part.marks or {}, facts = part.facts,
    has_masks = file.text:find("__serialized_columns__", 1, true) ~= nil }
end

---@param packed vela.Column the upper triangle, by rows
---@return vela.Matrix
local function unfolded(packed, size)
  local matrix, k = matrices.new(size, size), 0
  for i = 1, size do
    for j = i, size do
      k = k + 1
      matrices.set(matrix, i, j, packed[k] or (0 / 0))
      matrices.set(matrix, j, i, packed[k] or (0 / 0))
    end
  end
  return matrix
end

---Square arrays; or else lists of N² values, or of a triangle's where SNANA's `nsn` gives N.
---@return { name: string, array: vela.Array, size: integer }[]
local function matrices_among(parts, stated)
  local square, flat = {}, {}
  for _, part in ipairs(parts) do
    for _, array in ipairs(part) do
      local count = count_of(array)
      local size = stated and count == stated * (stated + 1.0) / 2 and stated or math.sqrt(count)
      local found = { name = part.name, array = array, size = math.tointeger(size) }
      if #array.shape == 2 and array.shape[1] == array.shape[2] and size > 0 then square[#square + 1] = found end
      if #array.shape == 1 and not array.name and found.size and size > 1 then flat[#flat + 1] = found end
    end
  end
  return square[1] and square or flat
end

---@param file vela.InputFile
---@param wanted string? a part's name
---@return vela.Matrix
---@return boolean is_snanas whether it came as SNANA's triangle
function arrays.matrix(file, wanted)
  local parts, all = parts_of(file, wanted)
  local nsn = list.find(all or {}, function(part) return part.name == "nsn" and count_of(part[1]) == 1 end)
  local stated = nsn and math.tointeger(nsn[1].load()[1])
  local found = only(file, matrices_among(parts, stated), "square matrix") --[[@as table]]
  if found.size > source.MOST_COVARIANCE_ROWS then
    file:refuse("its matrix has %d rows; the limit is %d", found.size, source.MOST_COVARIANCE_ROWS)
  end
  local values = found.array.load()
  if not values or values:kind() == "text" or values:kind() == "boolean" then
    file:refuse "its matrix does not hold real numbers"
  end
  if #values < found.size ^ 2 then return unfolded(values, found.size), true end
  return matrices.new(found.size, found.size, values), false
end

return arrays
