-- Posteriors that are hard to sample. Each gives its likelihoods, and a function that turns the values of a draw into
-- ranks, which the exact posterior makes uniform between 0 and 1.
local list = require "vela.base.list"
local posteriors = require "support.posteriors"
local vela = require "vela"

local Phi = require "support.exact".Phi
local parameter, prior, normal = vela.parameter, vela.prior, vela.likelihood.normal
local exp, log, sum, uniform = vela.exp, vela.log, vela.sum, prior.uniform

local shapes = {}

local function add(name, make)
  table.insert(shapes, { name = name, make = make, is_quick = (tonumber(name:match "%d+") or 2) <= 13 })
end

local function density(value)
  local data = vela.table { y = { 0 } }
  return vela.likelihood.density { data = data, of = { "y" }, log_density = value + vela.column "y" }
end

local function gaussian(x, mean, sd) return sum(-0.5 * ((x - mean) / sd) ^ 2 - log(sd)) end

for _, size in ipairs { 2, 10, 50, 200 } do
  for _, narrow in ipairs { 0.3, 0.9 } do
    add(("a mixture in %d dimensions, %g of it five times narrower"):format(size, narrow), function()
      local x = parameter("x", uniform(-10, 10), { size = size })
      return { density(vela.log_sum_exp(log(narrow) + gaussian(x, 3, 0.2), log(1 - narrow) + gaussian(x, -1, 1))) },
        function(v) return narrow * Phi((v "x[1]" - 3) / 0.2) + (1 - narrow) * Phi(v "x[1]" + 1) end
    end)
  end
end

add("a narrow peak on top of a wide one, in 10 dimensions", function()
  local x = parameter("x", uniform(-10, 10), { size = 10 })
  return { density(vela.log_sum_exp(gaussian(x, 0, 0.1), gaussian(x, 0, 1))) },
    function(v) return (Phi(v "x[1]" / 0.1) + Phi(v "x[1]")) / 2 end
end)

add("a cusp beside a Gaussian", function()
  local x = parameter("x", uniform(-10, 10), { size = 2 })
  local cusp = sum(-vela.abs(x - 5) / 0.3) - 2 * log(0.6)
  return { density(vela.log_sum_exp(gaussian(x, -1, 0.3) - log(2 * math.pi), cusp)) }, function(v)
    local tail = math.exp(-math.abs(v "x[1]" - 5) / 0.3) / 2
    return (Phi((v "x[1]" + 1) / 0.3) + (v "x[1]" < 5 and tail or 1 - tail)) / 2
  end
end)

for _, size in ipairs { 3, 30 } do
  add(("two roots in %d dimensions, one twice as wide"):format(size), function()
    local x, y = parameter("x", uniform(-3, 10)), parameter("y", uniform(-20, 20), { size = size - 1 })
    return { density(gaussian(vela.abs(x), 2, 0.1) + gaussian(y, 0, 2 ^ (x / 4))) }, function(v)
      return (Phi((v "x" + 2) / 0.1) + Phi((v "x" - 2) / 0.1)) / 2, Phi(v "y[1]" / 2 ^ (v "x" / 4))
    end
  end)
end

for _, size in ipairs { 2, 13, 200 } do
  for _, is_reversed in ipairs { false, true } do
    add(("a thin banana in %d dimensions%s"):format(size, is_reversed and ", declared backwards" or ""), function()
      local x, y = parameter("x", uniform(-8, 8)), parameter("y", uniform(-200, 200))
      local along = normal { value = x, mean = 0, sigma = 1 }
      local across = normal { value = y, mean = x ^ 2 + x ^ 3 / 5, sigma = 0.02 * exp(x / 4) }
      local terms = is_reversed and { across, along } or { along, across }
      terms.parameters = size > 2 and { parameter("rest", prior.normal(0, 1), { size = size - 2 }) } or nil
      return terms, function(v)
        return Phi(v "x"), Phi((v "y" - v "x" ^ 2 - v "x" ^ 3 / 5) / (0.02 * math.exp(v "x" / 4)))
      end
    end)
  end
