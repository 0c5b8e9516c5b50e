-- Photometry, as a user gives it. This layer knows nothing else of `sn`, and hands it a table.

local File = require "vela.table.read.file"
local Photometry = require "vela.sn.photometry.photometry"
local Survey = require "vela.sn.photometry.survey"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local filters = require "vela.sn.photometry.filters"
local list = require "vela.base.list"
local note = require "vela.base.note"
local read = require "vela.sn.photometry.read"
local reading = require "vela.table.read"

local OPTIONS = list.join({ "filters", "catalogue", "name", "z", "mwebv", "zero_point", "survey" }, Survey.SETTINGS)

---@param given any
---@param zero_point? number
---@return vela.Found[]
local function find(given, zero_point)
  if getmetatable(given) == Table then return read.table(given, "the table", zero_point, { CID = "supernova" }) end
  if type(given) ~= "string" then
    fail("photometry takes a path, a table or a list of those, not %s", check.describe(given))
  end
  local path = File.new(given).path
  return (files.kind(path) == "folder" and read.folder or read.file)(path, zero_point)
end

---@param found vela.Found[] which learn what the catalogue says
---@param catalogue any
---@param sources table[] gains its file
---@return vela.Found[] listed
local function listed_in(found, catalogue, sources)
  local t = type(catalogue) == "string" and reading.read(catalogue) or check.instance(catalogue, Table, "catalogue")
  local by_name = {}
  for _, row in ipairs(read.supernovae(t, "the catalogue")) do
    if by_name[read.key(row.CID)] then fail("the catalogue has %s twice", row.CID) end
    by_name[read.key(row.CID)] = row
  end
  local listed = list.filter(found, function(curve) return by_name[read.key(curve.row.CID)] end)
  for _, curve in ipairs(listed) do
    local own = by_name[read.key(curve.row.CID)]
    -- The file's redshift in the CMB frame would outrank the catalogue's newer one.
    if own.zHEL then curve.row.zCMB, curve.row.zHD = nil, nil end
    curve.row = list.merged(curve.row, own)
  end
  if #listed < #found then note("%d light curves are not in the catalogue, and are left out", #found - #listed) end
  sources[#sources + 1] = (t.meta.sources or {})[1]
  return listed
end

---@param found vela.Found[] whose rows are changed
---@param options table
local function state(found, options)
  if (options.name or options.z) and found[2] then
    fail("name and z are those of one light curve, and there are %d: give a catalogue", #found)
  end
  local stated = { CID = options.name and check.text(options.name, "name"), SURVEY = options.survey,
    zHEL = options.z and check.number(options.z, "z"), MWEBV = options.mwebv and check.number(options.mwebv, "mwebv") }
  for _, curve in ipairs(found) do
    if options.z then curve.row.zCMB, curve.row.zHD = nil, nil end
    curve.row = list.merged(curve.row, stated)
  end
  if not list.find(found, function(curve) return curve.row.zHEL or curve.row.zCMB end) then
    fail "the photometry has no redshifts: give z, or a catalogue with the columns name and z"
  end
  if not list.find(found, function(curve) return curve.row.MWEBV end) then
    fail "the photometry lacks the Milky Way's E(B−V): give mwebv or a catalogue, or mwebv = 0 if it is corrected"
  end
end

---@param given any
---@param options? vela.PhotometryOptions
---@param usual_model fun(): vela.Salt
---@return vela.Photometry
local function photometry(given, options, usual_model)
  local items = list.is_plain(given) and given or { given }
  if getmetatable(items[1]) == Photometry then
    if options then fail "joined photometry takes no options: each part keeps its own filters and settings" end
    return Photometry._joined(items)
  end
  options = check.options(options, OPTIONS, "photometry")
  local zero_point, sources = options.zero_point and check.number(options.zero_point, "zero_point"), {}
  local found = list.flatten(list.map(items, function(item) return find(item, zero_point) end))
  if options.catalogue then found = listed_in(found, options.catalogue, sources) end
  if not found[1] then fail "the photometry has no light curves" end
  if options.survey then check.text(options.survey, "survey") end
  state(found, options)
  local passbands, surveys = filters.read(options.filters, sources), {}
  local function survey_of(curve)
    local name = tostring(curve.row.SURVEY or curve.row.IDSURVEY or "unnamed")
    surveys[name] = surveys[name] or Survey.new(name, passbands, options)
    return surveys[name]
  end
  return Photometry._new(found, survey_of,
    { names = read.COLUMNS, meta = { sources = sources }, usual_model = usual_model })
end

return photometry
