-- What the specs of the ladder, its dust models and its cosmologies share.
local assert_gradient = require "support.gradient"
local coordinates = require "support.coordinates"
local support = require "support"
local vela = require "vela"

local ladders = {}

ladders.MILKY_WAY = vela.dust.P23:with { R_B = 4.3, sigma_R_B = 0.4, gamma = 3.44 }
ladders.SERIES = vela.cosmology.kinematic { q0 = -0.51, j0 = 1 }

-- Made-up numbers under the names of two siblings of N1448 (sigma 0.037) and of the supernova of M101.
-- The second row is a duplicate of the first, and the last three are in the flow.
function ladders.toy()
  local columns = {
    CID = { "2001el", "2001el", "2021pit", "2011fe", "a", "b", "c" },
    IS_CALIBRATOR = { 1, 1, 1, 1, 0, 0, 0 },
    CEPH_DIST = { 31, 31, 31, 29, -9, -9, -9 },
    zHD = { 0.004, 0.004, 0.004, 0.001, 0.03, 0.06, 0.12 },
    zHEL = { 0.004, 0.004, 0.004, 0.001, 0.031, 0.059, 0.121 },
    m_b_corr = { 11.8, 11.7, 11.6, 9.75, 16.3, 17.8, 19.5 },
    c = { 0.08, 0.02, 0.1, -0.1, 0, 0.05, -0.05 },
    HOST_LOGMASS = { 11, 11, 9, 10.5, 10.2, 9, 9 },
    biasCor_m_b_COVADD = { 0.012, 0.008, 0.02, 0.003, 0.005, 0.01, 0.006 },
  }
  local entries = {}
  for i = 1, 7 do
    entries[i] = {}
    for j = 1, 7 do entries[i][j] = 0.0004 + (i == j and 0.03 + 0.002 * i or 0) + (i <= 3 and j <= 3 and 0.003 or 0) end
  end
  columns.name = columns.CID
  return vela.table(columns):with_covariance(entries)
end

function ladders.calibrators(ladder) return ladder:where(function(row) return row.IS_CALIBRATOR == 1 end) end

function ladders.flow(ladder) return ladder:where(function(row) return row.IS_CALIBRATOR == 0 end) end

function ladders.with_dust(ladder, dust) return vela.dust.replace(ladder, { from = vela.dust.P23, to = dust }) end

function ladders.assert_same(expected, actual)
  assert(#expected == #actual)
  for i = 1, #expected do
    support.near(expected:row(i).m_b_corr, actual:row(i).m_b_corr, 1e-12, "m_b_corr")
    for j = 1, #expected do support.near(expected:covariance():get(i, j), actual:covariance():get(i, j), 1e-15) end
  end
end

function ladders.assert_gradient(model, values) assert_gradient(model, coordinates(model, values), 1e-6) end

return ladders
