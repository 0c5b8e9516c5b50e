-- A trained SALT2 or SALT3 surface, from a folder in SNANA's layout.

local File = require "vela.table.read.file"
local core = require "vela.core.salt"
local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local filters = require "vela.sn.photometry.filters"
local list = require "vela.base.list"
local reading = require "vela.table.read"

local MOST_LAW_TERMS = 16
local ERROR_MAPS = {
  SALT2 = { "lc_relative_variance_0", "lc_relative_covariance_01", "lc_relative_variance_1", "lc_dispersion_scaling" },
  SALT3 = { "lc_variance_0", "lc_covariance_01", "lc_variance_1" },
}

---@class (private) vela.SaltParts
---@field name string
---@field templates userdata[] two grids
---@field errors userdata[] the grids that `core.surface` ends with
---@field dispersion vela.core.Numbers[] wavelengths and values
---@field law number[] the two ends of the colour law's range, and then its coefficients
---@field range number[] of the rest-frame wavelengths at which a band may be fitted
---@field source? { path: string, sha256: string }
---@field marks? string[]
---@field variants? fun(): table<string, vela.Variant> its retrainings

---A model of the spectrum of a type Ia supernova at each phase, with its errors: SALT2 or SALT3.
---@class vela.Salt
---@field _parts vela.SaltParts
---@field _surface userdata
local Salt = { __name = "SALT surface" }
Salt.__index = Salt

function Salt:__tostring() return "the surface " .. self._parts.name end

---@param parts vela.SaltParts
---@return vela.Salt
function Salt._new(parts)
  local surface = core.surface(parts.templates[1], parts.templates[2], parts.dispersion[1], parts.dispersion[2],
    parts.law[1], parts.law[2], list.slice(parts.law, 3), table.unpack(parts.errors))
  if not surface then fail("the two templates of %s are on different grids", parts.name) end
  return setmetatable({ _parts = parts, _surface = surface }, Salt)
end

---@param info vela.InputFile
---@param key string
---@return number[] numbers that follow the key; none if it is absent
local function numbers_after(info, key)
  local found = {}
  for word in (("\n" .. info.text):match("\n%s*" .. key .. ":([^\n#]*)") or ""):gmatch "%S+" do
    found[#found + 1] = tonumber(word) or info:refuse("%s has %s, which is not a number", key, File.quote(word))
  end
  return found
end

---@param info vela.InputFile
---@return number[] law
local function colour_law(info)
  local given = numbers_after(info, "COLORCOR_PARAMS")
  if numbers_after(info, "COLORLAW_VERSION")[1] ~= 1 or (numbers_after(info, "COLOR_OFFSET")[1] or 0) ~= 0 then
    info:refuse "vela knows only COLORLAW_VERSION 1, with no COLOR_OFFSET"
  end
  if given[3] ~= #given - 3 or given[3] > MOST_LAW_TERMS then
    info:refuse("COLORCOR_PARAMS must give two wavelengths, a count of at most %d, and that many coefficients",
      MOST_LAW_TERMS)
  end
  table.remove(given, 3)
  return given
end

---@param folder string
---@param nominal? vela.Salt of which this is a retraining, and whose maps of errors it takes
---@return vela.SaltParts
function Salt._read(folder, nominal)
  folder = File.new(folder).path
  local kind = list.find({ "SALT2", "SALT3" }, function(own) return files.kind(("%s/%s.INFO"):format(folder, own)) end)
    or fail("%s is no folder of a surface in SNANA's layout: it has neither SALT2.INFO nor SALT3.INFO", folder)
  local info <close> = File.new(("%s/%s.INFO"):format(folder, kind))
  info:load()
  local checksums = { info.sources[1].sha256 }
  local function read(name, columns)
    local path = ("%s/%s_%s.dat"):format(folder, kind:lower(), name)
    local t = reading.read(files.kind(path) and path or path .. ".gz", { names = columns })
    if list.find(columns, function(own) return t[own]:kind() == "text" end) then fail("%s must hold numbers", path) end
    table.insert(checksums, t.meta.sources[1].sha256)
    return t, t.meta.sources[1].path
  end
  local function grid(name)
    local t, path = read(name, { "phase", "wavelength", "value" })
    return core.grid(t:column "phase", t:column "wavelength", t:column "value")
      or fail("%s must fill a regular grid of wavelengths at each of at most 128 phases, both rising", path)
  end
  local parts = { name = folder, law = colour_law(info), range = numbers_after(info, "RESTLAMBDA_RANGE"),
    templates = { grid "template_0", grid "template_1" },
    errors = nominal and nominal._parts.errors or list.map(ERROR_MAPS[kind], grid),
    dispersion = filters.spectrum(read("color_dispersion", { "wavelength", "value" })) }
  if #parts.range ~= 2 then info:refuse "RESTLAMBDA_RANGE must give two wavelengths" end
  parts.source = { path = folder, sha256 = digest.sha256(table.concat(checksums)) }
  return parts
end

return Salt
