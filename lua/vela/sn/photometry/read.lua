-- Finds the light curves in a table, a file, a pair of SNANA's FITS files, or a folder with a LIST of those.

local File = require "vela.table.read.file"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local list = require "vela.base.list"
local note = require "vela.base.note"
local points = require "vela.sn.photometry.points"
local reading = require "vela.table.read"

local read = {}

local SEPARATOR = -777 -- the date of the row that ends a light curve in a PHOT file

-- What is kept of each supernova, under Pantheon+'s names, and its other spellings in lower case, best first. A "z"
-- is heliocentric, unless another column is.
local FIELDS = {
  { "CID", "snid", "name", "ztfname", "object", "sn_name" }, { "IDSURVEY" }, { "SURVEY" }, { "zHD" },
  { "zHEL", "redshift_helio", "z_hel", "z_helio", "z", "redshift" }, { "zHELERR", "redshift_helio_err", "z_err" },
  { "zCMB", "redshift_cmb", "redshift_final", "z" }, { "zCMBERR", "redshift_cmb_err", "redshift_final_err" },
  { "VPEC" }, { "MWEBV", "mw_ebv" }, { "RA" }, { "DEC", "decl" }, { "HOST_LOGMASS", "hostgal_logmass", "log_mass" },
  { "IS_CALIBRATOR" },
}
local ARE_TEXT = { CID = true, SURVEY = true }
read.COLUMNS = list.map(FIELDS, function(field) return field[1] end)

---A light curve as it was found.
---@class (private) vela.Found
---@field row table<string, any> what is known of its supernova
---@field points vela.Points
---@field rows integer[] its own among those
---@field ignored? { time: number, band: string }[]
---@field table vela.Table of the points, for its marks and sources
---@field survey? vela.Survey if a release states it

---@param name any
---@return string key without the leading zeros that some files drop
function read.key(name) return (tostring(name):gsub("^0+", "")) end

---@param spelt table<string, any> by names in lower case
---@return table<string, any> fields the same under vela's
local function fields_in(spelt)
  local fields, left = {}, list.merged(spelt)
  for _, spellings in ipairs(FIELDS) do
    local name = list.find(spellings, function(own) return left[own:lower()] end)
    if name then fields[spellings[1]], left[name:lower()] = left[name:lower()], nil end
  end
  return fields
end

---@param fields table<string, any> columns, or lists
---@param i integer
---@param origin string
---@return table<string, any> row
local function row_at(fields, i, origin)
  local row = {}
  for name, values in pairs(fields) do
    local value = values[i]
    if value ~= nil then
      row[name] = ARE_TEXT[name] and tostring(value) or tonumber(value)
        or fail("%s has %s for %s, which is not a number", origin, File.quote(tostring(value)), name)
    end
  end
  return row
end

