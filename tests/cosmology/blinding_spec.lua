local list = require "vela.base.list"
local support = require "support"

local PASSPHRASE = "correct horse battery"
local PRELUDE = [[
  local column, likelihood, parameter, uniform = vela.column, vela.likelihood, vela.parameter, vela.prior.uniform
  local Omega_m, w0 = parameter("Omega_m", uniform(0.05, 0.7)), parameter("w0", uniform(-3, 1))
  local H0, M_B = parameter("H0", uniform(50, 100)), parameter("M_B", uniform(-21, -18))
  local lcdm, diagram = vela.cosmology.flat_lcdm { Omega_m = Omega_m }, vela.data.hubble_diagram "union3"
  local early = vela.cosmology.flat_lcdm { H0 = H0, Omega_m = Omega_m, omega_b = parameter("omega_b",
    uniform(0.018, 0.026)) }
  local cmb, ladder = likelihood.cmb { cosmology = early }, function() return vela.data.pantheon_plus():ladder() end
  local function distances(data, cosmology)
    return likelihood.distances { data = data, cosmology = cosmology or lcdm }
  end
  local function show(name, terms)
    local mode = vela.model(terms):optimize()
    print(name, mode.values[name:match "^[^:]*"], table.concat(mode.marks, ","))
  end
]]

local function run(code, passphrase, folder)
  return support.run({ "--quiet", "--simulated", "-e", PRELUDE .. code }, { env = { VELA_BLIND = passphrase },
    cwd = folder })
end

