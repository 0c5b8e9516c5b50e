-- The population likelihood the slow, plain way, sharing nothing with vela's: a 3x3 Gaussian in
-- (x1, c, mB) under adaptive Simpson quadrature over the reddening.
local exact = {}

local function simpson(f, a, b, fa, fm, fb, whole, tolerance, depth)
  local m = (a + b) / 2
  local left_mid, right_mid = f((a + m) / 2), f((m + b) / 2)
  local left, right = (m - a) / 6 * (fa + 4 * left_mid + fm), (b - m) / 6 * (fm + 4 * right_mid + fb)
  if depth == 0 or math.abs(left + right - whole) < 15 * tolerance then return left + right end
  return simpson(f, a, m, fa, left_mid, fm, left, tolerance / 2, depth - 1)
    + simpson(f, m, b, fm, right_mid, fb, right, tolerance / 2, depth - 1)
end

-- To a relative `precision` (1e-7), starting from `panels` (40) equal panels.
function exact.integrate(f, a, b, panels, precision)
  panels = panels or 40
  local step, samples, rough, sum = (b - a) / panels, {}, 0, 0
  for i = 0, 2 * panels do
    samples[i] = f(a + i * step / 2)
    rough = rough + math.abs(samples[i]) * step / 2
  end
  for i = 0, panels - 1 do
    local fa, fm, fb = samples[2 * i], samples[2 * i + 1], samples[2 * i + 2]
    sum = sum + simpson(f, a + i * step, a + (i + 1) * step, fa, fm, fb, step / 6 * (fa + 4 * fm + fb),
      (precision or 1e-7) * rough / panels + 1e-300, 14)
  end
  return sum
end

-- Stirling's series, after raising the argument.
function exact.log_gamma(x)
  if x < 15 then return exact.log_gamma(x + 1) - math.log(x) end
  return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + 1 / (12 * x) - 1 / (360 * x ^ 3) + 1 / (1260 * x ^ 5)
end

local function bell(x) return math.exp(-x * x / 2) / math.sqrt(2 * math.pi) end

-- The normal distribution function: a Taylor series near zero, Laplace's continued fraction beyond.
function exact.Phi(x)
  if x > 3 then return 1 - exact.Phi(-x) end
  if x < -3 then
    local fraction = -x
    for k = 30, 1, -1 do fraction = -x + k / fraction end
    return bell(x) / fraction
  end
  local term, sum, k = x, x, 1
  while math.abs(term) > 1e-13 do
    k = k + 2
    term = term * x * x / k
    sum = sum + term
  end
  return 0.5 + sum * bell(x)
end

-- Flat ΛCDM.
function exact.modulus(z, z_hel, H0, Omega_m)
  Omega_m = Omega_m or 0.315
  local reach = exact.integrate(function(x) return (Omega_m * (1 + x) ^ 3 + 1 - Omega_m) ^ -0.5 end, 0, z, 4, 1e-10)
  return 5 * math.log((1 + z_hel) * reach * 299792.458 / H0, 10) + 25
end

function exact.flow_distance(sn, H0)
  return { modulus = exact.modulus(sn.z, sn.z_hel, H0), variance = (5 / math.log(10) * 250 / 299792.458 / sn.z) ^ 2 }
end

-- The mean and covariance of (x1, c, mB) given E.
local function given_dust(sn, distance, p, E)
  local vx, vc = p.sigma_X1 ^ 2, p.sigma_c_int ^ 2
  return p.X1, p.c_int + E, p.M_B + distance.modulus - p.alpha * p.X1 + p.beta * p.c_int + p.R_B * E,
    sn.var_x1 + vx, sn.cov_x1_c, sn.var_c + vc, sn.cov_mB_x1 - p.alpha * vx, sn.cov_mB_c + p.beta * vc,
    sn.var_mB + distance.variance + p.sigma_M_B ^ 2 + p.alpha ^ 2 * vx + p.beta ^ 2 * vc + (p.sigma_R_B * E) ^ 2
