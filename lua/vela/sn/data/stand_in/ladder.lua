-- The stand-in's distance ladder: corrected magnitudes, and the covariance that their errors are drawn from.

local Matrix = require "vela.table.matrix"
local P23 = require("vela.sn.dust.model").P23
local list = require "vela.base.list"
local tripp_variance = require "vela.sn.tripp_variance"
local truth = require "vela.sn.data.stand_in.truth"

local ladder = {}

local FLOW = { 0.0233, 0.15 }
local VELOCITY_ERROR = require("vela.cosmology.constants").MAGNITUDES_PER_SPEED * 250 -- mag, times z
local TRIPP_ALPHA, TRIPP_BETA = 0.148, 3.09
local FLOOR_FRACTION = 0.83 -- of the dust model's scatter, as in the release

---Adds the ladder's columns to the rows of one supernova.
---@param random vela.core.Random
---@param sn table
---@param rows table[]
function ladder.complete(random, sn, rows)
  local floor, velocity = (FLOOR_FRACTION * P23:floor(sn.c, sn.log_mass)) ^ 2, VELOCITY_ERROR / sn.z
  sn.shared_variance = floor + (sn.host and 0 or velocity ^ 2)
  local shared, bias = math.sqrt(sn.shared_variance) * random:normal(), P23:bias(sn.c, sn.log_mass)
  local is_flow = not sn.host and sn.z > FLOW[1] and sn.z < FLOW[2] and not sn.excess
  for _, row in ipairs(rows) do
    local fit_variance = tripp_variance(row, TRIPP_ALPHA, TRIPP_BETA)
    row.m_b_corr_err_RAW = math.sqrt(fit_variance)
    row.m_b_corr = truth.LADDER_M_B + sn.modulus + shared + row.m_b_corr_err_RAW * random:normal()
    row.m_b_corr_err_VPEC, row.m_b_corr_err_DIAG = velocity, math.sqrt(fit_variance + floor + velocity ^ 2)
    row.MU_SH0ES, row.MU_SH0ES_ERR_DIAG = row.m_b_corr - truth.LADDER_M_B, row.m_b_corr_err_DIAG
    row.biasCor_m_b, row.biasCor_m_b_COVADD = bias, floor
    row.USED_IN_SH0ES_HF = is_flow and math.abs(row.c) < truth.COLOUR_CUT and math.abs(row.x1) < 2 and 1 or 0
  end
end

---@param a table a row
---@param b table another, or the same
---@return number
local function entry(a, b)
  local sum = (a == b and a.m_b_corr_err_RAW ^ 2 or 0) + (a.sn == b.sn and a.sn.shared_variance or 0)
  if not (a.sn.host and b.sn.host) then return sum end
  if a.sn.host ~= b.sn.host then return sum + truth.SHARED_ERROR ^ 2 end
  -- As in the release, rows of one host under different names share its variance twice.
  return sum + (a.CID == b.CID and 1 or 2) * (a.sn.host.sigma ^ 2 + truth.SHARED_ERROR ^ 2)
end

---@param all table[]
---@return vela.Matrix covariance of the calibrators' rows and the flow's, in the order of `all`
function ladder.covariance(all)
  local rows = list.filter(all, function(row) return row.IS_CALIBRATOR == 1 or row.USED_IN_SH0ES_HF == 1 end)
  return Matrix._tabulate(#rows, function(i, j) return entry(rows[i], rows[j]) end)
end

return ladder
