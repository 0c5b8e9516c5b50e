-- From a catalogue's rows, one a light curve, to a table with one row a supernova.

local Fields = require "vela.sn.data.fields"
local Groups = require "vela.sn.data.groups"
local Table = require "vela.table.table"
local aliases = require "vela.sn.data.aliases"
local check = require "vela.base.check"
local column = require "vela.core.column"
local core = require "vela.core.catalogue"
local dialects = require "vela.sn.data.dialects"
local fail = require "vela.base.fail"
local findings = require "vela.sn.data.findings"
local hosts = require "vela.sn.data.hosts"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local nature = require "vela.sn.data.nature"
local placeholders = require "vela.sn.data.placeholders"
local redshifts = require "vela.sn.data.redshifts"
local refits = require "vela.sn.data.refits"

local rules = Groups.rules
local OPTIONS = list.join(dialects.fields, { "zero_point", "hosts", "aliases" })
local COLUMNS = list.join({ "name", "z", "z_hel" }, light_curves.COLUMNS,
  { "calibrator", "host", "log_mass", "surveys" })

---@param fields vela.data.Fields
---@param groups vela.data.Groups
---@param identity vela.data.Identity
---@param chosen? vela.Table the user's hosts, which then decide who is a calibrator
---@param say fun(message: string, ...: any)
---@return vela.Column calibrator
---@return vela.Column host
local function calibrators(fields, groups, identity, chosen, say)
  local flags, names = fields:flags "calibrator", fields:texts "host"
  if chosen or not names and list.contains(flags, true) then
    local host_of, strangers = hosts.of_rows(chosen or hosts.cepheids(), identity, chosen and fields:numbers "z")
    names = {}
    for row = 1, #identity.names do
      if chosen then flags[row] = host_of[row] ~= nil end
      names[row] = flags[row] and host_of[row] or nil
    end
    if chosen and strangers[1] then say("in hosts, but not in the catalogue: %s", table.concat(strangers, ", ")) end
  end
  return groups:reduce(flags, "boolean", rules.any), groups:reduce(names or {}, "text", rules.first_known)
end

---A column that vela has no use for itself.
---@param name string
---@param values vela.Column
---@param groups vela.data.Groups
---@return vela.Column
local function carry(name, values, groups)
  local kind, upper = values:kind(), name:upper()
  local is_missing = (kind == "number" or kind == "integer") and dialects.carried_missing_test(name)
  if not is_missing and #groups.first == #values then return values end
  local known = is_missing and values:list() or values
  if is_missing then
    for row, value in pairs(known) do
      if is_missing(value) then known[row] = nil end
    end
  end
  local is_flag = kind == "boolean" or kind ~= "text" and (upper:match "^IS_" or upper:match "^USED_")
  if upper == "ZCMBERR" or upper == "HOST_LOGMASS" then return groups:reduce(known, kind, rules.first_known) end
  return groups:reduce(known, kind, is_flag and rules.any or rules.agreed)
end

---@param measured vela.Column[]
---@param groups vela.data.Groups
---@return vela.Column[] merged
---@return vela.Column[] scatter
local function merge(measured, groups)
  local order, sizes = groups:runs()
  local places = column.new(order)
  local arguments = list.map(measured, function(values) return values:take(places) end)
  arguments[#arguments + 1] = sizes
  return core.merge(table.unpack(arguments))
end

---@param options? vela.CatalogueOptions
---@return vela.CatalogueOptions
local function check_options(options)
  options = check.options(options, OPTIONS, "supernovae")
  if #options > 0 then fail 'supernovae takes named options, such as { z = "zCMB" }' end
  if options.zero_point ~= nil then check.number(options.zero_point, "zero_point") end
  check.flag(options.aliases, "aliases")
  return options
end

---@param rows vela.Table
---@param options? vela.CatalogueOptions
---@return vela.Table supernovae
---@return string[] notes what the user must be told: a summary, then the warnings
local function supernovae(rows, options)
  options = check_options(options)
  if #rows == 0 then fail "the table is empty: it has no rows to make supernovae of" end
  if rows:covariance() or rows.meta.saved_covariance then
    fail("the table carries a covariance of its rows, which its supernovae cannot keep: fit it as a ladder or with "
      .. "multivariate_normal, or drop it with :without_covariance()")
  end
  local warnings = {}
  local function say(message, ...) warnings[#warnings + 1] = message:format(...) end

  rows = refits.sound(rows, say)
  local fields = Fields.new(rows, options)
  local identity = aliases.identify(fields, options.aliases ~= false)
  local groups = Groups.new(identity.names)
  local measured, repaired, zero_point = light_curves.read(fields, options.zero_point, say)
  local merged, scatter = merge(measured, groups)
  local masses, surveys = fields:numbers "log_mass", fields:texts "survey" or {}

  local columns = {
    name = groups:reduce(identity.names, "text", rules.first_known),
    log_mass = groups:reduce(masses, "number", rules.first_known),
    surveys = groups:reduce(surveys, "text", rules.listed),
  }
  columns.z, columns.z_hel = redshifts(fields, groups, options.z ~= nil, say)
  columns.calibrator, columns.host = calibrators(fields, groups, identity, options.hosts, say)
  for k, name in ipairs(light_curves.COLUMNS) do columns[name] = merged[k] end
  local carried = list.filter(rows:names(), function(name) return not columns[name] end)
  for _, field in ipairs { "ra", "dec", "peak" } do -- other tables know a supernova by these
    local name = fields.sources[field] --[[@as string]]
    if list.contains(carried, name) then
      columns[name] = groups:reduce(rows:column(name), rows:column(name):kind(), rules.first_known)
    end
  end
  for _, name in ipairs(carried) do columns[name] = columns[name] or carry(name, rows:column(name), groups) end
  local shifts = refits.merged_shifts(rows, groups, measured, merged, scatter)
  columns, carried = list.merged(columns, shifts), list.distinct(list.join(carried, list.keys(shifts)))

  local found = findings.collect { identity = identity, groups = groups, measured = measured, scatter = scatter,
    repaired = repaired, masses = masses, surveys = surveys, say = say }
  found.warnings, found.redshift = warnings, tostring(fields.sources.z)
  local notes = list.join({ findings.summary(found) }, warnings)
  local placeholder = (rows.meta.placeholders or {})[fields.sources.log_mass] or placeholders(columns.log_mass)[1]
  local result = Table.new(list.join(COLUMNS, carried), columns, { marks = rows.marks, meta = {
    sources = rows.meta.sources,
    history = list.join(rows.meta.history or {}, notes),
    catalogue = identity.catalogue,
    audit = found,
    zero_point = zero_point,
    nature = nature.of_catalogue(rows, columns),
    shifts = rows.meta.shifts, scales = rows.meta.scales,
    placeholders = placeholder and { log_mass = placeholder, [fields.sources.log_mass] = placeholder },
  } })
  result._moved = rows._moved
  return result, notes
end

return supernovae
