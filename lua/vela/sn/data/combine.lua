-- Several catalogues of supernovae as one table, which still knows the nature of each.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local document = require "vela.base.document"
local fail = require "vela.base.fail"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local nature_of = require "vela.sn.data.nature"
local note = require "vela.base.note"
local subject = require "vela.base.subject"
local systematics = require "vela.sn.data.systematics"
local who = require "vela.sn.data.who"

local NO_CUT = { -1e3, 1e3 }
local SPECTROSCOPIC = -9.0 -- in place of a classifier's chance
-- The facts that a likelihood takes for the whole of its table.
local WHOLE = { included = "what their errors hold", holds = "what their errors hold", limits = "their limits" }

---@param tables vela.Table[]
---@return number zero_point
local function check_tables(tables)
  if not list.is_plain(tables) or #tables < 2 then
    fail "combine takes a list of two or more tables: vela.data.combine { first, second }"
  end
  local first
  for k = 1, #tables do
    local t = tables[k]
    if not check.instance(t, Table, ("catalogue %d"):format(k)):has "var_mB" or t:covariance() then
      fail("catalogue %d must have one row a supernova and no covariance: make it with :supernovae()", k)
    end
    systematics.names(t)
    local zero_point = light_curves.zero_point_of(t)
    if type(zero_point) ~= "number" then
      fail("the zero point of catalogue %d is not known, so its mB may be on another scale: state it with :supernovae "
        .. "{ zero_point = ... }, or give each catalogue a likelihood with its own M_B", k)
    elseif first and zero_point ~= first then
      fail("catalogue %d has the zero point %g, and the first has %g: add the difference to its mB and state the new "
        .. "one, or give each catalogue a likelihood with its own M_B", k, zero_point, first)
    end
    first = zero_point
  end
  return first --[[@as number]]
end

---@param tables vela.Table[]
---@return vela.Table[] parts without the supernovae that an earlier one has; a namesake of one becomes "name/2"
---@return vela.Table overlap
local function distinct_parts(tables)
  local first, taken, overlap = {}, {}, {}
  local parts = list.map(who.objects(tables), function(objects, k)
    local names, rows = tables[k]:column("name"):list(), {}
    for row, object in ipairs(objects) do
      local kept = first[object]
      if kept and kept.catalogue < k then
        table.insert(overlap, { name = names[row], catalogue = k, kept_as = kept.name, kept_from = kept.catalogue })
      else
        if taken[names[row]] then names[row] = ("%s/%d"):format(names[row], k) end
        table.insert(rows, row)
        taken[names[row]], first[object] = true, { name = names[row], catalogue = k }
      end
    end
    return tables[k]:with { name = names, catalogue = k }:take(rows)
  end)
  return parts, Table._of_rows({ "name", "catalogue", "kept_as", "kept_from" }, overlap)
end

---@param values any[] with gaps
---@param count integer
---@return boolean
local function all_same(values, count)
  local function text(k) return document.encode_line { values[k] } end
  return not list.find(list.numbers(count), function(k) return text(k) ~= text(1) end)
end

---Facts that differ between the catalogues become columns.
---@param parts vela.Table[] changed in place
---@return vela.Nature
local function united_nature(parts)
  local natures = list.map(parts, function(part) return nature_of.of(part) end)
  local function each(fact) return list.map(natures, function(nature) return nature[fact] end) end
  local function set(name, value_of)
    for k, part in ipairs(parts) do parts[k] = part:with { [name] = value_of(part, natures[k]) } end
    return name
  end
  local nature = list.merged(natures[1], { cuts = {} })
  for _, fact in ipairs(list.keys(WHOLE)) do
    if not all_same(each(fact), #parts) then
      fail("the catalogues differ in %s, so give each a likelihood of its own", WHOLE[fact])
    end
  end
  if not all_same(each "has_survey_limits", #parts) then
    note "only some of the catalogues know their magnitude limits, so the combined table knows none"
    nature.has_survey_limits = nil
  end
  for _, name in ipairs { "c", "x1" } do
    local ranges = list.map(natures, function(own) return (own.cuts or {})[name] end)
    local function bounds(side)
      return function(part, own)
        local bound = ((own.cuts or {})[name] or NO_CUT)[side]
        return type(bound) == "string" and part:column(bound) or bound + 0.0
      end
    end
    nature.cuts[name] = ranges[1]
    if not all_same(ranges, #parts) then
      nature.cuts[name] = { set(name .. "_min", bounds(1)), set(name .. "_max", bounds(2)) }
    end
  end
  local function unite(fact, name, absent)
    if not list.find(natures, function(own) return own[fact] end) then return nil end
    return set(name, function(part, own) return own[fact] and part:column(own[fact]) or absent end)
  end
  nature.z_error = unite("z_error", "z_err", 0.0)
  if list.find(natures, function(own) return own.contamination == nature_of.POSTERIOR end) then
    nature.contamination = nature_of.POSTERIOR -- which a likelihood refuses, unless it is told the fraction
  else
    nature.contamination = unite("contamination", nature_of.CLASSIFIER, SPECTROSCOPIC)
  end
  local calibrating = list.filter(list.numbers(#parts), function(k)
    return parts[k]:has "calibrator" and parts[k]:column("calibrator"):sum() > 0
  end)
  nature.calibrator_cuts = #calibrating == 1 and natures[calibrating[1]].calibrator_cuts or nil
  return nature
end

---A catalogue that lacks a column has missing values there, but is not shifted by another's systematics. Values of
---different kinds all become text.
---@param parts vela.Table[]
---@param name string
---@return vela.Column
local function stacked(parts, name)
  local values, count, kinds, absent = {}, 0, {}, subject.shift_in(name) and 0.0
  for _, part in ipairs(parts) do
    local own = part._columns[name]
    if own and own:count() > 0 then kinds[own:kind() == "integer" and "number" or own:kind()] = true end
    table.move(own or list.filled(#part, absent), 1, #part, count + 1, values)
    count = count + #part
  end
  if #list.keys(kinds) > 1 then
    for row, value in pairs(values) do values[row] = tostring(value) end
  end
  return column.new(values, { length = count })
end

---@param tables vela.Table[]
---@return vela.Table
local function combine(tables)
  local zero_point = check_tables(tables)
  local parts, overlap = distinct_parts(tables)
  local meta = { zero_point = zero_point, nature = united_nature(parts), overlap = overlap }
  local names, columns, held = list.distinct(list.flatten(list.map(parts, Table.names))), {}, {}
  for _, name in ipairs(names) do columns[name] = stacked(parts, name) end
  for _, part in ipairs(parts) do
    held = marks.union(held, part.marks)
    meta.sources = list.join(meta.sources or {}, part.meta.sources or {})
    meta.placeholders = list.merged(part.meta.placeholders, meta.placeholders)
    meta.catalogue = list.merged(part.meta.catalogue, meta.catalogue)
    meta.scales = part.meta.scales and list.merged(part.meta.scales, meta.scales) or meta.scales
  end
  for _, row in overlap:rows() do meta.catalogue[row.name] = row.kept_as end
  for _, name in ipairs(columns.name:list()) do meta.catalogue[name] = name end
  meta.shifts = #list.filter(names, subject.shift_in)
  meta.history = { ("combined %d catalogues into %d supernovae; %d dropped as repeats%s"):format(#tables,
    #columns.name, #overlap, #overlap > 0 and ": " .. list.some(overlap:column("name"):list()) or "") }
  note("%s", meta.history[1])
  return Table.new(names, columns, { marks = held, meta = meta })
end

return combine