describe("blinding a free cosmology", function()
  local function results(passphrase)
    local result, found = run([[
      show("Omega_m:first", { distances(diagram) })
      show("Omega_m:second", { distances(vela.data.hubble_diagram "des_dovekie") })
      show("Omega_m:own", { likelihood.multivariate_normal { data = diagram, value = column "mu",
        mean = M_B + 19 + lcdm:modulus(column "z", column "z", 70) } })
      local scaled, z = vela.cosmology.flat_lcdm { Omega_m = Omega_m, H0 = 70 }, column "z"
      show("Omega_m:D_M", { likelihood.multivariate_normal { data = diagram, value = column "mu",
        mean = M_B + 44 + 5 * vela.log10((1 + z) * scaled:D_M(z)) } })
      local rates = diagram:without_covariance():with { H = vela.cosmology.flat_lcdm { H0 = 70 }:H(diagram:column "z") }
      show("Omega_m:H", { likelihood.normal { data = rates, value = column "H", mean = scaled:H(z), sigma = 1 } })
      show("D:public", { cmb, derived = { D = early:D_M(1) * early:H(2) } })
      show("Omega_m:public", { likelihood.normal { value = Omega_m, mean = 0.3, sigma = 0.01 } })
      local w0wa = vela.cosmology.w0wacdm { Omega_m = Omega_m, w0 = w0, wa = parameter("wa", uniform(-5, 5)) }
      local usual = diagram:with { mu = vela.cosmology.flat_lcdm { H0 = 70 }:modulus(diagram:column "z") }
      show("w0", { distances(usual, w0wa) })
      show("wa", { distances(usual, w0wa) })
      show("Omega_m:ladder", { likelihood.ladder { data = ladder(), M_B = M_B, H0 = H0, cosmology = lcdm } })
      show("Omega_m:flow", { likelihood.hubble_flow { data = require "lib.two_population".flow, H0 = 70, plain = true,
        cosmology = lcdm, population = vela.population("all", require "vela.sn.data.stand_in.truth".young):with("all",
          { M_B = M_B }) } })
      show("H0:public", { cmb, likelihood.bao { data = vela.data.bao "desi_dr2", cosmology = early } })
      show("H0:inverse", { cmb, distances(diagram, early) })
    ]], passphrase), {}
    assert(result.status == 0, result.err)
    for name, value, marks in result.out:gmatch "(%S+)\t(%S+)\t(%S*)" do
      found[name] = { value = tonumber(value), is_marked = marks:find "BLINDED" ~= nil }
    end
    return found
  end
  local blind, open
  setup(function() blind, open = results(PASSPHRASE), results(false) end)
  local function shift(name) return blind[name].value - open[name].value end

  it("moves and marks every supernova likelihood, and nothing else", function()
    assert.equal(13, #list.keys(blind))
    for name, own in pairs(blind) do
      assert.equal(not name:find "public", own.is_marked, name)
      assert.equal(not name:find "public", math.abs(shift(name)) > 1e-3, name)
      assert.is_false(open[name].is_marked)
    end
    support.near(-1, open.w0.value, 1e-4)
    assert.is_true(math.abs(shift "w0") <= 0.2 and math.abs(shift "wa") <= 0.6)
  end)

  it("keeps the difference between two fits", function()
    support.near(shift "Omega_m:first", shift "Omega_m:second", 0.1 * math.abs(shift "Omega_m:first"))
    support.near(shift "Omega_m:first", shift "Omega_m:own", 1e-6)
    support.near(shift "Omega_m:first", shift "Omega_m:D_M", 1e-6)
  end)

  for what, code in pairs {
    ["calibrators beside the CMB"] =
      "vela.model { cmb, likelihood.ladder { data = ladder(), M_B = M_B, cosmology = early } }",
    ["a fixed M_B beside the CMB"] = "vela.model { cmb, likelihood.distances { cosmology = early, M_B = -19.3, "
      .. "data = ladder():where(function(row) return row.IS_CALIBRATOR == 0 end) } }",
    ["a comparison with a fixed cosmology"] =
      "vela.significance(vela.model { likelihood.distances { data = diagram, M_B = M_B + 19, H0 = 70 } }, "
      .. "vela.model { likelihood.distances { data = diagram, M_B = M_B + 19, H0 = 70, cosmology = lcdm } })",
    ["the tension of an inverse ladder"] = "local fit = vela.model { cmb, distances(diagram, early) }:sample() "
      .. "vela.tension(fit, { 73, 1 })",
    ["a likelihood of distances at redshifts of no table"] = "vela.model { cmb, likelihood.normal { sigma = 50, "
      .. "value = 3400, mean = early:D_M(1) } }",
    ["a derived modulus"] = "vela.model { distances(diagram), derived = { far = lcdm:modulus(1, 1, 70) } }",
    ["an expansion that is written by hand"] = "vela.model { cmb, likelihood.normal { value = { 1.8, 1.7 }, "
      .. "sigma = 0.1, mean = vela.sqrt(1 + 7 * Omega_m) } }",
    ["a fit that was saved unblinded"] = 'if os.getenv "VELA_BLIND" then vela.load "fit" '
      .. 'else vela.model { distances(diagram) }:sample():save "fit" end',
  } do
    it("refuses " .. what, function()
      local result = run(code, false)
      assert.equal(0, result.status, result.err)
      result = run(code, PASSPHRASE, result.folder)
      assert.equal(1, result.status)
      assert.matches("blind", result.err:lower())
    end)
  end
end)

describe("blinding what is made of a cosmology", function()
  -- False alarms: under 1e-5, as the diagram's tolerance is five Monte Carlo errors.
  it("shifts a custom one, a profile and a fit's Hubble diagram just as it does the fit", function()
    local function results(passphrase)
      local result = run([[
        local custom = vela.cosmology.custom { E = function(z) return vela.sqrt(Omega_m * ((1 + z) ^ 3 - 1) + 1) end }
        local model = vela.model { distances(diagram) }
        local best = model:optimize().Omega_m
        show("Omega_m:built_in", { distances(diagram) })
        show("Omega_m:custom", { distances(diagram, custom) })
        local profile = model:profile("Omega_m", { best })
        print("profile", profile:row(1).delta_chi2, table.concat(profile.marks, ","))

        local young = require "vela.sn.data.stand_in.truth".young
        local flow = vela.data.pantheon_plus():supernovae():where(function(sn) return sn.z > 0.02 and sn.z < 1 end)
        local real = vela.model { likelihood.hubble_flow { H0 = 70, plain = true, cosmology = lcdm,
          data = flow:where(function(sn) return math.floor(sn.z * 1e5) % 9 == 0 end),
          population = vela.population("all", young):with("all", { M_B = M_B }) } }
        local fit = real:sample()
        fit:hubble_diagram():save("diagram", { format = "cobaya" })
        print("direct", real:optimize().Omega_m, fit.Omega_m.sd)
        show("Omega_m:refit", { distances(fit:hubble_diagram()) })
      ]], passphrase)
      assert(result.status == 0, result.err)
      local function of(name) return support.number_after(name .. "\t", result.out) end
      support.near(of "built_in", of "custom", 1e-5)
      assert.matches("profile\t[^\t]*\t[^\n]*SIMULATED", result.out)
      support.near(0, tonumber(result.out:match "profile\t(%S+)"), 1e-6)
      support.near(of "direct", of "refit", 0.15 * of "direct\t%S+")
      local _, marked = (result.out .. support.read(result.folder .. "/diagram/diagram.dataset")):gsub("BLINDED", "")
      assert.equal(passphrase and 5 or 0, marked)
      return of "custom", of "refit"
    end
    local custom, refit = results(false)
    local blind_custom, blind_refit = results(PASSPHRASE)
    assert.truthy(math.abs(blind_custom - custom) > 0.02 and math.abs(blind_refit - refit) > 0.02)
  end)
end)
