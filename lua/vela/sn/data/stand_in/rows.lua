-- Turns the stand-in's supernovae into rows with the release's columns.

local list = require "vela.base.list"
local truth = require "vela.sn.data.stand_in.truth"

local SURVEYS, DISTANT_SURVEYS = { 5, 57, 64, 150 }, { 1, 10, 15 }
local ZERO_POINT, X0_PER_MAGNITUDE = 10.635, -math.log(10) / 2.5
-- Surveys disagree on x1 by more than their errors: the errors of duplicates are stated this much too small.
local UNDERSTATED_X1 = 0.6

---@param random vela.core.Random
---@param errors number[]
---@return number[] noise in mB, x1 and c
local function draw_noise(random, errors)
  local r, a, b = truth.CORRELATIONS, random:normal(), random:normal()
  local across = math.sqrt(1 - r.mB_x1 ^ 2)
  local partial = (r.x1_c - r.mB_x1 * r.mB_c) / across
  return { errors[1] * a, errors[2] * (r.mB_x1 * a + across * b),
    errors[3] * (r.mB_c * a + partial * b + math.sqrt(1 - r.mB_c ^ 2 - partial ^ 2) * random:normal()) }
end

---Duplicates scatter about the supernova's drawn measurement, so that merging them gives it back.
---@param random vela.core.Random
---@param sn table
---@return number[][] values mB, x1 and c of each row
local function split(random, sn)
  local noise, values = {}, {}
  for i = 1, sn.rows do noise[i], values[i] = draw_noise(random, sn.errors), {} end
  for k, merged in ipairs { sn.mB + (sn.excess or 0), sn.x1, sn.c } do
    local mean = list.sum(noise, function(own) return own[k] / sn.rows end)
    for i = 1, sn.rows do values[i][k] = merged + noise[i][k] - mean end
  end
  local is_cut = sn.host and list.find(values, function(row) return math.abs(row[3]) >= truth.COLOUR_CUT end)
  if is_cut then return split(random, sn) end
  return values
end

---@param random vela.core.Random
---@param sn table
---@return table[] rows each with its supernova as `sn`, and its covariance under vela's names too
local function rows_of(random, sn)
  local surveys = sn.z < 0.1 and SURVEYS or DISTANT_SURVEYS
  local first, r = random:integer(#surveys), truth.CORRELATIONS
  local mB_err, x1_err, c_err = sn.errors[1], sn.errors[2] * (sn.rows > 1 and UNDERSTATED_X1 or 1), sn.errors[3]
  local cov_mB_x1, cov_mB_c, cov_x1_c = r.mB_x1 * mB_err * x1_err, r.mB_c * mB_err * c_err, r.x1_c * x1_err * c_err
  return list.map(split(random, sn), function(values, i)
    local mB, x1, c = table.unpack(values)
    local x0 = 10 ^ ((ZERO_POINT - mB) / 2.5)
    local slope = X0_PER_MAGNITUDE * x0
    return { sn = sn, CID = i > 1 and sn.alias or sn.name, IDSURVEY = surveys[(first + i) % #surveys + 1],
      zHD = sn.z, zCMB = sn.z, zHEL = sn.z_hel, RA = sn.ra, DEC = sn.dec, PKMJD = sn.peak + 0.3 * random:normal(),
      HOST_LOGMASS = sn.log_mass + 0.0, IS_CALIBRATOR = sn.host and 1 or 0, CEPH_DIST = sn.host and sn.host.mu or -9.0,
      mB = mB, mBERR = mB_err, x1 = x1, x1ERR = x1_err, c = c, cERR = c_err, x0 = x0, x0ERR = -slope * mB_err,
      COV_x1_c = cov_x1_c, COV_x1_x0 = slope * cov_mB_x1, COV_c_x0 = slope * cov_mB_c,
      var_mB = mB_err ^ 2, var_x1 = x1_err ^ 2, var_c = c_err ^ 2,
      cov_mB_x1 = cov_mB_x1, cov_mB_c = cov_mB_c, cov_x1_c = cov_x1_c }
  end)
end

return rows_of
