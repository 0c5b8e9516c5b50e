-- The light-curve measurements of a likelihood's table, checked.

local binding = require "vela.model.binding"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local light_curves = require "vela.sn.data.light_curves"

local measurements = {}

---@param data vela.Table
---@return fun(i: integer): number, number, number, number, number, number factor
---of a row's covariance in (x1, c, mB): the rows of a lower triangle, nil or zero at its end if there is none
function measurements.cholesky(data)
  local xx = data:column "var_x1" ^ 0.5
  local cx, mx = data:column "cov_x1_c" / xx, data:column "cov_mB_x1" / xx
  local cc = (data:column "var_c" - cx * cx) ^ 0.5
  local mc = (data:column "cov_mB_c" - cx * mx) / cc
  local mm = (data:column "var_mB" - mx * mx - mc * mc) ^ 0.5
  local a, b, c, d, e, f = xx:list(), cx:list(), cc:list(), mx:list(), mc:list(), mm:list()
  return function(i) return a[i], b[i], c[i], d[i], e[i], f[i] end
end

---@param data vela.Table
---@param owner string
---@return vela.Table data with a row a supernova and every column that the kernels need
function measurements.check(data, owner)
  for _, name in ipairs { "name", table.unpack(light_curves.COLUMNS) } do
    if not data:has(name) then fail('the data of %s has no column "%s": make it with :supernovae()', owner, name) end
  end
  local names, seen = data:column "name", {}
  for i = 1, #names do
    if names[i] == nil then fail("row %d of the data of %s has no name", i, owner) end
    if seen[names[i]] then fail("supernova %s is twice in the data of %s", names[i], owner) end
    seen[names[i]] = true
  end
  return data
end

---@param data vela.Table with no missing measurement
---@param included vela.Value the part of var_mB that is no error of measurement
function measurements.check_covariances(data, included)
  local factor, excess = measurements.cholesky(data), compile.by_row(compile.evaluate(included))
  for i = 1, #data do
    local last = select(6, factor(i))
    if not last or last == 0 then
      fail("the covariance of mB, x1 and c of %s is not positive definite", binding.row_name(data, i))
    elseif last ^ 2 <= excess(i) then
      fail("var_mB of %s is too small to hold the scatter, lensing and velocities that its catalogue puts in it; if "
        .. "you took those out, say plain = true", binding.row_name(data, i))
    end
  end
end

return measurements
