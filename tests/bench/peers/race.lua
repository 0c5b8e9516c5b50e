-- Model A in vela, NumPyro and Stan, one after another: the least bulk ESS of any parameter for each second.
-- The argument is a Python that has NumPyro, and --out the folder of the compiled Stan model. A second argument,
-- "gradient", times only that; a number is how many seeds the peers get.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local diagnostics = require "vela.core.diagnostics"
local list = require "vela.base.list"
local paper = require "lib.two_population"
local process = require "vela.host.process"
local timing = require "support.timing"
local vela = require "vela"

local OWN_SEEDS, PEER_SEEDS, PEER_CHAINS = 9, tonumber(arg[2]) or 3, 2
local model = paper.model { cal = paper.A() }

local function write_data()
  local function rows(sne, distance)
    local result = {}
    for i, sn in sne:rows() do
      local modulus, variance = distance(sn)
      result[i] = { sn.mB - modulus, sn.x1, sn.c, sn.var_mB + variance, sn.var_x1, sn.var_c, sn.cov_mB_x1, sn.cov_mB_c,
        sn.cov_x1_c }
    end
    return result
  end
  local cosmology, hosts = vela.cosmology.flat_lcdm {}, vela.data.cepheid_hosts()
  local names, factor = hosts:column "host", require("vela.core.linalg").cholesky(hosts:covariance())
  require("vela.base.output").write("data.json", require("vela.core.json").encode {
    flow_size = #paper.flow, cal_size = #paper.calibrators, host_count = #hosts,
    flow = rows(paper.flow, function(sn)
      return cosmology:modulus_at(sn.z, 70) + 5 * math.log((1 + sn.z_hel) / (1 + sn.z), 10),
        (5 / math.log(10) * 250 / 299792.458 / sn.z) ^ 2
    end),
    cal = rows(paper.calibrators, function() return 0, 0 end),
    host = list.map(paper.calibrators:column "host", function(name) return list.positions(names)[name] end),
    host_mu = hosts:column "mu":list(),
    host_factor = list.map(names, function(_, i)
      return list.map(names, function(_, j) return j <= i and factor:get(i, j) or 0.0 end)
    end),
  })
end

local function ask(cores, ...)
  local run = assert(process.run { "taskset", "-c", cores, arg[1], "-B", settings.root .. "/tests/bench/peers/peers.py",
    settings.out, ... })
  return tonumber(run.out) or error(run.err)
end

-- The peers' draws get the same diagnostics as vela's own.
local function race(name, seed)
  if name == "vela" then return timing.fit(model, seed) end
  local seconds, draws = ask("0,1", name, tostring(seed)), vela.data.read(settings.out .. "/draws.csv")
  local columns = list.map(draws:names(), function(column) return draws:column(column) end)
  return seconds, timing.least_ess(diagnostics.describe(columns, PEER_CHAINS, 1, 1)), draws:column "H0_1"
end

write_data()
local ours, theirs = timing.gradient(model, timing.typical(model, paper)), ask("0", "gradient")
print(("gradient on one core: vela %.1f µs, NumPyro %.0f µs, %.0f times as long"):format(1e6 * ours, 1e6 * theirs,
  theirs / ours))
if arg[2] == "gradient" then return end

local medians = {}
for _, name in ipairs { "vela", "numpyro", "stan" } do
  medians[name] = timing.median(list.generate(name == "vela" and OWN_SEEDS or PEER_SEEDS, function(seed)
    local seconds, ess, H0 = race(name, seed)
    print(("%-8s seed %d: %7.2f s, least ESS %5.0f, %7.1f a second%s"):format(name, seed, seconds, ess, ess / seconds,
      H0 and (", H0 %.2f ± %.2f"):format(H0:mean(), H0:sd()) or ""))
    io.stdout:flush()
    return ess / seconds
  end))
end
print(("medians: vela %.0f, NumPyro %.1f, Stan %.1f a second; %.0f times the faster peer"):format(medians.vela,
  medians.numpyro, medians.stan, medians.vela / math.max(medians.numpyro, medians.stan)))
