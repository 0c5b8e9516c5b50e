---The variance that a light-curve fit gives the Tripp magnitude mB + α x1 − β c.
---@param sn table a row with the covariance of mB, x1 and c
---@param alpha number
---@param beta number
---@return number
return function(sn, alpha, beta)
  return sn.var_mB + alpha ^ 2 * sn.var_x1 + beta ^ 2 * sn.var_c
    + 2 * (alpha * sn.cov_mB_x1 - beta * sn.cov_mB_c - alpha * beta * sn.cov_x1_c)
end
