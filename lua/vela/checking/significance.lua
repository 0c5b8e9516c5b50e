-- The chances that a right method does as badly as was seen.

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
  return math.exp(-chi2 / 2) * (1 + chi2 / 2)
end

---The exact binomial test, two-sided.
---@param coverage number the share of `count` intervals that held the truth
---@param count integer
---@param level number the share that should
---@return number p
function significance.of_coverage(coverage, count, level)
  local held, log_chance, up_to, from = math.floor(coverage * count + 0.5), count * math.log(1 - level), 0, 0
  for k = 0, count do
    if k <= held then up_to = up_to + math.exp(log_chance) end
    if k >= held then from = from + math.exp(log_chance) end
    log_chance = log_chance + math.log((count - k) / (k + 1) * level / (1 - level))
  end
  return math.min(1, 2 * up_to, 2 * from)
end

return significance