end

-- The mean of f(E) over the dust's gamma distribution, as far as `last`.
function exact.over_dust(p, f, last, panels, precision)
  local shape = p.gamma or 1
  local scale = p.tau / shape
  local constant = math.exp(-exact.log_gamma(shape)) / scale ^ shape
  return exact.integrate(function(u)
    return 2 * u ^ (2 * shape - 1) * constant * math.exp(-u * u / scale) * f(u * u)
  end, 0, math.sqrt(last), panels, precision)
end

-- p(mB, x1, c), or with `weight` the integral of weight(E) times the joint density with E.
function exact.density(sn, distance, p, weight)
  return exact.over_dust(p, function(E)
    local mean_x, mean_c, mean_m, xx, xc, cc, mx, mc, mm = given_dust(sn, distance, p, E)
    local x, c, m = sn.x1 - mean_x, sn.c - mean_c, sn.mB - mean_m
    local Axx, Axc, Axm = cc * mm - mc * mc, mx * mc - xc * mm, xc * mc - mx * cc
    local determinant = xx * Axx + xc * Axc + mx * Axm
    local chi2 = (x * x * Axx + c * c * (xx * mm - mx * mx) + m * m * (xx * cc - xc * xc)
      + 2 * (x * c * Axc + x * m * Axm + c * m * (xc * mx - xx * mc))) / determinant
    return (weight and weight(E) or 1) * math.exp(-chi2 / 2) / math.sqrt((2 * math.pi) ^ 3 * determinant)
  end, 1.3)
end

-- The mean of f(u) over a standard normal cut to a range of `mean + sd u`; f(0) with no range.
local function over_range(range, mean, sd, f, is_constant)
  if not range then return f(0) end
  local lo, hi = (range[1] - mean) / sd, (range[2] - mean) / sd
  if is_constant then return lo > 0 and exact.Phi(-lo) - exact.Phi(-hi) or exact.Phi(hi) - exact.Phi(lo) end
  lo, hi = math.max(lo, -7), math.min(hi, 7)
  return lo < hi and exact.integrate(function(u) return bell(u) * f(u) end, lo, hi, 4, 1e-4) or 0
end

-- The chance that a supernova with these errors passes the selection.
function exact.chance(sn, distance, p, selection)
  local limit = selection.magnitude
  local a, b = limit and limit.x1 or 0, limit and limit.c or 0
  local several = selection.c and (limit or selection.x1) or limit and selection.x1
  return exact.over_dust(p, function(E)
    local mean_x, mean_c, mean_m, xx, xc, cc, mx, mc, mm = given_dust(sn, distance, p, E)
    local yx, yc = mx + a * xx + b * xc, mc + a * xc + b * cc
    local yy = mm + a * a * xx + b * b * cc + 2 * (a * mx + b * mc + a * b * xc) + (limit and limit.sigma or 0) ^ 2
    local c_on_u, y_on_u = selection.x1 and xc / xx ^ 0.5 or 0, selection.x1 and yx / xx ^ 0.5 or 0
    local sd_c = math.sqrt(cc - c_on_u ^ 2)
    local y_on_v = selection.c and (yc - y_on_u * c_on_u) / sd_c or 0
    local sd_y = math.sqrt(yy - y_on_u ^ 2 - y_on_v ^ 2)
    return over_range(selection.x1, mean_x, xx ^ 0.5, function(u)
      return over_range(selection.c, mean_c + c_on_u * u, sd_c, function(v)
        return exact.Phi((limit.cut - (mean_m + a * mean_x + b * mean_c + y_on_u * u + y_on_v * v)) / sd_y)
      end, not limit)
    end, not limit and not selection.c)
  end, 30 * p.tau, several and 8 or 40, several and 1e-4 or 1e-7)
end

return exact
