-- The chances that a right method does as badly as was seen.

local gsl = require "vela.core.gsl"

local significance = {}

---Neyman's smooth test: the means of the first four Legendre polynomials of the ranks, which catch a bias, a wrong
---width, skew and tails. Their squares sum to a χ² of four degrees of freedom.
---@param ranks vela.Column from 0 to 1
---@return number p
function significance.of_ranks(ranks)
  local x = 2 * ranks - 1
  local before, legendre, chi2 = x ^ 0, x, 0
  for order = 1, 4 do
    chi2 = chi2 + (2 * order + 1) * legendre:sum() ^ 2 / #ranks
    before, legendre = legendre, ((2 * order + 1) * x * legendre - order * before) / (order + 1)
  end
  return gsl.chisq_Q(chi2, 4)
end

---The exact binomial test, two-sided.
---@param coverage number the share of `count` intervals that held the truth
---@param count integer
---@param level number the share that should
---@return number p
function significance.of_coverage(coverage, count, level)
  local held = math.floor(coverage * count + 0.5)
  return math.min(1, 2 * gsl.binomial_P(held, level, count), 2 * gsl.binomial_P(count - held, 1 - level, count))
end

return significance
