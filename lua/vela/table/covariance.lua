-- Gives a table the covariance of its rows, from a matrix or a file.

local File = require "vela.table.read.file"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local arrays = require "vela.table.read.arrays"
local check = require "vela.base.check"
local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrices = require "vela.core.matrix"
local note = require "vela.base.note"
local order = require "vela.table.order"
local source = require "vela.core.source"
local subject = require "vela.base.subject"

local covariance = {}

-- Of sqrt(C_ii C_jj). The Pantheon+ matrix, rounded to eight decimals, is asymmetric by a few parts in a million.
local ROUNDING = 1e-4
-- A matrix holds the rows' errors if it gives them to within this factor, in this share of at least so many rows.
local LIKENESS, MOST_ROWS, FEWEST_TO_JUDGE = 1.1, 0.75, 5

local paths = setmetatable({}, { __mode = "k" }) ---@type table<vela.Matrix, string> of those read from files

---@param matrix vela.Matrix square; made exactly symmetric
---@param what string
---@return number largest difference between mirrored entries
local function symmetrise(matrix, what)
  local largest, i, j = matrices.symmetrise(matrix, ROUNDING)
  if largest then return largest end
  local lower, upper = matrix:get(i, j), matrix:get(j, i)
  if i == j then fail("%s has a variance of %g in row %d", what, lower, i) end
  if not check.is_finite(lower + upper) then fail("%s is not finite in row %d, column %d", what, i, j) end
  return fail("%s is not symmetric: entry (%d, %d) is %.9g, and (%d, %d) is %.9g", what, i, j, lower, j, i, upper)
end

local function check_size(matrix, rows, what)
  local height, width = matrix:size()
  if height ~= rows or width ~= rows then
    fail("%s is %d × %d, but the table has %d rows%s", what, height, width, rows,
      height > rows and "; give the whole table its covariance first, and cut it afterwards" or "")
  end
end

---@param matrix vela.Matrix square, and about to be saved
---@param path string
function covariance.check_readable(matrix, path)
  local size = matrix:size()
  if size == 0 or size > source.MOST_COVARIANCE_ROWS then
    fail("a covariance file holds from 1 to %d rows, not %d", source.MOST_COVARIANCE_ROWS, size)
  end
  symmetrise(matrix:copy(), ("%s is not written, as it would not read back: the matrix"):format(path))
end

---Systematics are shared among rows. A total also gives each row a variance of its own, 1 / C⁻¹_ii.
---@param matrix vela.Matrix
---@param errors vela.Column
---@return boolean whether that variance, or the diagonal itself, is the square of the row's error in most rows
local function holds_errors(matrix, errors)
  local function in_most(ratios, least, most)
    return (ratios:map(function(ratio) return ratio > least and ratio < most end):mean() or 0) >= MOST_ROWS
  end
  local whole = matrix:_errors() / errors
  if #errors < FEWEST_TO_JUDGE or not in_most(whole, 1 / LIKENESS, math.huge) then return false end
  local inverse = linalg.invert(matrix)
  if not inverse then return false end
  return in_most(whole, 1 / LIKENESS, LIKENESS) or in_most(inverse:_errors() * errors, 1 / LIKENESS, LIKENESS)
end

