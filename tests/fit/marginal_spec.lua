-- Without dust a calibrator is Gaussian, and so are its host's errors: the hosts integrate out in closed form.
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

describe("the mode of a model with hosts", function()
  local size = 30
  local data = populations.sample(size):with { cov_mB_x1 = 0, cov_mB_c = 0, cov_x1_c = 0 }
  local rows = list.map(list.numbers(size - 2), function(i) -- the first host has three supernovae
    return { host = "h" .. i, supernovae = i == 1 and "sn1,sn29,sn30" or "sn" .. i, sigma = 0.03 + 0.005 * i,
      mu = data:row(i).mB + 19.3 + 0.25 * math.sin(3 * i) }
  end)
  data = data:with { mB = list.map(data:column "mB", function(mB, i) return i > 28 and data:row(1).mB + (i - 29.4) / 5
    or mB end) }
  local hosts = vela.data.hosts(vela.table(rows), { shared_error = 0.03 })
  local population = vela.population("p", { M_B = vela.prior.uniform(-21, -18), sigma_M_B = vela.prior.uniform(0, 1),
    X1 = 0, sigma_X1 = 1, c_int = 0, sigma_c_int = 0.1, tau = 0, R_B = 0, sigma_R_B = 0, alpha = 0, beta = 0 })

  local function exact(M_B, sigma)
    local function host(i) return i > 28 and 1 or i end
    local covariance = list.map(list.numbers(size), function(i)
      return list.map(list.numbers(size), function(j)
        return hosts:covariance():get(host(i), host(j)) + (i == j and data:row(i).var_mB + sigma ^ 2 or 0)
      end)
    end)
    local normal = vela.likelihood.normal
    return vela.model {
      vela.likelihood.multivariate_normal { value = data:column "mB", covariance = covariance,
        mean = list.map(list.numbers(size), function(i) return M_B + hosts:row(host(i)).mu end) },
      normal { value = data:column "x1", mean = 0, sigma = (data:column "var_x1" + 1) ^ 0.5 },
      normal { value = data:column "c", mean = 0, sigma = (data:column "var_c" + 0.01) ^ 0.5 },
    }:log_likelihood {}
  end

  it("is the highest point of the likelihood with them integrated out", function()
    local mode = vela.model { vela.likelihood.calibrators { data = data, hosts = hosts,
      population = population } }:optimize()
    local M_B, sigma = mode.values["p.M_B"], mode.values["p.sigma_M_B"]
    support.near(exact(M_B, sigma), mode.log_likelihood, 2e-3)
    support.near(2 * math.log(size) - 2 * exact(M_B, sigma), mode.bic, 4e-3)
    -- The shared part is maximised over, which may move the dispersion by a small part of its error.
    local step = 0.4 * mode.errors["p.sigma_M_B"]
    for _, other in ipairs { { M_B - 0.002, sigma }, { M_B + 0.002, sigma }, { M_B, sigma - step },
      { M_B, sigma + step } } do
      assert.is_true(exact(table.unpack(other)) < exact(M_B, sigma))
    end
  end)
end)
