-- The light-curve fits of Union3 (Rubin et al., "Union Through UNITY"), as a table that knows its own nature.

local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local inputs = require "vela.base.inputs"
local list = require "vela.base.list"
local numpy = require "vela.core.numpy"
local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"
local source = require "vela.core.source"
local subject = require "vela.base.subject"
local unpickle = require "vela.sn.data.union3.pickle"

local RELEASE = releases.named "union3"
local COVARIANCES = { var_mB = 1, cov_mB_x1 = 2, cov_mB_c = 3, var_x1 = 5, cov_x1_c = 6, var_c = 9 } -- in the 3 × 3
local COLUMNS = { "name", "z", "z_hel", "mB", "x1", "c", "var_mB", "var_x1", "var_c", "cov_mB_x1", "cov_mB_c",
  "cov_x1_c", "log_mass", "log_mass_err", "survey", "ra", "dec", "limit_offset", "limit_colour" }
local UNKNOWN_MASS = 1 -- the release gives a host with no measured mass a round value, with an error of this or more
local FAILED_MASS = 50 -- dex; an error beyond this is that of a fit that failed
local GUESSED_MASS = { 9.88, 0.92 } -- one guess and its error, for hosts of several surveys
local UNSEEN_MASS = { 2, 2 } -- a host too faint to see, which is therefore light
local LIGHT_HOST = 7 -- as Pantheon+ writes such a host
-- The release's README says that its Milky Way extinction is scaled by 0.86 twice. One standard deviation of this
-- systematic adds a tenth to that extinction, so this many undo the second scaling.
local EXTINCTION, EXTINCTION_SHIFT = "MWEBV.multnorm", (1 / 0.86 - 1) / 0.1

---The release's arrays are of 64-bit numbers, little-endian and in C's order.
---@param array vela.Pickled
---@param first? integer the place of the value within each supernova's part
---@return vela.Column values one for each supernova
local function numbers(array, first)
  local _, shape, dtype, _, bytes = table.unpack(array.state)
  local count = shape[1] or 1
  return assert(numpy.numbers(bytes, 8 * (first or 1) - 7, #bytes // count, count, dtype.arguments[1]:sub(1, 1), 8,
    false))
end

---@param value number|vela.Pickled a number, or NumPy's scalar or array of one
---@return number
local function number(value)
  if type(value) == "number" then return value end
  return value.state and numbers(value)[1] or (string.unpack("<d", value.arguments[2]))
end

---@param angle string|number|vela.Pickled in degrees, or as hours or degrees, minutes and seconds between colons
---@param unit number the degrees in the first of those parts
---@return number degrees
local function degrees(angle, unit)
  if type(angle) ~= "string" then return number(angle) end
  local sign, whole, minutes, seconds = angle:match "^([+-]?)(%d+):(%d+):([%d.]+)$"
  if not sign then return (assert(tonumber(angle), angle)) end
  return (sign == "-" and -unit or unit) * (tonumber(whole) + tonumber(minutes) / 60 + tonumber(seconds) / 3600)
end

---@param name any such as "BULK_013"; or a kind, and a filter or a range of wavelengths
---@return string name with its group before a dot
local function systematic_name(name)
  if type(name) == "string" then return (name:gsub("_", ".", 1)) end
  return name[1] .. "." .. (type(name[2]) == "string" and name[2] or ("%d-%d"):format(table.unpack(name[2])))
end

---@return table release
---@return table source
local function read()
  local file = RELEASE.files[1]
  local path = releases.find(RELEASE, file.name)
  inputs.record("file", path)
  local found = releases.blob_id(disk.read(path) or "")
  if found ~= file.blob then
    fail("%s is damaged, or is not the Union3 release: its git blob id is %s, not %s. Remove it, and run `vela fetch "
      .. "union3`", path, found, file.blob)
  end
  local bytes, sha256 = source.bytes(path)
  return unpickle(bytes or fail("cannot read %s: %s", path, sha256))[1], { path = path, sha256 = sha256 }
end

