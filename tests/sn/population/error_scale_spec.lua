local assert_gradient = require "support.gradient"
local exact = require "support.exact"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local parameter, uniform, old = vela.parameter, vela.prior.uniform, populations.old
local SELECTION = { c = { -0.15, 0.15 }, x1 = { -2.05, 1.9 }, magnitude = { cut = 19.5, sigma = 0.5 } }

describe("error_scale", function()
  local data = populations.sample(6)
  local scale = vela.by("survey", { deep = 0.3, wide = 2.5 })
  local function restated(rows)
    local area, changes = rows:column "survey":map(function(name) return name == "deep" and 0.09 or 6.25 end), {}
    for name in ("var_mB var_x1 var_c cov_mB_x1 cov_mB_c cov_x1_c"):gmatch "%S+" do
      changes[name] = rows:column(name) * area
    end
    return rows:with(changes)
  end

  it("multiplies the stated errors in the density and the selection, but not the velocities", function()
    local found = populations.pointwise(populations.flow(data, old, { error_scale = scale, selection = SELECTION }))
    for i, sn in restated(data):rows() do
      local distance = exact.flow_distance(sn, 70)
      support.near(math.log(exact.density(sn, distance, old) * exact.Phi((19.5 - sn.mB) / 0.5)
        / exact.chance(sn, distance, old, SELECTION)), found[i], 1e-3, sn.name)
    end
  end)

  it("is the same as a table of those errors, in ln L, in mocks and in the table of supernovae", function()
    local slots = list.merged(old, { M_B = parameter("M_B", uniform(-20, -19)), R_B_min = 2.8, gamma = 2 })
    local options = { outliers = { fraction = 0.1 }, selection = { c = SELECTION.c } }
    local scaled = vela.model { populations.flow(data, slots, list.merged(options, { error_scale = scale })) }
    local plain, values = vela.model { populations.flow(restated(data), slots, options) }, { M_B = -19.3 }
    support.near(plain:log_likelihood(values), scaled:log_likelihood(values), 1e-5)
    local function assert_alike(a, b, names, tolerance)
      for name in names:gmatch "%S+" do support.near(0, ((a[name] - b[name]) ^ 2):max() ^ 0.5, tolerance, name) end
    end
    assert_alike(plain:simulate(values, { seed = 1 })[1], scaled:simulate(values, { seed = 1 })[1], "mB x1 c", 1e-9)
    assert_alike(plain:sample():supernovae(), scaled:sample():supernovae(), "E E_sd c_int c_int_sd mu mu_sd", 0.02)
  end)

  it("has a gradient that agrees with differences", function()
    local scales = parameter("scale", uniform(0.3, 3), { keys = { "deep", "wide" } })
    local model = vela.model { populations.flow(data, {}, { error_scale = scales:by "survey", selection = SELECTION }) }
    assert_gradient(model, list.map(model.space:start(), function(u, i) return u + 0.3 * math.sin(i) end), 5e-3, 2e-5)
  end)

  it("must be positive, and apart from the measurements", function()
    for _, bad in ipairs { 0, -1, parameter("s", uniform(-1, 1)), 1 + vela.column "c", "wide" } do
      support.fails(function() populations.flow(data, old, { error_scale = bad }) end, "error_scale")
    end
  end)
end)
