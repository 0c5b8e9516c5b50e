local support = require "support"
local vela = require "vela"

local KEPT = support.root .. "/tests/store/kept/"
local cosmologies = dofile(KEPT .. "cosmologies.lua")

-- A loaded fit has a model only if that gives the saved ln posterior and derived quantities at the fit's draws.
local function loaded(path)
  local fit = vela.load(path)
  assert.is_not_nil(fit.model)
  return fit
end

describe("a cosmology's fit of edition 1", function()
  it("keeps DESI's mean for the CMB", function()
    local fit, at = loaded(KEPT .. "edition_1_cmb"), { H0 = 67.3, Omega_m = 0.315 }
    local old = fit.model:log_likelihood(at)
    support.near(25.2635564781, old, 1e-8) -- as the release printed it
    assert.is_true(math.abs(cosmologies.edition_1_cmb():log_likelihood(at) - old) > 0.1)
    assert.equal(old, fit.model:with_data { false }:log_likelihood(at))
    support.fails(function() vela.load(KEPT .. "edition_1_cmb", cosmologies.edition_1_cmb()) end, "not the model")
  end)

  it("keeps its sound horizon, in derived quantities too, when it goes on and is saved again", function()
    local fit = loaded(KEPT .. "edition_1_r_d")
    support.near(-0.1228678533, fit.model:log_likelihood { H0 = 68 }, 1e-8) -- likewise
    local again = loaded(fit:extend {}:save(support.folder() .. "/fit"))
    assert.equal(fit.model:log_likelihood { H0 = 68 }, again.model:log_likelihood { H0 = 68 })
    local last = again:draws():row(#again:draws())
    local without_dark_energy = vela.cosmology.flat_lcdm { H0 = last.H0, Omega_m = 0.3, omega_b = 0.0222 }
    support.near(1, last.r_d / without_dark_energy.r_d, 5e-5)
  end)
end)

describe("a cosmology's fit of today", function()
  it("keeps today's numbers", function()
    for _, model in ipairs { cosmologies.edition_1_cmb(), cosmologies.edition_1_r_d() } do
      local fit = model:sample { ess = 100 }
      local again = loaded(fit:save(support.folder() .. "/fit"))
      assert.equal(model:log_likelihood(fit:means()), again.model:log_likelihood(fit:means()))
    end
  end)
end)