end

add("the textbook banana", function()
  local x, y = parameter("x", prior.normal(0, 1)), parameter("y", uniform(-10, 40))
  return { normal { value = y, mean = x ^ 2, sigma = 0.3 } },
    function(v) return Phi(v "x"), Phi((v "y" - v "x" ^ 2) / 0.3) end
end)

for _, count in ipairs { 5, 30, 100 } do
  add(("%d bananas at once"):format(count), function()
    local x = parameter("x", prior.normal(0, 1), { size = count })
    return { density(gaussian(parameter("y", uniform(-10, 60), { size = count }), x ^ 2, 0.3)) },
      function(v) return Phi(v "x[1]"), Phi(v "x[5]"), Phi((v "y[2]" - v "x[2]" ^ 2) / 0.3) end
  end)
end

for _, size in ipairs { 3, 10, 200 } do
  add(("Neal's funnel in %d dimensions"):format(size), function()
    local x = parameter("x", prior.normal(0, exp(parameter("v", prior.normal(0, 3)) / 2)), { size = size - 1 })
    return { parameters = { x } }, function(v) return Phi(v "v" / 3), Phi(v "x[1]" / math.exp(v "v" / 2)) end
  end)
  add(("a funnel in %d dimensions that only the likelihood shows"):format(size), function()
    local width = exp(parameter("v", prior.normal(0, 2)) / 2)
    return { density(gaussian(parameter("x", uniform(-1000, 1000), { size = size - 1 }), 0, width)) },
      function(v) return Phi(v "v" / 2), Phi(v "x[1]" / math.exp(v "v" / 2)) end
  end)
end

for _, size in ipairs { 9, 198 } do
  add(("%d members cut below, of free mean and width"):format(size), function()
    local cut = prior.truncated_normal(parameter("mean", uniform(1, 5)), parameter("width", uniform(0.1, 2)), 1.2)
    return { parameters = { parameter("x", cut, { size = size }) } }, function(v)
      local function above(x) return Phi((v "mean" - x) / v "width") end
      return (v "mean" - 1) / 4, (v "width" - 0.1) / 1.9, above(v "x[1]") / above(1.2)
    end
  end)
  add(("%d members under a free bound"):format(size), function()
    return { parameters = { parameter("x", uniform(0, parameter("top", uniform(1, 5))), { size = size }) } },
      function(v) return (v "top" - 1) / 4, v "x[1]" / v "top" end
  end)
end

-- Student's t, with two degrees of freedom and so no variance.
local function rank(x) return 0.5 + x / (2 * math.sqrt(2 + x ^ 2)) end
for _, size in ipairs { 2, 20, 200 } do
  add(("%d independent heavy tails"):format(size), function()
    return { density(-1.5 * sum(log(2 + parameter("x", prior.flat(), { size = size }) ^ 2))) },
      function(v) return rank(v "x[1]"), rank(v "x[2]") end
  end)
  add(("one heavy tail in %d dimensions"):format(size), function()
    return { density(-(2 + size) / 2 * log(2 + sum(parameter("x", prior.flat(), { size = size }) ^ 2))) },
      function(v) return rank(v "x[1]"), rank(v "x[2]") end
  end)
end

-- The fit, and how many standard errors the worst of five quantiles of each rank is from the truth.
function shapes.try(shape, seed)
  local terms, ranks_of = shape.make()
  local fit, worst = posteriors.quietly(vela.model(terms), { seed = seed, may_fail = true }), 0
  local ranks = list.generate(#fit:draws(), function(row)
    return { ranks_of(function(name) return fit:draws(name)[row] end) }
  end)
  for i = 1, #ranks[1] do
    local draws = list.map(ranks, function(own) return own[i] end)
    worst = math.max(worst, posteriors.misfit(fit, draws, function(probability) return probability end))
  end
  return fit, worst
end

return shapes
