-- The names of supernovae's columns and parameters that the lower layers need. base/subject.lua says what each is for.
local list = require "vela.base.list"
local subject = require "vela.base.subject" ---@class (private) vela.Subject

subject.ROW = "supernova"
subject.HEADLINE = "H0"
subject.UNITS = { H0 = "km s^{−1} Mpc^{−1}" }
subject.SYMBOLS = {
  H0 = "H 0", M_B = "M B", X1 = "X 1", c_int = "c int", R_B = "R B", R_V = "R V",
  sigma_M_B = "sigma M B", sigma_X1 = "sigma X 1", sigma_c_int = "sigma c int", sigma_R_B = "sigma R B",
  w = "w", w0 = "w 0", wa = "w a", q0 = "q 0", j0 = "j 0", r = "r", r_d = "r d",
  D_M = "D M", D_H = "D H", D_V = "D V",
  mB = "m B", x0 = "x 0", x1 = "x 1", c = "c", z = "z", z_hel = "z hel", zHD = "z HD", zHEL = "z hel", zCMB = "z CMB",
}
subject.ERRORS = list.positions { "muerr", "mu_err", "muerr_renorm", "muerr_final", "dmu", "dmb", "m_b_corr_err_diag",
  "mu_sh0es_err_diag", "sigma", "err", "error" }
subject.DESCRIBED = { zero_point = "mB", nature = "c", dust = "m_b_corr", uncorrected = "mu" }
subject.OF_COVARIANCE = { "siblings_repaired" }
subject.COVARIANCE_KINDS = '{ kind = "total" }, as for Pantheon+; { kind = "inverse" }, as for the .npz of '
  .. 'DES-Dovekie; or { kind = "systematics", errors = ... }, where the squares of the rows\' errors are still to '
  .. "be added"
subject.CORRECTIONS = { m_b_corr = "biasCor_m_b" }
subject.PADDED_HEADER = "^%s*name%s+zcmb%s+zhel%s" -- CosmoMC's lcparam

local FOR_PLOTS = "is for plots only, and is not the diagonal of the covariance: use vela.likelihood.ladder, or "
  .. "multivariate_normal on a :ladder()"
subject.UNFIT = { m_b_corr_err_DIAG = FOR_PLOTS, MU_SH0ES_ERR_DIAG = FOR_PLOTS }

-- In lower case. Those that name the row itself, the preferred first, and then those that name something else.
local OF_ROWS = { "name", "cid", "snid", "ztfname", "sn", "snname", "sn_name", "supernova", "iauc", "iauname",
  "iau_name", "tnsname", "tns_name", "object", "objid", "object_id", "objectid", "diaobjectid", "id", "host" }
local IDENTIFIERS = list.positions(list.join(OF_ROWS, { "field", "galid", "hostname", "host_name", "host_id",
  "host_objid", "hostgal_objid", "supernovae", "surveys", "aliases" }))

local function rank_of(column) return IDENTIFIERS[column:lower()] or math.huge end

-- "SN" is left to its cells, as it may also be a signal-to-noise ratio.
function subject.is_identifier(column) return rank_of(column) < math.huge and column:lower() ~= "sn" end

function subject.names_rows(column) return rank_of(column) < IDENTIFIERS.host end

function subject.name_column(t)
  return list.sorted_by(list.filter(t._names, function(column)
    return rank_of(column) <= IDENTIFIERS.host and t._columns[column]:kind() == "text"
  end), rank_of)[1]
end

local MASSES = { log_mass = true, host_logmass = true, ["3rdvar"] = true }
local CODES = list.positions { -9, -99, -999, -9999, -9191, 99, 999, 9999 }

---@param value any
---@return boolean whether catalogues write it for a missing value
function subject.is_code(value) return CODES[value] ~= nil end

function subject.code_test(column)
  column = column:lower()
  if MASSES[column] then
    return function(value) return subject.is_code(value) or type(value) == "number" and value <= 0 end
  end
  local has_codes = column:find "^host_" ~= nil and column ~= "host_ra" and column ~= "host_dec"
  return function(value) return has_codes and subject.is_code(value) end
end

-- What a light curve measures, and a systematic may shift.
subject.MEASURED = { "mB", "x1", "c" }

-- The column "d_c.filter" holds the shift of c for one standard deviation of the systematic "filter".
function subject.shift_in(column)
  local measurement, systematic = column:match "^d_(%w+)%.(.+)"
  if measurement and list.contains(subject.MEASURED, measurement) then return measurement, systematic end
end
