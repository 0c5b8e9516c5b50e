local list = require "vela.base.list"
local vela = require "vela"

local parameter, prior, column = vela.parameter, vela.prior, vela.column

local function run(time, scale)
  local a = parameter("a", prior.uniform(0.1, 1))
  local root = a
  for _ = 1, 30 * scale do root = 0.5 * (root + a / root) end
  local model = vela.model { vela.likelihood.normal { value = root, mean = 0.7, sigma = 0.1 },
    derived = { root = root } }
  time("30 Newton steps: print(model)", tostring, model)
  time("sample them, with a checkpoint", model.sample, model, { checkpoint = "checkpoint" })

  local size = 1000 * scale
  local rows = vela.table { x = list.map(list.numbers(size), function() return math.random() end),
    group = list.map(list.numbers(size), function(i) return i % 20 + 1 end) }
  rows = rows:with { y = function(row) return row.x + row.group / 20 + math.random() end }
  local slope, sigma = parameter("slope", prior.normal(0, 5)), parameter("sigma", prior.log_uniform(0.01, 10))
  local mean = slope * column "x" + parameter("v", prior.normal(0, parameter("tau", prior.exponential(1))),
    { size = 20 }):by "group"
  local function sample(label, term) time(label, function() return vela.model { term }:sample() end) end
  sample("sample a hierarchical normal", vela.likelihood.normal { data = rows, value = column "y", mean = mean,
    sigma = sigma })
  local heights = parameter("heights", prior.normal(0, 5), { size = 11 })
  sample("sample a broken line of 11 knots", vela.likelihood.normal { data = rows, value = column "y", sigma = sigma,
    mean = vela.interpolate(column "x", list.even_edges(0, 1, 10), heights) })
  sample("sample a hierarchical student_t",
    vela.likelihood.student_t { data = rows, value = column "y", mean = mean, sigma = sigma, nu = 5 })
  sample("sample a density", vela.likelihood.density { data = rows, of = { "y" },
    log_density = -vela.log(sigma) - column "y" / sigma })
  local y = rows:column "y"
  sample("sample a custom likelihood", vela.likelihood.custom { parameters = { sigma },
    log_likelihood = function(v) return -size * math.log(v.sigma) - (y / v.sigma):sum() end })
end

return { USUAL = "likelihoods of one's own, of 1000 rows", run = run }
