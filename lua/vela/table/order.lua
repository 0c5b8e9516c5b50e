-- No covariance file names its rows. These are the ways to tell that one is not in a table's order.

local facts = require "vela.table.facts"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local subject = require "vela.base.subject"

local order = {}

local LEAST_ROWS = 30
local OVERRIDE = "If you know that the orders agree, attach vela.data.read_covariance(...):copy()"

---@param values vela.Column
local function spread(values) return values:quantile(0.75) - values:quantile(0.25) end

---@param errors vela.Column
---@param matrix vela.Matrix
---@return boolean? agrees true if the errors follow its diagonal; false if they do so only once both are sorted
local function follows_diagonal(errors, matrix)
  if errors:kind() ~= "number" then return nil end
  local diagonal = matrix:_errors()
  local rows = list.filter(list.numbers(#errors), function(i) return (errors[i] or 0) > 0 and diagonal[i] > 0 end)
  if #rows < LEAST_ROWS then return nil end
  local a, b = errors:take(rows):map(math.log), diagonal:take(rows):map(math.log)
  if spread(a - b) < 0.8 * spread(a) then return true end -- a shuffle makes it √2 times as wide
  if spread(a:_sorted() - b:_sorted()) < 0.5 * spread(a) then return false end
end

---@param t vela.Table
---@param matrix vela.Matrix
---@param what string
local function check_diagonal(t, matrix, what)
  local suspect
  for _, name in ipairs(list.filter(t._names, function(name) return subject.ERRORS[name:lower()] end)) do
    local agrees = follows_diagonal(t._columns[name], matrix)
    if agrees then return end
    if agrees == false then suspect = suspect or name end
  end
  if suspect then
    fail("%s is in another order than the table: its diagonal holds errors like those in %s, but in other rows. "
      .. "Attach it to the table that it was released with, and join the other columns to that. %s", what, suspect,
      OVERRIDE)
  end
end

---@param t vela.Table
---@param matrix vela.Matrix of its size
---@param path string? the file that it came from
---@return boolean is_own whether it is the matrix beside which the table was saved
function order.check(t, matrix, path)
  local saved, what = t.meta.saved_covariance, "the covariance" .. (path and " in " .. path or "")
  local is_own = type(saved) == "table" and saved.matrix == facts.checksum_of(matrix)
  if path and t._moved then
    fail("%s is in a fixed order, but the table's rows were moved by %s: attach it first, and sort afterwards. %s",
      what, t._moved, OVERRIDE)
  elseif path and saved and not is_own then
    fail("%s is not the one that the table had when it was saved; to give it another, call :without_covariance() first",
      what)
  elseif path and not is_own then
    check_diagonal(t, matrix, what)
  end
  return is_own
end

return order
