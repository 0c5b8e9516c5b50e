-- Filters and their calibration, from SNANA's kcor files or from plain curves.

local File = require "vela.table.read.file"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local reading = require "vela.table.read"

local filters = {}

local OPTICAL = { 1400, 1e5 } -- Å: a filter centred outside this has another unit
local LONGEST = 1e7 -- Å

---@class (private) vela.Passband
---@field curve vela.Column[] wavelengths and transmission
---@field magnitude number of the standard
---@field standard? vela.Column[] wavelengths and spectrum; AB without it
---@field is_ab boolean

---@param values vela.Column
---@return boolean whether any is not a finite number
local function is_flawed(values) return values:kind() == "text" or (values * 0):count() < #values end

---@param t vela.Table whose first two columns are wavelengths and values, in that order unless their names say
---@param what string
---@return vela.Column[] spectrum in order of wavelength
function filters.spectrum(t, what)
  local names = t:names()
  if names[2] and names[2]:lower():find "^wave" then names[1], names[2] = names[2], names[1] end
  local spectrum = list.map(list.slice(names, 1, 2), function(name) return t:column(name) end)
  if list.find(spectrum, is_flawed) or #names < 2 or #t < 2 then
    fail("%s needs two columns, of wavelengths and values, with a number in each of two or more rows", what)
  end
  if list.first_repeat(spectrum[1]) then fail("%s has the same wavelength twice", what) end
  local order = spectrum[1]:_order()
  return { spectrum[1]:take(order), spectrum[2]:take(order) }
end

---@param given any a table, or the path of a file of two columns
---@param what string
---@param sources table[] gains the file
---@return vela.Column[]
local function read_spectrum(given, what, sources)
  local t = given
  if type(given) == "string" then
    local file <close> = File.new(given)
    file:load()
    local is_bare = file.text:gsub("#[^\n]*", ""):find "^%s*%d"
    t = reading.table_in(file, { names = is_bare and { "wavelength", "value" } or nil })
  end
  if getmetatable(t) ~= Table then fail("%s must be a path or a table, not %s", what, check.describe(given)) end
  sources[#sources + 1] = (t.meta.sources or {})[1]
  return filters.spectrum(t, what)
end

---A filter whose magnitudes are not simply AB.
---@class vela.Filter
---@field curve string|vela.Table wavelengths in Å, and the share of photons that pass
---@field standard? string|vela.Table wavelengths in Å, and a star's spectrum in erg/s/cm²/Å; AB unless given
---@field magnitude? number of the standard in this filter; 0 unless given

---@param band string
---@param given any
---@param sources table[]
---@return vela.Passband
local function plain(band, given, sources)
  local what = ('the filter "%s"'):format(band)
  given = check.options(list.is_plain(given) and given or { curve = given }, { "curve", "standard", "magnitude" }, what)
  local curve = read_spectrum(given.curve, "the curve of " .. what, sources)
  local waves, passed = curve[1], curve[2]:map(function(value) return math.max(value, 0) end)
  local mean = (waves * passed):sum() / passed:sum()
  if not (mean > OPTICAL[1] and mean < OPTICAL[2]) or waves[1] < 0 or waves[#waves] > LONGEST then
    fail("%s must have its wavelengths in Å, and pass some light, but its mean wavelength is %g", what, mean)
  end
  local standard = given.standard and read_spectrum(given.standard, "the standard of " .. what, sources)
  if standard then
    local covered = waves:map(function(wave) return wave >= standard[1]:min() and wave <= standard[1]:max() end)
    if (passed * covered):sum() < 0.999 * passed:sum() or standard[2]:max() <= 0 then
      fail("the standard of %s must have a spectrum all across it, with wavelengths in Å", what)
    end
  end
  return { curve = curve, standard = standard, is_ab = not standard,
    magnitude = check.number(given.magnitude or 0, "the magnitude of the standard of " .. what) }
end

---@param t vela.Table of a kcor file
---@return boolean whether it is all finite numbers, against wavelengths that rise
local function holds_spectra(t)
  local columns = list.map(t:names(), function(name) return t:column(name) end)
  local waves = columns[1]
  if #t < 2 or list.find(columns, is_flawed) or waves:kind() == "boolean" then return false end
  return waves[1] >= 0 and waves[#t] <= LONGEST
    and not list.find(list.numbers(#t - 1), function(i) return waves[i + 1] <= waves[i] end)
end

---A filter goes by its whole name, and by the letter that ends it. Names that begin with * are rest-frame copies.
---@param path string
---@param sources table[]
---@return table<string, vela.Passband>
local function kcor(path, sources)
  local file <close> = File.new(path)
  file:load()
  if not file.text:find "^SIMPLE  =" then
    file:refuse 'it is no kcor FITS file; give plain curves by band, as in filters = { g = "g.dat" }'
  end
  sources[#sources + 1] = file.sources[1]
  local function part(name) return reading.table_in(file, { part = name }) end
  local offsets, curves, stars, found = part "ZPoff", part "FilterTrans", part "PrimarySED", {}
  if not (holds_spectra(curves) and holds_spectra(stars)) then
    file:refuse "it is damaged: its filters and standards must be finite numbers, against wavelengths that rise"
  end
  local function against_wavelength(t, name) return { t:column(t:names()[1]), t:column(name) } end
  for i, row in offsets:rows() do
    local name, star = row["Filter Name"], row["Primary Name"]
    local magnitude, offset = row["Primary Mag"], row["ZPoff(SNpot)"]
    local is_named = type(name) == "string" and type(star) == "string" and curves:names()[i + 1]
    if not (is_named and check.is_finite(magnitude) and check.is_finite(offset)) then
      file:refuse("it is damaged: filter %d lacks a name, a curve, a standard or a magnitude", i)
    end
    if not name:find "^%*" then
      found[name] = { curve = against_wavelength(curves, curves:names()[i + 1]), is_ab = star == "AB",
        standard = against_wavelength(stars, star), magnitude = magnitude - offset }
      found[name:sub(-1)] = found[name]
    end
  end
  return found
end

---@param given any the path of a kcor file, or a filter for each band
---@param sources table[] gains the files that are read
---@return table<string, vela.Passband>
function filters.read(given, sources)
  if type(given) == "string" then return kcor(given, sources) end
  if not list.is_plain(given) or not next(given) then
    fail 'photometry needs its filters: give filters = "kcor.fits", or curves as in filters = { g = "g.dat" }'
  end
  local found = {}
  for _, band in ipairs(list.keys(given)) do found[tostring(band)] = plain(band, given[band], sources) end
  return found
end

return filters
