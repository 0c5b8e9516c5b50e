-- The distance modulus that each row of a ladder is compared with: its Cepheid distance, or the cosmology's.

local Cosmology = require "vela.cosmology.cosmology"
local Expression = require "vela.model.expression"
local cepheids = require "vela.sn.ladder.cepheids"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local rows = require "vela.sn.ladder.rows"

---@class (private) vela.LadderDistances
---@field moduli vela.Expression one a row
---@field calibrators integer[] row numbers
---@field flow integer[]
---@field is_blinded boolean
---@field marks string[]

---@param ladder vela.Table
---@param calibrators integer[]
---@param offset number the blinding's
---@return number[] moduli of every row; 0 in the flow
local function cepheid_moduli(ladder, calibrators, offset)
  local moduli = list.filled(#ladder, 0)
  for _, i in ipairs(calibrators) do
    local modulus = ladder:column("CEPH_DIST")[i]
    if not modulus or modulus <= 0 then fail("the calibrator %s has no host distance", rows.names(ladder)[i]) end
    moduli[i] = rows.number(ladder, "CEPH_DIST", i) + offset
  end
  cepheids.check(ladder)
  return moduli
end

---@param ladder vela.Table
---@param flow integer[]
---@param cosmology vela.Cosmology
---@param H0 vela.Value
---@return vela.Expression moduli of every row; a calibrator has a flow row's, which is not used
local function flow_moduli(ladder, flow, cosmology, H0)
  local names, in_flow, z, z_hel, owners = rows.names(ladder), list.positions(flow), {}, {}, {}
  for i = 1, #ladder do
    local row = in_flow[i] and i or flow[1]
    z[i], z_hel[i], owners[i] = rows.number(ladder, "zHD", row), rows.number(ladder, "zHEL", row), names[row]
  end
  return cosmology:modulus(z, z_hel, H0, owners)
end

---@param ladder vela.Table
---@param cosmology any the user's option
---@param H0 vela.Value? needed with a flow
---@param owner string
---@return vela.LadderDistances
local function distances(ladder, cosmology, H0, owner)
  cosmology = Cosmology.of(cosmology, owner)
  local calibrators, flow = rows.rungs(ladder)
  if #flow > 0 and H0 == nil then fail("%s needs H0, as %d of its rows are in the Hubble flow", owner, #flow) end
  local offset = #calibrators > 0 and require("vela.cosmology.blinding").offset() or 0
  local moduli = Expression.of(cepheid_moduli(ladder, calibrators, offset))
  if #flow > 0 then
    local far = flow_moduli(ladder, flow, cosmology, H0)
    moduli = #calibrators > 0 and Expression.apply("choose", moduli, moduli, far) or far
  end
  return { moduli = moduli, calibrators = calibrators, flow = flow, is_blinded = offset ~= 0,
    marks = marks.union(ladder.marks, offset ~= 0 and { marks.BLINDED } or nil) }
end

return distances
