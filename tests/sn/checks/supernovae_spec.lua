local exact = require "support.closed_forms"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

-- Draws every latent variable from its prior, and weighs it by the light curve. `mu` is the modulus from the redshift.
local function brute_force(sn, mu, var_mu)
  local stream, with_redshift, alone = random.new(9), {}, {}
  local function add(sums, weight, values)
    for name, value in pairs(values) do sums[name] = (sums[name] or 0) + weight * value end
  end
  for _ = 1, 120000 do
    local p = stream:uniform() < 0.4 and exact.OLD or exact.YOUNG
    local X1, c_int = p.X1 + p.sigma_X1 * stream:normal(), p.c_int + p.sigma_c_int * stream:normal()
    local E = p.tau / p.gamma * stream:gamma(p.gamma)
    local distance = sn.mB - (p.M_B - p.alpha * X1 + p.beta * c_int + (p.R_B + p.sigma_R_B * stream:normal()) * E)
    local weight = math.exp(exact.log_normal(sn.x1, X1, sn.var_x1) + exact.log_normal(sn.c, c_int + E, sn.var_c))
    local variance = sn.var_mB + p.sigma_M_B ^ 2
    add(alone, weight, { one = 1, mu = distance, mu2 = distance ^ 2 + variance })
    add(with_redshift, weight * math.exp(exact.log_normal(distance, mu, variance + var_mu)),
      { one = 1, p_old = p == exact.OLD and 1 or 0, E = E, E2 = E * E, c_int = c_int, c_int2 = c_int ^ 2 })
  end
  local found = { p_old = with_redshift.p_old / with_redshift.one }
  for name, sums in pairs { E = with_redshift, c_int = with_redshift, mu = alone } do
    found[name] = sums[name] / sums.one
    found[name .. "_sd"] = math.sqrt(sums[name .. "2"] / sums.one - found[name] ^ 2)
  end
  return found
end

