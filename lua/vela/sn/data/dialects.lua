-- What each survey's files call the quantities that vela needs, and how they write "missing".

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local subject = require "vela.base.subject"
local who = require "vela.sn.data.who"

local dialects = {}

-- Redshifts, by the frame that their names give.
local CMB_FRAME, UNFRAMED = { "zHD", "z_HD", "zCMB", "z_CMB" }, { "z", "redshift" }
local HELIOCENTRIC = { "z_hel", "zHEL", "z_helio", "zhelio" }

-- Each field's names in vela, Pantheon+, DES and SNANA (old spellings too), JLA and ZTF DR2, best first.
local SPELLINGS = {
  name = { "CID", "SNID", "ztfname", "name" },
  survey = { "surveys", "IDSURVEY", "survey", "set" },
  z = list.join(CMB_FRAME, UNFRAMED, HELIOCENTRIC),
  z_hel = HELIOCENTRIC,
  mB = { "mB" },
  mB_err = { "mBERR", "dmb", "mB_err" },
  var_mB = { "var_mB" },
  x0 = { "x0" },
  x0_err = { "x0ERR", "x0_err" },
  x1 = { "x1" },
  x1_err = { "x1ERR", "dx1", "x1_err" },
  var_x1 = { "var_x1" },
  c = { "c", "color" },
  c_err = { "cERR", "dcolor", "c_err" },
  var_c = { "var_c" },
  cov_mB_x1 = { "cov_mB_x1", "cov_m_s" },
  cov_mB_c = { "cov_mB_c", "cov_m_c" },
  cov_x1_c = { "cov_x1_c", "covx1c", "cov_s_c" },
  cov_x0_x1 = { "COV_x1_x0", "covx0x1", "cov_x0_x1" },
  cov_x0_c = { "COV_c_x0", "covx0c", "cov_x0_c" },
  calibrator = { "calibrator", "IS_CALIBRATOR" },
  host = { "host" },
  log_mass = { "log_mass", "HOST_LOGMASS", "3rdvar" },
  ra = who.SPELLINGS.ra,
  dec = who.SPELLINGS.dec,
  peak = who.SPELLINGS.peak,
}
dialects.fields = list.keys(SPELLINGS)

-- Fields that give the same quantity, best first. The user's choice of one rules out the others.
local ALTERNATIVES = {
  { "mB", "x0" }, { "var_mB", "mB_err", "x0_err" }, { "var_x1", "x1_err" }, { "var_c", "c_err" },
  { "cov_mB_x1", "cov_x0_x1" }, { "cov_mB_c", "cov_x0_c" },
}

---@param names string[]
---@param spelling string
---@return string? name the column spelt so, or else the one that differs only in letter case
function dialects.match(names, spelling)
  local alike = list.filter(names, function(name) return name:lower() == spelling:lower() end)
  if list.contains(alike, spelling) then return spelling end
  if #alike > 1 then
    fail('both "%s" and "%s" could be the column %s; name the right one in a mapping, or drop the other',
      alike[1], alike[2], spelling)
  end
  return alike[1]
end

---@param names string[]
---@param field string
---@param given any
---@return string|number
local function check_mapped(names, field, given)
  if type(given) == "string" then
    return dialects.match(names, given) or check.unknown("column", given, names) --[[@as string]]
  end
  if field:match "^cov_" and given == 0 then return 0 end
  return fail("%s must be the name of a column%s, not %s", field, field:match "^cov_" and " or 0" or "",
    check.describe(given))
end

---@return string? name the first of the spellings that there is
local function first_match(names, spellings)
  for _, spelling in ipairs(spellings) do
    local name = dialects.match(names, spelling)
    if name then return name end
  end
end

---Beside a redshift in the CMB frame, one that names no frame is the measured, heliocentric one.
---@param names string[]
---@param z string|number|nil the source of z
---@return string? name
local function unframed_beside(names, z)
  return type(z) == "string" and first_match({ z }, CMB_FRAME) and first_match(names, UNFRAMED) or nil
end

---Finds where each field is in a table.
---@param rows vela.Table
---@param mapping? table<string, any> the user's choices
---@return table<string, string|number> sources a column's name or 0, for the fields that there are
function dialects.resolve(rows, mapping)
  mapping = mapping or {}
  local names, sources = rows:names(), {}
  -- vela's own output keeps the file's columns beside its own, with gaps where duplicates disagreed.
  local merged = rows:has "var_mB"
  for _, field in ipairs(dialects.fields) do
    if mapping[field] ~= nil then
      sources[field] = check_mapped(names, field, mapping[field])
    elseif merged and rows:has(field) then
      sources[field] = field
    else
      sources[field] = first_match(names, SPELLINGS[field])
    end
  end
  sources.z_hel = sources.z_hel or unframed_beside(names, sources.z)
  for _, fields in ipairs(ALTERNATIVES) do
    local _, chosen = list.find(fields, function(field) return mapping[field] end)
    if chosen then
      for better = 1, chosen - 1 do sources[fields[better]] = nil end
    end
  end
  return sources
end

---Says that a table has none of some fields, and what to do.
---@param ... string fields that would each have served
function dialects.missing(...)
  local field = list.find({ ... }, function(each) return not each:match "^var_" end)
  local spellings = list.join(table.unpack(list.map({ ... }, function(each) return SPELLINGS[each] end)))
  local zero = field:match "^cov_" and ("; vela never assumes that it is zero unless told, by %s = 0"):format(field)
  fail('the table has no column for %s (looked for %s, in any case): name it, as in :supernovae { %s = "..." }%s',
    field, table.concat(spellings, ", "), field, zero or "")
end

local is_code = subject.is_code
dialects.NO_CODES = { -9, 99 } -- none lies between these

local IS_MISSING = {
  log_mass = subject.code_test "log_mass",
  x0 = function(value) return value < 0 and is_code(value) end,
}

---@param field string
---@return fun(value: number): boolean is_missing
function dialects.missing_test(field) return IS_MISSING[field] or is_code end

---The same for a column that vela only carries along: host and distance columns have codes, the rest none.
---@param name string
---@return (fun(value: number): boolean)? is_missing
function dialects.carried_missing_test(name)
  name = name:upper()
  if name == "HOST_RA" or name == "HOST_DEC" then return function(value) return value < 0 and is_code(value) end end
  if name:match "^HOST_" or name == "CEPH_DIST" or name == "MU" or name:match "^MU_" then return is_code end
end

return dialects
