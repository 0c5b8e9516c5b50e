-- Cepheids and supernovae as one model, beside the usual fit in two steps. The 3000 stars are made up, at the published
-- distances of the hosts, so this shows the method and measures nothing new.
local vela = require "vela"
local paper = require "lib.two_population"
local parameter, column, likelihood, uniform = vela.parameter, vela.column, vela.likelihood, vela.prior.uniform

local hosts, ANCHOR, MASER_MODULUS = vela.data.cepheid_hosts(), "N4258", 29.397
local names, truth = hosts:column("host"):list(), { M_W = -5.9, slope = -3.3, modulus = hosts:column("mu"):list() }
table.insert(names, ANCHOR)
table.insert(truth.modulus, MASER_MODULUS)
local stars = { host = {}, log_period = {}, m = {} }
for i = 1, 3000 do stars.host[i], stars.log_period[i], stars.m[i] = names[i % #names + 1], 1 + math.random(), 0 end

-- The period–luminosity relation, and the geometric distance that anchors it.
local modulus = parameter("modulus", uniform(25, 37), { keys = names })
local mean = modulus:by "host" + parameter("M_W", uniform(-8, -4))
  + parameter("slope", uniform(-5, -2)) * (column "log_period" - 1)
local function leavitt(rows) return likelihood.normal { data = rows, value = column "m", mean = mean, sigma = 0.4 } end
local cepheids = leavitt(vela.model { leavitt(vela.table(stars)) }:simulate(truth)[1])
local maser = likelihood.normal { value = modulus:at(ANCHOR), mean = MASER_MODULUS, sigma = 0.032 }

local flow = likelihood.hubble_flow { data = paper.flow, H0 = paper.H0, mixture = paper.two.mixture, plain = true }
local function calibrators(distances)
  return likelihood.calibrators { data = paper.calibrators, population = paper.A(), plain = true,
    selection = { c = paper.colour_cut }, modulus = distances.modulus, hosts = distances.hosts }
end
local joint = vela.model { cepheids, maser, flow, calibrators { modulus = modulus:by "host" } }:sample()

-- In two steps, the stars give the hosts' moduli and their covariance, which then serve as a prior.
local first, mu, deviations, covariance = vela.model { cepheids, maser }:sample { ess = 10000 }, {}, {}, {}
for i, host in hosts:rows() do
  local draws = first:draws("modulus." .. host.host)
  mu[i], deviations[i], covariance[i] = draws:mean(), draws - draws:mean(), {}
  for j = 1, i do covariance[i][j] = (deviations[i] * deviations[j]):mean() end
  for j = 1, i do covariance[j][i] = covariance[i][j] end
end
local measured = vela.data.hosts(hosts:without_covariance():drop "sigma":with { mu = mu }, { covariance = covariance })
local stepwise = vela.model { flow, calibrators { hosts = measured } }:sample()

print(vela.tabulate { { "one model", joint }, { "two steps", stepwise }, names = { "H0", "young.M_B", "young.R_B" } })