---@param mass number
---@param sigma number
---@return number?
local function unless_round(mass, sigma) return not (sigma >= UNKNOWN_MASS and mass % 1 == 0) and mass or nil end

---@param mass number
---@param sigma number
---@return number? mass none for a placeholder
local function known_mass(mass, sigma)
  if list.equal({ mass, sigma }, UNSEEN_MASS) then return LIGHT_HOST end
  if sigma > FAILED_MASS or list.equal({ mass, sigma }, GUESSED_MASS) then return nil end
  return unless_round(mass, sigma)
end

---@param columns table<string, any> are changed
local function correct_extinction(columns)
  local shifts = {}
  for _, measurement in ipairs(subject.MEASURED) do
    shifts[measurement] = EXTINCTION_SHIFT * columns[("d_%s.%s"):format(measurement, EXTINCTION)]
    columns[measurement] = columns[measurement] + shifts[measurement]
  end
  -- The magnitude limits go on acting on what the surveys saw.
  columns.limit_offset = column.new(columns.limit_offset) - shifts.mB - column.new(columns.limit_colour) * shifts.c
end

---@param release table
---@param surveys string[]
---@param mass_of fun(mass: number, sigma: number): number?
---@return table<string, any> columns
local function columns_of(release, surveys, mass_of)
  local errors = list.map(release.mass_err, number)
  local masses = list.map(release.mass, function(mass, i) return mass_of(number(mass), errors[i]) end)
  local columns = {
    name = list.map(release.snpaths, function(path) return path:match "[^/]*$" end),
    z = numbers(release.z_CMB_list), z_hel = numbers(release.z_helio_list),
    mB = numbers(release.mB_list), x1 = numbers(release.x1_list), c = numbers(release.c_list),
    log_mass = column.new(masses, { length = #errors }),
    log_mass_err = errors,
    survey = list.map(numbers(release.sample_list), function(index) return surveys[index + 1] end),
    ra = list.map(release.RA, function(angle) return degrees(angle, 15) end),
    dec = list.map(release.Dec, function(angle) return degrees(angle, 1) end),
    limit_offset = list.map(release.mobs_cut0, number), limit_colour = list.map(release.mobs_cut1, number),
  }
  for name, place in pairs(COVARIANCES) do columns[name] = numbers(release.mBx1c_cov_list, place) end
  return columns
end

---@class vela.Union3Options
---@field corrected? boolean true: undo the release's second scaling of the Milky Way's dust, and sort out its last
---placeholder masses

---@param options? vela.Union3Options
---@return vela.Table
local function union3(options)
  local is_corrected = check.flag(check.options(options, { "corrected" }, "union3").corrected, "corrected") ~= false
  if settings.simulated then fail "Union3 has no stand-in: run `vela fetch union3`, and leave out --simulated" end
  local release, origin = read()
  local surveys = list.map(release.sample_names, function(path) return path:match "([^/]*)_v1%.txt$" end)
  local names, columns = list.join(COLUMNS), columns_of(release, surveys, is_corrected and known_mass or unless_round)
  for k, systematic in ipairs(release.calib_names) do
    for j, measurement in ipairs(subject.MEASURED) do
      local shifts = numbers(release.d_mBx1c_dcalib_list, (j - 1) * #release.calib_names + k)
      if shifts:min() ~= 0 or shifts:max() ~= 0 then
        names[#names + 1] = ("d_%s.%s"):format(measurement, systematic_name(systematic))
        columns[names[#names]] = shifts
      end
    end
  end
  if is_corrected then correct_extinction(columns) end
  return Table.new(names, columns, { meta = { sources = { origin }, zero_point = "Union3's", shifts = #names - #COLUMNS,
    placeholders = is_corrected and { log_mass = LIGHT_HOST } or nil,
    nature = { cuts = { c = { -0.3, 0.3 } }, holds = { lensing = true, sigma_v = true },
      limits = { surveys = surveys, depth = list.map(release.est_mobs_cuts, number),
        softness = list.map(release.est_mobs_sigmas, number) } } } })
end

return union3
