-- The light-curve measurements of a likelihood's table, checked.

local binding = require "vela.model.binding"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local light_curves = require "vela.sn.data.light_curves"
local sqrt = require("vela.model.functions").sqrt

local measurements = {}

---@param sn table<string, vela.Expression> the measurements
---@return table<string, vela.Expression> factor of each row's covariance in (x1, c, mB): the lower triangle
---`xx`; `cx`, `cc`; `mx`, `mc`, `mm`
function measurements.cholesky(sn)
  local xx = sqrt(sn.var_x1)
  local cx, mx = sn.cov_x1_c / xx, sn.cov_mB_x1 / xx
  local cc = sqrt(sn.var_c - cx ^ 2)
  local mc = (sn.cov_mB_c - cx * mx) / cc
  return { xx = xx, cx = cx, cc = cc, mx = mx, mc = mc, mm = sqrt(sn.var_mB - mx ^ 2 - mc ^ 2) }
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
---@param sn table<string, vela.Expression> its measurements
---@param included vela.Value the part of var_mB that is no error of measurement
function measurements.check_covariances(data, sn, included)
  local lasts, excess = compile.column(measurements.cholesky(sn).mm), compile.by_row(compile.evaluate(included))
  for i = 1, #data do
    local last = lasts[i]
    if not last or last == 0 then
      fail("the covariance of mB, x1 and c of %s is not positive definite", binding.row_name(data, i))
    elseif last ^ 2 <= excess(i) then
      fail("var_mB of %s is too small to hold the scatter, lensing and velocities that its catalogue puts in it; if "
        .. "you took those out, say plain = true", binding.row_name(data, i))
    end
  end
end

return measurements
