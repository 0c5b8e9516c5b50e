-- Each supernova's redshift in the CMB frame, and its heliocentric one.

local Groups = require "vela.sn.data.groups"
local constants = require "vela.cosmology.constants"
local list = require "vela.base.list"
local who = require "vela.sn.data.who"

-- The Sun's motion through the CMB (Planck 2018 results I): its speed over c, and its direction in degrees.
local DIPOLE = { speed = 369.82 / constants.LIGHT_SPEED, ra = 167.942, dec = -6.944 }
-- How far the rows of one supernova may differ in z: about a peculiar velocity, and 0.04 mag.
local LEEWAY, RELATIVE_LEEWAY = 0.001, 0.02

---@param fields vela.data.Fields
---@param heliocentric vela.Column
---@return vela.Column
local function in_cmb_frame(fields, heliocentric)
  local seen = fields:sightings()
  return fields:as_column(list.map(heliocentric, function(z, row)
    if not seen.ra[row] then
      fields:refuse(row, '%s is heliocentric, and it has no position from which to find z in the CMB frame (to take it '
        .. 'as it stands, say z = "%s")', fields.sources.z, fields.sources.z)
    end
    local angle = math.rad(who.separation(seen.ra[row], seen.dec[row], DIPOLE.ra, DIPOLE.dec) / 3600)
    return (1 + z) / (1 - DIPOLE.speed * math.cos(angle)) - 1 -- the usual form, good to 1e-6
  end))
end

---@param fields vela.data.Fields
---@param groups vela.data.Groups
---@param z vela.Column by row
local function refuse_conflicts(fields, groups, z)
  for _, rows in ipairs(groups.merged) do
    local first = rows[1]
    for k = 2, #rows do
      local row = rows[k]
      if math.abs(z[row] - z[first]) > LEEWAY + RELATIVE_LEEWAY * math.abs(z[first]) then
        fields:refuse(row, "its redshift is %g, but %g in row %d", z[row], z[first], first)
      end
    end
  end
end

---@param fields vela.data.Fields
---@param groups vela.data.Groups
---@param is_named boolean whether the user chose the column for z, which is then taken as it stands
---@param say fun(message: string, ...: any)
---@return vela.Column z
---@return vela.Column z_hel
local function redshifts(fields, groups, is_named, say)
  local function mean(values) return groups:reduce(values, "number", Groups.rules.mean) end
  local z, source, heliocentric = fields:complete "z", fields.sources.z, fields.sources.z_hel
  local is_bare = tostring(source):lower() == "redshift"
  refuse_conflicts(fields, groups, z)
  if not is_named and (source == heliocentric or is_bare and tostring(fields.sources.name):lower() == "ztfname") then
    say("%s is heliocentric: z is its value in the CMB frame, with no correction for peculiar velocities", source)
    return mean(in_cmb_frame(fields, z)), mean(z)
  end
  if is_bare and not is_named then say("z is %s as it stands, taken to be in the CMB frame", source) end
  if heliocentric and heliocentric ~= source and not tostring(heliocentric):lower():find "hel" then
    say("z_hel is %s, taken to be heliocentric", heliocentric)
  end
  if not heliocentric then say("there is no heliocentric redshift, so z_hel is %s too", source) end
  return mean(z), mean(heliocentric and fields:complete "z_hel" or z)
end

return redshifts