-- False alarms: by the scatter over ten seeds, under 1e-4.
describe("fit:supernovae", function()
  it("agrees with brute force over the latent variables", function()
    local _, model = exact.flow(2, vela.prior.normal(70, 1e-4))
    local data = exact.supernovae(2, function(i)
      return { mB = 16.7 + 0.7 * i, x1 = 0.3 * i - 0.5, c = 0.18 * i - 0.21, var_x1 = 0.3, var_c = 0.0025 }
    end)
    local each = model(data):sample():supernovae()
    local mu = 5 * math.log(1.05 * 299792.458 / 70 * 0.05 / math.sqrt(0.685 + 0.315 * 1.025 ^ 3), 10) + 25
    local var_mu = (5 / math.log(10) * 250 / 299792.458 / 0.05) ^ 2
    for i, row in each:rows() do
      local expected = brute_force(data:row(i), mu, var_mu)
      for name, tolerance in pairs { p_old = 0.015, E = 0.0015, E_sd = 0.001, c_int = 0.0015, c_int_sd = 0.001,
        mu = 0.005, mu_sd = 0.004 } do
        support.near(expected[name], row[name], tolerance, name)
      end
      support.near(1, row.p_old + row.p_young, 1e-9)
      support.near(row.mu - mu, row.residual, 2e-4)
      support.near(row.mu_sd ^ 2 + var_mu, row.residual_sd ^ 2, 1e-6)
    end
  end)

  describe("on a mock", function()
    local data, model = exact.flow(600)
    local each
    lazy_setup(function() each = model(data):sample({ ess = 400 }):supernovae() end)

    it("finds the true values within its errors", function()
      for name, truth in pairs { E = data:column "true_E", c_int = data:column "true_c_int", residual = 0 } do
        local scores = (each:column(name) - truth) / each:column(name .. "_sd")
        support.near(0, scores:mean(), 0.13, name)
        support.near(1, scores:sd(), 0.1, name)
      end
      local p = each:column "p_old"
      local surprise = data:column("true_population"):map(function(name) return name == "old" and 1 or 0 end) - p
      support.near(0, surprise:mean(), 0.035)
      support.near((p * (1 - p)):mean(), (surprise ^ 2):mean(), 0.02)
    end)

    it("scores outliers as a Gaussian would", function()
      support.near(1, each:column("outlier"):quantile(0.683), 0.13)
      support.near(2, each:column("outlier"):quantile(0.954), 0.25)
    end)
  end)

  it("finds outliers in magnitude and in stretch, and the pull that a refit shows", function()
    local data, model = exact.flow(40)
    data = data:with { mB = function(sn) return sn.mB - (sn.name == "sn30" and 0.8 or 0) end }
    local fit = model(data):sample { ess = 8000 }
    local worst = fit:supernovae():sort("-outlier"):row(1)
    assert.is_true(worst.name == "sn30" and worst.outlier > 4 and worst.pull > 0.2)
    local without = model(data:without { "sn30" }):sample { ess = 8000 }
    support.near(fit:summary().H0.mean - without:summary().H0.mean, worst.pull, 4 * worst.pull_error + 0.02)
    data = data:with { x1 = function(sn) return sn.name == "sn4" and 3.5 or sn.x1 end,
      mB = function(sn) return sn.mB - (sn.name == "sn4" and 0.17 * (3.5 - sn.x1) or 0) end }
    local odd = model(data):sample():supernovae():row(4)
    assert.is_true(odd.outlier > 4 and math.abs(odd.residual) < 3 * odd.residual_sd)
  end)

  it("gives each calibrator's exact pull, siblings too", function()
    local model, _, _, mean_M_B = exact.calibrators()
    local each = model:sample({ ess = 4000 }):supernovae { pull = "p.M_B" }
    for i, row in each:rows() do
      local expected = mean_M_B(exact.rows(9)) - mean_M_B(exact.rows(9, function(j) return j == i end))
      assert.is_true(row.pull_error < 0.003)
      support.near(expected, row.pull, 4 * row.pull_error + 1e-4, row.name)
    end
    -- The brightest for its host is no outlier, as that host's distance is poor.
    support.near(math.sqrt(0.3 ^ 2 + 0.05 ^ 2 + 0.0016), each:row(6).residual_sd, 0.01)
    assert.is_true(each:row(6).residual < -0.4 and each:row(6).outlier < 1)
  end)

  it("hides the calibrators' distances when blinded, and nothing else of them tells the offset", function()
    local script = [[
      package.path = require("vela.base.settings").root .. "/tests/?.lua;" .. package.path
      local vela = require "vela"
      local model = require("support.closed_forms").calibrators()
      local term = model.terms[1]
      local young = vela.population("p", require("support.closed_forms").YOUNG)
      local free = young:with("q", { M_B = vela.prior.uniform(-22, -17) })
      local fit = vela.model { vela.likelihood.calibrators { data = term.data, hosts = term.options.hosts,
        population = free } }
        :sample()
      local each = fit:supernovae()
      print(each:column("mu"):count(), each:column("residual"):mean(), each.marks[1], fit:loo().marks[1],
        fit:posterior_predictive({ mocks = 20 }).marks[1], fit:prior_sensitivity().marks[1])]]
    local open = support.run { "-e", script }
    local blind = support.run({ "-e", script }, { env = { VELA_BLIND = "a passphrase" } })
    assert.matches("^9\t", open.out .. open.err)
    assert.matches("^0\t%S+\tBLINDED\tBLINDED\tBLINDED\tBLINDED", blind.out .. blind.err)
    support.near(tonumber(open.out:match "\t(%S+)"), tonumber(blind.out:match "\t(%S+)"), 0.006)
  end)

  support.with_data("finds the paper's five outliers among the ten highest scores #slow", function()
    local run = support.run { "--quiet", "-e", [[
      package.path = require("vela.base.settings").root .. "/examples/?.lua;" .. package.path
      local paper = require "lib.two_population"
      local each = paper.model { cal = paper.A(), flow = paper.flow_with_outliers }:sample():supernovae()
      print(#each:sort("-outlier"):head(10):without(paper.outliers))]] }
    assert.equal("5\n", run.out .. run.err)
  end)

  it("names what it cannot do", function()
    support.fails(function() exact.regression(exact.line(5, 0)):sample():supernovae() end, "hubble_flow or calibrators")
    support.fails(function() exact.calibrators():sample():supernovae { pull = "M_B" } end, 'did you mean "p.M_B"')
  end)
end)
