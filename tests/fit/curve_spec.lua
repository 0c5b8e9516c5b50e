local support = require "support"
local vela = require "vela"

local normal, parameter, uniform = vela.likelihood.normal, vela.parameter, vela.prior.uniform

-- x is a standard normal, and y lies within 0.02 exp(x / 4) of x² + x³ / 5.
local function banana()
  local x, y = parameter("x", uniform(-8, 8)), parameter("y", uniform(-200, 200))
  return vela.model { normal { value = x, mean = 0, sigma = 1 },
    normal { value = y, mean = x ^ 2 + x ^ 3 / 5, sigma = 0.02 * vela.exp(x / 4) } }
end

-- False alarms: about 3e-4.
describe("a thin, curved posterior", function()
  it("converges by default, to its known moments and evidence", function()
    local fit = banana():sample { seed = support.seed(1) }
    assert.is_true(fit.converged)
    local x, y = fit:summary().x, fit:summary().y
    support.near(0, x.mean, 4 / math.sqrt(x.ess_bulk))
    support.near(1, x.sd, 0.11)
    support.near(1, y.mean, 0.25)
    support.near(-math.log(16 * 400), fit:evidence().log_evidence, 0.05)
    local draws = fit:draws()
    local first = draws:row(1)
    local values = { x = first.x, y = first.y }
    support.near(fit.model:log_likelihood(values) + fit.model:log_prior(values), first.log_posterior, 1e-8)
  end)
end)