---@param t vela.Table with a row for each supernova
---@param origin string
---@return table<string, any>[] rows
function read.supernovae(t, origin)
  local fields = fields_in(points.lowered(t))
  if not fields.CID or fields.CID:count() < #t then fail("%s needs a name in each row, as `name` or `SNID`", origin) end
  return list.generate(#t, function(i) return row_at(fields, i, origin) end)
end

---@param t vela.Table with a row for each measurement
---@param origin string
---@param zero_point? number
---@param header? table<string, any> what its file says above it
---@return vela.Found[]
function read.table(t, origin, zero_point, header)
  local all, fields = points.of(t, origin, zero_point), fields_in(points.lowered(t))
  local names, z = fields.CID, fields.zHEL
  return list.map(list.grouped(list.numbers(#t), function(i)
    return not names or names[i] or fail("row %d of %s has no name", i, origin)
  end), function(rows)
    local row = list.merged(header, row_at(fields, rows[1], origin))
    local other = z and list.find(rows, function(i) return z[i] ~= z[rows[1]] end)
    if other then
      fail("%s gives one light curve two redshifts, %s in row %d and %s in row %d: mend that, or tell supernovae "
        .. "apart by a column `name`", origin, z[rows[1]] or "none", rows[1], z[other] or "none", other)
    end
    return { row = row, points = all, rows = rows, table = t }
  end)
end

---SNANA writes `KEY: value +- error` above the points, and sncosmo `@key value`.
---@param file vela.InputFile whose text is left fit for the reader of tables
---@return table<string, string[]> keywords by their names in lower case
local function take_keywords(file)
  local keywords, text = {}, "\n" .. file.text
  local starts, ends = text:find "\n[ \t]*VARLIST[: \t]"
  if starts then
    local above = text:sub(1, starts):gsub("#[^\n]*", "")
    for key, value, after in above:gmatch "([%w_]+):[ \t]*(%S+)()" do
      keywords[key:lower()] = { value }
      keywords[key:lower() .. "_err"] = keywords[key:lower() .. "_err"] or { above:match("^ *%+%- *(%S+)", after) }
    end
    file.text = text:sub(2, starts) .. "VARLIST: " .. text:sub(ends + 1)
  elseif text:find "^%s*@" then
    for key, value in text:gmatch "\n@([%w_]+)[ \t]+(%S+)" do keywords[key:lower()] = { value } end
    file.text = text:gsub("\n@", "\n# "):sub(2)
  end
  return keywords
end

---@param head vela.Table
---@param path string
---@return vela.Found[]
local function pair(head, path)
  local before, word, after = path:match "^(.*)([Hh][Ee][Aa][Dd])([^/]*)$"
  if not word then fail("%s has no HEAD in its name, so its PHOT file cannot be found", path) end
  local other = before .. (word == "head" and "phot" or "PHOT") .. after
  local t = reading.read(other)
  local all = points.of(t, other)
  t = t:with_meta { sources = list.join(head.meta.sources, t.meta.sources) }
  return list.map(read.supernovae(head, path), function(row, i)
    local first, last = head:column "PTROBS_MIN"[i], head:column "PTROBS_MAX"[i]
    if not (first and last and first >= 1 and last <= #t and (all.times[last + 1] or SEPARATOR) == SEPARATOR) then
      fail("%s does not belong to %s: the points of %s are not where that says", other, path, row.CID)
    end
    return { row = row, points = all, table = t,
      rows = list.generate(last - first + 1, function(k) return first + k - 1 end) }
  end)
end

---@param path string
---@param zero_point? number
---@param width? integer of an SNANA file that is known to have more values than that in some rows, and no worse
---@return vela.Found[]
function read.file(path, zero_point, width)
  local file <close> = File.new(path)
  file:load()
  if width then file.text = file.text:gsub("(\nOBS:" .. (" +%S+"):rep(width) .. ")[^\n]*", "%1") end
  local keywords = file.text:find "^SIMPLE  =" and {} or take_keywords(file)
  local t = reading.table_in(file, {})
  if t:has "PTROBS_MIN" then return pair(t, file.path) end
  local promised = tonumber((keywords.nobs or {})[1]) or 0
  if #t < promised and not file.text:find "\n%s*END[%u_]*:" then
    file:refuse("it looks truncated: NOBS is %d, but it has %d points and no END:", promised, #t)
  end
  local header = row_at(fields_in(keywords), 1, path)
  header.CID = header.CID or path:match "([^/]*)$":gsub("%.gz$", ""):gsub("%.%w*$", "")
  return read.table(t, path, zero_point, header)
end

---@param path string of lines such as `IGNORE: name date band`
---@param found vela.Found[] which learn of their own
function read.ignore(path, found)
  local file <close>, by_name = File.new(path), {}
  file:load()
  for name, time, band in file.text:gsub("#[^\n]*", ""):gmatch "IGNORE:%s+(%S+)%s+(%S+)%s+(%S+)" do
    by_name[read.key(name)] = by_name[read.key(name)] or {}
    table.insert(by_name[read.key(name)],
      { time = tonumber(time) or file:refuse("%s is not a date", File.quote(time)), band = band })
  end
  for _, curve in ipairs(found) do curve.ignored = by_name[read.key(curve.row.CID)] end
end

---@param folder string
---@param zero_point? number
---@return vela.Found[]
function read.folder(folder, zero_point)
  local function ending(pattern) return list.filter(disk.names(folder), function(own) return own:find(pattern) end) end
  local lists, found, absent = ending "^[^.].*%.LIST$", {}, {}
  if #lists ~= 1 then fail("%s needs one .LIST file that names its light curves; or give a list of paths", folder) end
  local names <close> = File.new(folder .. "/" .. lists[1])
  names:load()
  for name in names.text:gsub("#[^\n]*", ""):gmatch "%S+" do
    local path = list.find({ folder .. "/" .. name, ("%s/%s.gz"):format(folder, name) }, files.kind)
    if path then table.insert(found, read.file(path, zero_point)) else table.insert(absent, name) end
  end
  if absent[1] then note("%s names %d files that are not there: %s", names.path, #absent, list.some(absent, 3)) end
  found = list.flatten(found)
  local ignore = names.path:gsub("LIST$", "IGNORE")
  if files.kind(ignore) then read.ignore(ignore, found) end
  return found
end

return read
