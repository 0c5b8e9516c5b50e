-- The release that `--simulated` swaps in. It is generated on first use from a seed of its own, whatever `--seed` is.

local Table = require "vela.table.table"
local draw = require "vela.sn.data.stand_in.draw"
local hosts = require "vela.sn.data.hosts"
local ladder = require "vela.sn.data.stand_in.ladder"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local rows_of = require "vela.sn.data.stand_in.rows"
local survey = require "vela.sn.data.stand_in.survey"
local truth = require "vela.sn.data.stand_in.truth"

local stand_in = {}

-- The papers' plain likelihood does not fit a sample that is cut in colour, and at many seeds it samples slowly.
local SEED = 1707
local COLUMNS = { "CID", "IDSURVEY", "zHD", "zCMB", "zHEL", "m_b_corr", "m_b_corr_err_DIAG", "MU_SH0ES",
  "MU_SH0ES_ERR_DIAG", "CEPH_DIST", "IS_CALIBRATOR", "USED_IN_SH0ES_HF", "c", "cERR", "x1", "x1ERR", "mB", "mBERR",
  "x0", "x0ERR", "COV_x1_c", "COV_x1_x0", "COV_c_x0", "RA", "DEC", "HOST_LOGMASS", "PKMJD", "m_b_corr_err_RAW",
  "m_b_corr_err_VPEC", "biasCor_m_b", "biasCor_m_b_COVADD" }

---@param records table[]
---@param names string[]
---@return vela.Table
local function as_table(records, names)
  return Table._of_rows(names, records, { marks.SIMULATED })
    :with_meta { history = { ("the stand-in release, drawn with H0 = %g"):format(truth.H0) } }
end

---@param seed integer
---@return { rows: vela.Table, hosts: vela.Table, covariance: fun(): vela.Matrix }
function stand_in.generate(seed)
  local random = require("vela.core.random").new(seed, 0)
  local galaxies = survey.hosts(random)
  local supernovae, rows = list.join(survey.calibrators(random, galaxies), survey.others(random)), {}
  table.sort(supernovae, function(a, b) return a.z < b.z or a.z == b.z and a.name < b.name end)
  local measured = hosts.new(as_table(galaxies, { "host", "supernovae", "mu", "sigma" }),
    { shared_error = truth.SHARED_ERROR })
  draw(supernovae, measured, seed)
  for _, sn in ipairs(supernovae) do
    local own = rows_of(random, sn)
    ladder.complete(random, sn, own)
    table.move(own, 1, #own, #rows + 1, rows)
  end
  local function covariance() return ladder.covariance(rows) end
  return { rows = as_table(rows, COLUMNS), hosts = measured, covariance = covariance }
end

local generated

---@return { rows: vela.Table, hosts: vela.Table, covariance: fun(): vela.Matrix }
function stand_in.release()
  generated = generated or stand_in.generate(SEED)
  return generated
end

return stand_in