local function add_errors(matrix, errors, path)
  local values = Table._as_column("errors", errors)
  check_size(matrix, #values, path)
  for i = 1, #values do
    local sigma = check.number(values[i], "the error of row " .. i)
    if sigma < 0 then fail("the error of row %d is negative: %g", i, sigma) end
  end
  if holds_errors(matrix, values) then
    fail("%s already holds the rows' own errors, so it is the total, and to add them would count them twice; read it "
      .. 'with { kind = "total" }', path)
  end
  for i = 1, #values do matrix:set(i, i, matrix:get(i, i) + values[i] ^ 2) end
end

---Union3's inverse has its redshifts in the first row and its distances in the first column, and 0 in the corner.
---@param matrix vela.Matrix
---@return vela.Matrix
local function without_border(matrix, path)
  local size = matrix:size()
  if size < 2 or matrix:get(1, 1) ~= 0 or matrix:get(1, 2) == matrix:get(2, 1) then return matrix end
  note("%s: its first row and column are labels, and are left out", path)
  return matrix:take(list.slice(list.numbers(size), 2))
end

---SNANA packs a covariance and an inverse alike. They are in mag² and mag⁻², so the diagonal tells which it is.
local function check_snana_kind(matrix, kind, path)
  local size = matrix:size()
  local above_one = #list.filter(list.numbers(size), function(i) return matrix:get(i, i) > 1 end)
  if 2 * above_one > size and kind ~= "inverse" then
    fail('%s holds an inverse, as most of its diagonal is above 1; read it with { kind = "inverse" }', path)
  elseif 2 * above_one < size and kind == "inverse" then
    fail("%s holds no inverse, as most of its diagonal is below 1; its kind is total or systematics", path)
  end
end

---@param file vela.InputFile
---@param options vela.CovarianceOptions
---@return vela.Matrix as the file has it
---@return string sha256
local function read_matrix(file, options)
  local found, sha256, unterminated, looks_cut = source.covariance(file.path)
  if not found then file:refuse("%s", sha256) end
  if unterminated then file:check_unterminated(unterminated, looks_cut) end
  if type(found) ~= "string" then return found --[[@as vela.Matrix]], sha256 end
  file.text = found
  local matrix, is_snanas = arrays.matrix(file, options.part and tostring(options.part))
  if is_snanas then check_snana_kind(matrix, options.kind, file.path) end
  return matrix, sha256
end

local OPTIONS = { "kind", "errors", "part" }
local STEPS = { total = "total", systematics = "systematics and the rows' errors", inverse = "from its inverse" }

---No covariance file says what it holds, so you must.
---@class vela.CovarianceOptions
---@field kind "total"|"inverse"|"systematics" "total" as in Pantheon+, the "inverse" of the total as in DES-Dovekie, or
---"systematics" only, as in Pantheon 2018
---@field errors? string|vela.Column|number[] with "systematics": each row's own error, whose square is added to the
---diagonal; `t:with_covariance` also takes the name of a column
---@field part? string the matrix to read, of a FITS or .npz file that has several

---Reads a covariance file, gzipped or not: FITS, .npy, .npz, or text with N² values or N rows of N. Rounding that
---leaves it slightly asymmetric is averaged away.
---@param path string
---@param options vela.CovarianceOptions
---@return vela.Matrix total
---@return { path: string, sha256: string } source
---@return string step what was done, for a table's history
function covariance.read(path, options)
  local file <close> = File.new(path)
  options = check.options(options, OPTIONS, "a covariance file")
  if not STEPS[options.kind] then
    fail("say what %s holds: %s", path, subject.COVARIANCE_KINDS)
  end
  if (options.kind == "systematics") ~= (options.errors ~= nil) then
    fail 'a covariance file takes errors with kind = "systematics", and only then'
  end
  local matrix, sha256 = read_matrix(file, options)
  if options.errors then add_errors(matrix, options.errors, path) end
  if options.kind == "inverse" then matrix = without_border(matrix, path) end
  local asymmetry = symmetrise(matrix, "the covariance in " .. path)
  if options.kind == "inverse" then
    matrix = linalg.invert(matrix) or fail("the inverse of the covariance in %s is not positive definite", path)
    symmetrise(matrix, "the covariance in " .. path)
  end
  local step = ("covariance: %s%s"):format(STEPS[options.kind],
    asymmetry > 0 and (", asymmetry of %.1g averaged"):format(asymmetry) or "")
  paths[matrix] = path
  return matrix, { path = path, sha256 = sha256 }, step
end

---The table with a covariance of its rows, which then follows them through every cut and sort:
---`t:with_covariance("mine.cov", { kind = "total" })`. Attach a file before any sort.
---@param self vela.Table
---@param given vela.Matrix|number[][]|string a matrix, its rows, or the path of a file
---@param options? vela.CovarianceOptions for a file
---@return vela.Table
function covariance.with_covariance(self, given, options)
  local matrix, origin, step
  if type(given) == "string" then
    options = check.options(options, OPTIONS, "a covariance file")
    local errors = type(options.errors) == "string" and self:column(options.errors --[[@as string]]) or options.errors
    matrix, origin, step = covariance.read(given, list.merged(options, { errors = errors }))
    check_size(matrix, #self, "the covariance in " .. given)
  else
    if options then fail "with_covariance takes options only for a file; a matrix must be the total covariance" end
    local is_list = list.is_plain(given)
    matrix = is_list and matrices.from(given --[[@as table]]) or check.instance(given, Matrix, "a covariance"):copy()
    check_size(matrix, #self, "the covariance")
    symmetrise(matrix, "the covariance")
  end
  local path = origin and origin.path or paths[given]
  local is_saved_one = order.check(self, matrix, path)
  local result = self:_derive(self._names, self._columns, step)
  if not is_saved_one and (path or self.meta.saved_covariance) then facts.forget_covariance(result.meta) end
  result.meta.saved_covariance = nil
  result._covariance = matrix:_freeze()
  if origin then result.meta.sources = list.join(self.meta.sources or {}, { origin }) end
  return result
end

---The table without its covariance.
---@param self vela.Table
---@return vela.Table
function covariance.without_covariance(self)
  local result = self:_derive(self._names, self._columns, self._covariance and "covariance dropped")
  result._covariance = nil
  facts.forget_covariance(result.meta)
  return result
end

return covariance
