local exact = require "support.exact"
local latents = require "vela.model.latents"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local calibrators, young = vela.likelihood.calibrators, populations.young
local CUT = { c = { -0.15, 0.15 } }

describe("calibrators", function()
  local data = populations.sample(3):with { host = { "A", "B", "B" }, mB = { 12.8, 13.6, 13.9 } }
  local population, moduli = vela.population("p", young), { A = 32, B = 33 }
  local hosts = vela.data.hosts(vela.table { host = { "A", "B" }, supernovae = { "sn1", "sn2,sn3" }, mu = { 32, 33 },
    sigma = { 0.2, 0.1 } }, { shared_error = 0 })
  local function density(sn, modulus, selection)
    local distance, limit = { modulus = modulus, variance = 0 }, selection.magnitude
    return exact.density(sn, distance, young) * (limit and exact.Phi((limit.cut - sn.mB) / limit.sigma) or 1)
      / exact.chance(sn, distance, young, selection)
  end

  it("stand at the user's own moduli", function()
    local mu = vela.parameter("mu", vela.prior.uniform(25, 37), { keys = { "B", "A" } })
    local term = calibrators { data = data, population = population, selection = CUT, modulus = mu:by "host" }
    local found = populations.pointwise(term, { mu = { moduli.B, moduli.A } })
    for i, sn in data:rows() do support.near(math.log(density(sn, moduli[sn.host], CUT)), found[i], 1e-3, sn.name) end
  end)

  it("take either those or hosts", function()
    support.fails(function() calibrators { data = data, population = population } end, "either hosts")
    support.fails(function() calibrators { data = data, population = population, hosts = hosts, modulus = 32 } end,
      "either hosts")
    support.fails(function() calibrators { data = data, population = population, modulus = vela.column "mB" } end,
      'the modulus of calibrators cannot depend on column "mB"')
  end)

  it("are blinded at the user's own moduli as at their hosts'", function()
    local script = [[package.path = require "vela.base.settings".root .. "/tests/?.lua;" .. package.path
      local populations, uniform = require "support.populations", vela.prior.uniform
      local p = vela.population("p", require("vela.base.list").merged(populations.young, { M_B = uniform(-21, -18) }))
      local rows = populations.sample(40)
      local mode = vela.model { populations.flow(rows:head(39), nil, { population = p,
          H0 = vela.parameter("H0", uniform(50, 100)) }),
        vela.likelihood.calibrators { data = rows:take { 40 }, population = p, modulus = rows.mB[40] + 19.3 },
      }:optimize()
      print(mode.H0 * 10 ^ (require "vela.cosmology.blinding".offset() / 5), mode.H0, mode)]]
    local open = support.run { "-e", script }
    local blind = support.run({ "-e", script }, { env = { VELA_BLIND = "a secret phrase" } })
    assert.matches("BLINDED", blind.out, blind.err)
    local undone, shown = blind.out:match "^(%S+)%s+(%S+)"
    support.near(tonumber(open.out:match "^%S+"), tonumber(undone), 1e-3)
    assert.is_true(math.abs(undone - shown) > 0.1)
  end)

  it("have their hosts integrated out, alone or as siblings, with or without a limit", function()
    for _, selection in ipairs { CUT, { magnitude = { cut = 13.5, sigma = 0.3 } } } do
      local model = vela.model { calibrators { data = data, population = population, selection = selection,
        hosts = hosts } }
      local found = latents.integrated(model, latents.conditionals(model), { hosts:column "mu":take { 1 },
        hosts:column "mu":take { 2 } })
      local function at(value) return model:evaluate(value, {}) end
      for k, host in hosts:rows() do
        local sums = { 0, 0, 0 }
        for score = -5, 5, 0.5 do
          local weight = math.exp(-score ^ 2 / 2) / math.sqrt(8 * math.pi)
          for _, sn in data:where(function(own) return own.host == host.host end):rows() do
            weight = weight * density(sn, host.mu + host.sigma * score, selection)
          end
          sums = list.map(sums, function(sum, power) return sum + weight * score ^ (power - 1) end)
        end
        support.near(math.log(sums[1]), at(found.by_member)[k], 3e-3, host.host)
        support.near(sums[2] / sums[1], at(found.mean_score)[k], 3e-3, host.host)
        support.near(sums[3] / sums[1] - (sums[2] / sums[1]) ^ 2, at(found.score_variance)[k], 5e-3, host.host)
      end
    end
  end)
end)
