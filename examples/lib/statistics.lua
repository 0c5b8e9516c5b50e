-- Classical tests that the examples quote.

local statistics = {}

-- The squared distance of (0, 0) from the mean of two columns, in units of their covariance.
function statistics.distance(x, y)
  local a, b = x:mean() / x:sd(), y:mean() / y:sd()
  local rho = ((x - x:mean()) * (y - y:mean())):sum() / ((#x - 1) * x:sd() * y:sd())
  return (a * a - 2 * rho * a * b + b * b) / (1 - rho * rho)
end

-- The exact chance that `n` uniform values stay within `gap` of their distribution function. They are a
-- Poisson process of rate n that ends on n, so follow the chance of each count from one corner of the band to the next.
local function stays_within(n, gap)
  local corners, chance, before = { 1 }, { [0] = 1 }, 0
  for i = 1, n do
    corners[#corners + 1] = math.max(i / n - gap, 0)
    corners[#corners + 1] = math.min((i - 1) / n + gap, 1)
  end
  table.sort(corners)
  for _, t in ipairs(corners) do
    local after, middle = {}, (t + before) / 2
    for count, p in pairs(chance) do
      for reached = count, n do
        local inside = math.abs(count / n - middle) < gap and math.abs(reached / n - middle) < gap
        if inside or t == before then after[reached] = (after[reached] or 0) + p end
        p = p * n * (t - before) / (reached - count + 1)
      end
    end
    chance, before = after, t
  end
  local ways = chance[n] or 0
  for i = 1, n do ways = ways * i / n end
  return ways
end

-- The p-value of the two-sided Kolmogorov–Smirnov test of a column, of up to a few hundred values.
function statistics.kolmogorov_smirnov(column, cdf)
  local values, gap = column:list(), 0
  table.sort(values)
  for i, value in ipairs(values) do gap = math.max(gap, i / #values - cdf(value), cdf(value) - (i - 1) / #values) end
  return 1 - stays_within(#values, gap)
end

return statistics
