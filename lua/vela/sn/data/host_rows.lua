-- Several measurements of each host's distance, combined by generalised least squares.

local column = require "vela.core.column"
local fail = require "vela.base.fail"
local gsl = require "vela.core.gsl"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local note = require "vela.base.note"

local LEAST_CHANCE = 1e-4 -- of so poor an agreement; below it, the combined errors would mean nothing

---@class (private) vela.CombinedHosts
---@field hosts string[]
---@field mu number[]|vela.Column
---@field covariance vela.Matrix
---@field agreement? { chi2: number, dof: integer, p: number }

---@param names string[]
---@param mu number[]
---@param covariance vela.Matrix
---@return string[] hosts in the order of their first rows
---@return table<string, integer[]> rows of each
local function rows_by_host(names, mu, covariance)
  local hosts, rows = {}, {}
  for i, name in ipairs(names) do
    if not rows[name] then hosts[#hosts + 1], rows[name] = name, {} end
    for _, other in ipairs(rows[name]) do
      if mu[other] == mu[i] and covariance:get(other, other) == covariance:get(i, i) then
        fail("host %s has two rows with the same distance and error, which would count twice; list all its supernovae "
          .. "in one, with commas between them", name)
      end
    end
    table.insert(rows[name], i)
  end
  return hosts, rows
end

---@param names string[] of each row's host
---@param mu number[]
---@param covariance vela.Matrix of the rows
---@return vela.CombinedHosts
local function combine_rows(names, mu, covariance)
  local hosts, rows = rows_by_host(names, mu, covariance)
  if #hosts == #names then return { hosts = hosts, mu = mu, covariance = covariance } end
  local weight, measured = assert(linalg.invert(covariance)), column.new(mu)
  local function by_host(values) return list.map(hosts, function(host) return values:take(rows[host]):sum() end) end
  local combined = assert(linalg.invert(matrix.from(list.map(hosts, function(host)
    return by_host(linalg.times(weight, list.map(names, function(name) return name == host and 1 or 0 end)))
  end))))
  local moduli, place = linalg.times(combined, by_host(linalg.times(weight, measured))), list.positions(hosts)
  local residuals = measured - moduli:take(list.map(names, function(name) return place[name] end))
  local parts = residuals * linalg.times(weight, residuals)
  local agreement = { chi2 = parts:sum(), dof = #names - #hosts }
  agreement.p = gsl.chisq_Q(agreement.chi2, agreement.dof)
  local summary = ("χ² = %.2f where %d is expected (p = %.2g)"):format(agreement.chi2, agreement.dof, agreement.p)
  if agreement.p < LEAST_CHANCE then
    local worst = column.order({ parts }, { true })[1]
    fail("the distances of the hosts disagree, with %s, and most of all in row %d, of %s. Mend or cut such rows, or "
      .. "widen their errors", summary, worst, names[worst])
  end
  note("%d distances → %d hosts, which agree with %s", #names, #hosts, summary)
  return { hosts = hosts, mu = moduli, covariance = combined, agreement = agreement }
end

return combine_rows
