-- The known parameters and columns: how they are related, and how they are written in a figure and in LaTeX.

local list = require "vela.base.list"

local symbols = {
  ROW = "supernova", -- what a message calls a row that has a name
  HEADLINE = "H0", -- the quantity that a check looks at hardest, unless told another
  UNITS = { H0 = "km s^{−1} Mpc^{−1}" }, -- in gnuplot's enhanced text
}

-- What blinding hides, the likelihoods that hide it, and the columns that would give it away.
symbols.SECRETS = { H0 = true, H_0 = true, h0 = true, h_0 = true, H = true, h = true }
symbols.SHIFTED_SECRETS = { Omega_m = true, w = true, w0 = true, wa = true, q0 = true }
symbols.BLINDERS = "vela.likelihood.calibrators or vela.likelihood.ladder"
symbols.TRUE_DISTANCES = { CEPH_DIST = true, MU_SH0ES = true }

-- Columns that no likelihood may read, and why.
local FOR_PLOTS = "is for plots only, and is not the diagonal of the covariance: use vela.likelihood.ladder, or "
  .. "multivariate_normal on a :ladder()"
symbols.UNFIT = { m_b_corr_err_DIAG = FOR_PLOTS, MU_SH0ES_ERR_DIAG = FOR_PLOTS }

local MASSES = { log_mass = true, host_logmass = true, ["3rdvar"] = true }
local CODES = list.positions { -9, -99, -999, -9999, -9191, 99, 999, 9999 }

---@param value any
---@return boolean whether catalogues write it for a missing value
function symbols.is_code(value) return CODES[value] ~= nil end

---@param name string a column
---@return fun(value: any): boolean is_code whether a value in it stands for a missing one
function symbols.code_test(name)
  name = name:lower()
  if MASSES[name] then
    return function(value) return symbols.is_code(value) or type(value) == "number" and value <= 0 end
  end
  local has_codes = name:match "^host_" and name ~= "host_ra" and name ~= "host_dec"
  return function(value) return has_codes and symbols.is_code(value) or false end
end

-- The measurements that a systematic may shift.
symbols.SHIFTED = { "mB", "x1", "c" }

---@param name string a column; "d_c.filter" holds the shift of c for one standard deviation of the systematic "filter"
---@return string? measurement
---@return string? systematic
function symbols.shift_in(name)
  local measurement, systematic = name:match "^d_(%w+)%.(.+)"
  if list.positions(symbols.SHIFTED)[measurement] then return measurement, systematic end
end

-- The columns from which a column was worked out, and the correction that it has been given.
local SOURCES = { m_b_corr = { "m_b_corr", "mB", "x1", "c" } }
symbols.CORRECTIONS = { m_b_corr = "biasCor_m_b" }

---@param name string a column
---@return string[] names that one, and those that it was worked out from
function symbols.sources(name) return SOURCES[name] or { name } end

local GREEK = { alpha = "α", beta = "β", gamma = "γ", delta = "δ", mu = "μ", nu = "ν", sigma = "σ", tau = "τ",
  chi = "χ", epsilon = "ε", eta = "η", theta = "θ", kappa = "κ", lambda = "λ", rho = "ρ", phi = "φ", omega = "ω",
  Delta = "Δ", Omega = "Ω" }

-- A letter, then its subscript, which may have one of its own.
local KNOWN = {
  H0 = "H 0", M_B = "M B", X1 = "X 1", c_int = "c int", R_B = "R B", R_V = "R V",
  sigma_M_B = "sigma M B", sigma_X1 = "sigma X 1", sigma_c_int = "sigma c int", sigma_R_B = "sigma R B",
  w = "w", w0 = "w 0", wa = "w a", q0 = "q 0", j0 = "j 0", r = "r", r_d = "r d",
  D_M = "D M", D_H = "D H", D_V = "D V",
  mB = "m B", x0 = "x 0", x1 = "x 1", c = "c", z = "z", z_hel = "z hel", zHD = "z HD", zHEL = "z hel", zCMB = "z CMB",
}

---@class vela.Notation
---@field letter fun(word: string): string
---@field upright fun(word: string): string
---@field owned string the pattern for a symbol and its population

---@type vela.Notation
local GNUPLOT = {
  letter = function(word) return GREEK[word] or ("{/:Italic %s}"):format(word) end,
  upright = function(word) return (word:gsub("_", "\\_")) end,
  owned = "%s (%s)",
}

---@type vela.Notation
local LATEX = {
  letter = function(word) return GREEK[word] and "\\" .. word or word end,
  upright = function(word)
    return "\\mathrm{" .. word:gsub("_", "\\_"):gsub(" ", "\\ "):gsub("%-", "\\mbox{-}") .. "}"
  end,
  owned = "%s^{%s}",
}

-- Only these characters are let into markup; any other name is written as plain text by the caller.
local WORD = "%w[%w_ %-]*"

---@param name string
---@return string? letter
---@return string? subscript
---@return string? inner the subscript's subscript
local function parts(name)
  if KNOWN[name] then return KNOWN[name]:match "^(%S+) ?(%S*) ?(%S*)$" end
  if GREEK[name] then return name, "", "" end
  local whole, member = name:match("^(%a+)%.(" .. WORD .. ")$")
  if not whole then whole, member = name:match "^(%a+)%[(%d+)%]$" end
  if GREEK[whole] then return whole, member, "" end
  local letter, subscript = name:match "^(%a+)_(%w+)$"
  if GREEK[letter] or letter == "f" or letter == "R" then return letter, subscript, "" end
end

---@param name string
---@param notation vela.Notation
---@return string?
local function write(name, notation)
  local letter, subscript, inner = parts(name)
  if not letter then
    local population, slot = name:match("^(" .. WORD .. ")%.([%w_]+)$")
    local symbol = slot and write(slot, notation)
    return symbol and notation.owned:format(symbol, notation.upright(population))
  end
  if not subscript or subscript == "" then return notation.letter(letter) end
  local below = inner and inner ~= "" and ("%s_{%s}"):format(notation.letter(subscript), notation.upright(inner))
  return ("%s_{%s}"):format(notation.letter(letter), below or notation.upright(subscript))
end

---@param name string such as "H0", "old.sigma_R_B" or "mu.N4536"
---@return string? markup gnuplot's enhanced text; nil for a name with no symbol
function symbols.gnuplot(name) return write(name, GNUPLOT) end

---@param name string
---@return string? markup for LaTeX's math mode, without the dollars; nil for a name with no symbol
function symbols.latex(name) return write(name, LATEX) end

return symbols
