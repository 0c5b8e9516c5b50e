-- Gives a table the covariance of its rows, from a matrix or a file.

local File = require "vela.table.read.file"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local matrices = require "vela.core.matrix"
local source = require "vela.core.source"

local covariance = {}

-- Of sqrt(C_ii C_jj). The Pantheon+ matrix, rounded to eight decimals, is asymmetric by a few parts in a million.
local ROUNDING = 1e-4

---@param matrix vela.Matrix square; made exactly symmetric
---@param what string
---@return number largest difference between mirrored entries
local function symmetrise(matrix, what)
  local largest, i, j = matrices.symmetrise(matrix, ROUNDING)
  if largest then return largest end
  local lower, upper = matrix:get(i, j), matrix:get(j, i)
  if i == j then fail("%s has a variance of %g in row %d", what, lower, i) end
  if (lower - lower) + (upper - upper) ~= 0 then fail("%s is not finite in row %d, column %d", what, i, j) end
  fail("%s is not symmetric: entry (%d, %d) is %.9g, and (%d, %d) is %.9g", what, i, j, lower, j, i, upper)
  return 0
end

local function check_size(matrix, rows, what)
  local height, width = matrix:size()
  if height ~= rows or width ~= rows then
    fail("%s is %d × %d, but the table has %d rows%s", what, height, width, rows,
      height > rows and "; give the whole table its covariance first, and cut it afterwards" or "")
  end
end

local function add_errors(matrix, errors, path)
  local values = Table._as_column("errors", errors)
  check_size(matrix, #values, path)
  for i = 1, #values do
    local sigma = check.number(values[i], "the error of row " .. i)
    if sigma < 0 then fail("the error of row %d is negative: %g", i, sigma) end
    matrix:set(i, i, matrix:get(i, i) + sigma ^ 2)
  end
end

---No covariance file says what it holds, so you must.
---@class vela.CovarianceOptions
---@field kind "total"|"systematics" "total" as in Pantheon+, or "systematics" only, as in DES-SN5YR
---@field errors? string|vela.Column|number[] with "systematics": each row's own error, whose square is added to the
---diagonal; `t:with_covariance` also takes the name of a column

---Reads a covariance file, gzipped or not: N and then N² values, or N rows of N. Rounding that leaves it slightly
---asymmetric is averaged away.
---@param path string
---@param options vela.CovarianceOptions
---@return vela.Matrix total
---@return { path: string, sha256: string } source
---@return string step what was done, for a table's history
function covariance.read(path, options)
  local file = File.new(path)
  options = check.options(options, { "kind", "errors" }, "a covariance file")
  if options.kind ~= "total" and options.kind ~= "systematics" then
    fail('say what %s holds: { kind = "total" }, as for Pantheon+, or { kind = "systematics", errors = ... }, as for '
      .. "DES-SN5YR, where the squares of the rows' errors are still to be added", path)
  end
  if (options.kind == "systematics") ~= (options.errors ~= nil) then
    fail 'a covariance file takes errors with kind = "systematics", and only then'
  end
  local matrix, sha256, unterminated, looks_cut = source.covariance(file.path)
  if not matrix then file:refuse("%s", sha256) end ---@cast matrix -nil
  if unterminated then file:check_unterminated(unterminated, looks_cut) end
  if options.errors then add_errors(matrix, options.errors, path) end
  local asymmetry = symmetrise(matrix, "the covariance in " .. path)
  local step = ("covariance: %s%s"):format(options.errors and "systematics and the rows' errors" or "total",
    asymmetry > 0 and (", asymmetry of %.1g averaged"):format(asymmetry) or "")
  return matrix, { path = path, sha256 = sha256 }, step
end

---The table with a covariance of its rows, which then follows them through every cut and sort:
---`t:with_covariance("mine.cov", { kind = "total" })`.
---@param self vela.Table
---@param given vela.Matrix|number[][]|string a matrix, its rows, or the path of a file
---@param options? vela.CovarianceOptions for a file
---@return vela.Table
function covariance.with_covariance(self, given, options)
  local matrix, origin, step
  if type(given) == "string" then
    options = check.options(options, { "kind", "errors" }, "a covariance file")
    local errors = type(options.errors) == "string" and self:column(options.errors --[[@as string]]) or options.errors
    matrix, origin, step = covariance.read(given, { kind = options.kind, errors = errors })
    check_size(matrix, #self, "the covariance in " .. given)
  else
    if options then fail "with_covariance takes options only for a file; a matrix must be the total covariance" end
    local is_list = type(given) == "table" and not getmetatable(given)
    matrix = is_list and matrices.from(given --[[@as table]]) or check.instance(given, Matrix, "a covariance"):copy()
    check_size(matrix, #self, "the covariance")
    symmetrise(matrix, "the covariance")
  end
  local result = self:_derive(self._names, self._columns, step)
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
  return result
end

return covariance
