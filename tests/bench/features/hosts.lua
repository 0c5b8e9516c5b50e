local checks = require "bench.features.checks"
local list = require "vela.base.list"
local populations = require "support.populations"
local vela = require "vela"

local parameter, uniform, likelihood = vela.parameter, vela.prior.uniform, vela.likelihood

local function run(time, scale)
  local truth, mixture, f = { f = 0.5, scale = { 1, 1 } }, {}, parameter("f", uniform(0, 1))
  for i, name in ipairs { "old", "young" } do
    local slots = { log_mass = 11.5 - i, sigma_log_mass = 0.6, colour = 1.6 - 0.4 * i, sigma_colour = 0.2, rho = 0.4 }
    for slot, value in pairs(populations[name]) do truth[name .. "." .. slot] = value end
    for slot, value in pairs(slots) do
      truth[name .. "_hosts." .. slot], slots[slot] = value, uniform(math.max(0, value - 0.5), value + 0.5)
    end
    mixture[i] = { i == 1 and f or 1 - f, vela.population(name, { X1 = uniform(3 * i - 6, 3 * i - 3),
      alpha = uniform(0, 0.5), beta = uniform(0, 6), host = vela.host_population(name .. "_hosts", slots) }) }
  end
  local rows = populations.sample(800 * scale):with { log_mass_err = 0.1, colour_err = 0.05,
    colour = function(sn) return sn.z > 0.02 and 1 or nil end }
  local flow = { data = rows, H0 = 70, mixture = mixture, selection = { c = { -0.2, 0.8 }, x1 = { -3, 3 } } }
  local scales = parameter("scale", uniform(0.3, 3), { keys = { "deep", "wide" } })
  local scaled = vela.model { likelihood.hubble_flow(list.merged(flow, { error_scale = scales:by "survey" })) }
  flow.data = time("simulate", scaled.simulate, scaled, truth)[1]
  local fit = checks(time, vela.model { likelihood.hubble_flow(flow) }, "loo supernovae predictive")
  time("plot.hosts", function() return vela.plot.hosts(fit):save "hosts.png" end)
  time("sample, with an error_scale for each survey", scaled.sample, scaled:with_data { flow.data })

  local nearest = flow.data:head(40 * scale):with { name = function(sn) return "near_" .. sn.name end }
  local mu = parameter("mu", vela.prior.normal(33, 0.1), { keys = nearest:column "name" })
  local near = vela.model { likelihood.calibrators { data = nearest, modulus = mu:by "name", mixture = mixture } }
  truth.scale = nil
  local both = vela.model { likelihood.hubble_flow(list.merged(flow, { H0 = parameter("H0", uniform(50, 100)) })),
    near:with_data(near:simulate(truth)).terms[1] }
  time("sample, with 40 calibrators at one's own moduli", both.sample, both)
end

return { USUAL = "two populations of 800 supernovae, with two traits of their hosts", run = run }
