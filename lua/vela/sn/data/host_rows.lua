-- Several measurements of each host's distance, combined by generalised least squares.

local Gaussian = require "vela.model.gaussian"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local note = require "vela.base.note"

local LEAST_CHANCE = 1e-4 -- of so poor an agreement; below it, the combined errors would mean nothing

---@class (private) vela.CombinedHosts
---@field hosts string[]
---@field mu number[]|vela.Column
---@field covariance vela.Matrix
---@field agreement? { chi2: number, dof: integer, p: number }

---@param names string[]
---@param mu number[]
---@param errors vela.Column
local function refuse_repeats(names, mu, errors)
  local seen = {}
  for i, name in ipairs(names) do
    local key = ("%q %q %q"):format(name, mu[i], errors[i])
    if seen[key] then
      fail("host %s has two rows with the same distance and error, which would count twice; list all its supernovae "
        .. "in one, with commas between them", name)
    end
    seen[key] = true
  end
end

---@param names string[] of each row's host
---@param mu number[]
---@param covariance vela.Matrix of the rows
---@return vela.CombinedHosts
local function combine_rows(names, mu, covariance)
  refuse_repeats(names, mu, covariance:_errors())
  local hosts = list.distinct(names)
  if #hosts == #names then return { hosts = hosts, mu = mu, covariance = covariance } end
  local is_of_host = list.map(hosts, function(host)
    return column.new(list.map(names, function(name) return name == host and 1 or 0 end))
  end)
  local moduli, combined, parts = Gaussian.new(covariance, names):fit(is_of_host, column.new(mu))
  local agreement = { chi2 = parts:sum(), dof = #names - #hosts }
  agreement.p = gsl.chisq_Q(agreement.chi2, agreement.dof)
  local summary = ("χ² = %.2f where %d is expected (p = %.2g)"):format(agreement.chi2, agreement.dof, agreement.p)
  if agreement.p < LEAST_CHANCE then
    local worst = parts:_order(true)[1]
    fail("the distances of the hosts disagree, with %s, and most of all in row %d, of %s. Mend or cut such rows, or "
      .. "widen their errors", summary, worst, names[worst])
  end
  note("%d distances → %d hosts, which agree with %s", #names, #hosts, summary)
  return { hosts = hosts, mu = assert(moduli), covariance = combined, agreement = agreement }
end

return combine_rows
