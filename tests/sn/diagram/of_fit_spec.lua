local list = require "vela.base.list"
local plots = require "support.plots"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local parameter, uniform = vela.parameter, vela.prior.uniform

local cosmology = vela.cosmology.flat_lcdm { Omega_m = parameter("Omega_m", uniform(0, 1)) }

-- A mock out to z = 0.9 with Ω_m = 0.3, and the model of it in which the slots of `free` are fitted.
local function model_of(size, slots, free, options)
  local sample = populations.sample(size)
  local z = 0.02 + 6.5 * (sample:column "z" - 0.015)
  local data = sample:with { z = z, z_hel = z, calibrator = false }
    :with_systematics { drift = { mB = 0.04 * vela.column "z" } }
  local model = vela.model { populations.flow(data, list.merged(slots, free),
    list.merged({ cosmology = cosmology, systematics = true }, options)) }
  local truth = { Omega_m = 0.3 }
  for slot in pairs(free) do truth["p." .. slot] = slots[slot] end
  return model:with_data(model:simulate(truth, { seed = support.seed(5) }))
end

local function refitted(diagram, ess)
  return vela.model { vela.likelihood.distances { data = diagram, cosmology = cosmology } }:sample { ess = ess }
end

describe("fit:hubble_diagram", function()
  -- With no dust, slopes or velocities, the magnitudes are Gaussian.
  local STILL = list.merged(populations.old, { tau = 0, R_B = 0, sigma_R_B = 0, alpha = 0, beta = 0 })
  local fit
  setup(function() fit = model_of(90, STILL, { M_B = uniform(-21, -18) }, { sigma_v = 0 }):sample() end)

  -- False alarms: under 1e-5, as each tolerance is five Monte Carlo errors or more.
  it("is the least-squares broken line of Gaussian magnitudes, also from a loaded fit", function()
    local NODES, data = { 0.02, 0.3, 0.9 }, fit:data()
    local diagram = vela.load(fit:save(support.folder() .. "/fit")):hubble_diagram { z = NODES, ess = 2000 }
    local fiducial = vela.cosmology.flat_lcdm { Omega_m = fit.Omega_m.mean, H0 = 70 }
    local z = vela.column "z"
    local rise = { 0, parameter("second", uniform(-2, 2)), parameter("third", uniform(-2, 2)) }
    local line = vela.interpolate(1 / (1 + z), { 1 / 1.9, 1 / 1.3, 1 / 1.02 }, { rise[3], rise[2], 0 })
    local squares = vela.model { populations.flow(data, list.merged(STILL, { M_B = parameter("M", uniform(-21, -18))
      + line }), { cosmology = fiducial, systematics = true, sigma_v = 0 }) }:optimize()
    local C, offsets = diagram:covariance(), diagram:column "mu" - fiducial:modulus(NODES)
    for k = 2, 3 do
      local error = squares.errors[rise[k].name]
      support.near(squares.values[rise[k].name], offsets[k] - offsets[1], 0.1 * error)
      support.near(error, math.sqrt(C:get(k, k) + C:get(1, 1) - 2 * C:get(1, k)), 0.04 * error)
    end
    assert.same({ "SIMULATED" }, diagram.marks)
    local H0 = parameter("H0", uniform(50, 100))
    support.fails(function() vela.likelihood.distances { data = diagram, M_B = 0, H0 = H0 } end, "arbitrary zero point")
  end)

  it("is what plot.hubble shows of populations", function()
    local figure = vela.plot.hubble(fit)
    assert.truthy(plots.words(figure)["distance modulus"])
    assert.equal(2 * 3, #plots.points(plots.svg(figure)))
    assert.equal(2 * 90, #plots.points(plots.svg(vela.plot.hubble { fit, alpha = 0, beta = 0 })))
  end)

  it("refuses nodes that miss the supernovae, and fits that could not give true distances", function()
    local function refuses(z, ...) support.fails(function() fit:hubble_diagram { z = z } end, ...) end
    refuses({ 0.1, 0.9 }, "span the supernovae")
    refuses({ 0.02, 0.5 }, "span the supernovae")
    refuses({ 0, 0.9 }, "above 0")
    refuses({ 0.02, 0.9, 2 }, "no supernova lies near the node at z = 2")
    refuses({ 0.02, 0.5, 0.4, 0.9 }, "that rise")
    local unlimited = populations.flow(populations.sample(30), list.merged(STILL, { M_B = uniform(-21, -18) }),
      { plain = false })
    support.fails(function() vela.model { unlimited }:sample { ess = 100 }:hubble_diagram() end, "magnitude limits")
    local published = vela.table { z = { 0.1, 0.3, 0.6 }, mu = { 38.3, 41, 42.7 }, sigma = { 0.1, 0.1, 0.1 } }
    support.fails(function() refitted(published, 100):hubble_diagram() end, "a hubble_flow")
  end)

  -- False alarms: under 1e-4, as both tolerances are four Monte Carlo errors.
  it("gives the direct fit's Ω_m again, through selection, dust and systematics #slow", function()
    local free = { M_B = uniform(-21, -18), tau = uniform(0, 0.3), R_B = uniform(0, 8), sigma_M_B = uniform(0, 0.3) }
    local direct = model_of(300, populations.old, free, { selection = { magnitude = { cut = 24.3, sigma = 0.3 } } })
      :sample { ess = 20000 }
    local again = refitted(direct:hubble_diagram { ess = 8000 }, 40000)
    support.near(direct.Omega_m.mean, again.Omega_m.mean, 0.1 * direct.Omega_m.sd)
    support.near(direct.Omega_m.sd, again.Omega_m.sd, 0.05 * direct.Omega_m.sd)
  end)
end)
