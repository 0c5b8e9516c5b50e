local catalogue = require "support.catalogue"
local list = require "vela.base.list"
local populations = require "support.populations"
local stand_in = require "vela.sn.data.stand_in"
local support = require "support"
local vela = require "vela"

local CUTS = { c = { -0.3, 0.3 }, x1 = { -3, 3 } }
local PER_SPEED = 5 / math.log(10) / 299792.458
local young = vela.population("young", populations.young)

local function model_of(data, options)
  return vela.model(vela.likelihood.hubble_flow(list.merged({ data = data, H0 = 70, population = young }, options)))
end
local function ln_L(data, options) return model_of(data, options):log_likelihood {} end
local function nearby(sne)
  return sne:where(function(sn) return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15 end)
end

-- The plain likelihood, with every fact written out by hand.
local function by_hand(data, selection, variance)
  return ln_L(data:with { var_mB = function(sn) return sn.var_mB + variance(sn) end },
    { plain = true, selection = selection })
end
local function lensing(sn) return (0.055 * sn.z) ^ 2 end
local function lensing_and_redshift(sn)
  local function modulus(z) return 5 * math.log(z + z * z / 2, 10) end
  return lensing(sn) + ((modulus(sn.z + 1e-7) - modulus(sn.z - 1e-7)) / 2e-7 * sn.zCMBERR) ^ 2
end

-- False alarms: by the scatter over ten seeds, under 1e-4.
describe("a likelihood of a catalogue's table", function()
  local release = stand_in.release()
  local sne = catalogue.supernovae(release.rows:with { zCMBERR = 0.001, zHDERR = 0.002 })
  local flow, calibrators = nearby(sne), sne:where(function(sn) return sn.calibrator end)

  it("uses its cuts, its errors of redshift and lensing, after any verb", function()
    local handled = flow:sort("c"):with { other = 1 }:drop("RA"):join(flow:select("name"):with { more = 2 }, "name")
    support.near(by_hand(flow, CUTS, lensing_and_redshift), ln_L(handled), 1e-6)
    assert.is_true(math.abs(ln_L(flow) - ln_L(flow, { plain = true })) > 1)
    support.fails(function() ln_L(flow:drop "zCMBERR") end, 'lost its column "zCMBERR"')
  end)

  it("uses them still after the table has been through a file", function()
    local path = support.folder() .. "/flow.csv"
    flow:save(path)
    support.near(ln_L(flow), ln_L(vela.data.read(path)), 1e-6)
  end)

  it("takes a stated selection field by field", function()
    local wide = { -1, 1 }
    support.near(by_hand(flow, { c = wide, x1 = CUTS.x1 }, lensing_and_redshift),
      ln_L(flow, { selection = { c = wide } }), 1e-6)
    support.near(by_hand(flow, { x1 = CUTS.x1 }, lensing_and_redshift), ln_L(flow, { selection = { c = false } }), 1e-6)
    support.near(by_hand(flow, nil, lensing), ln_L(flow, { plain = true, lensing = 0.055 }), 1e-6)
    support.fails(function() ln_L(flow:with { c = 0.4 }) end, "outside the catalogue's cut", "selection = { c =")
  end)

  it("gives the release's calibrators their own cut, and other calibrators the catalogue's", function()
    local function of(data, hosts, options)
      return vela.model(vela.likelihood.calibrators(list.merged({ data = data, hosts = hosts, population = young },
        options))):log_likelihood {}
    end
    local narrow = { plain = true, selection = { c = { -0.15, 0.15 }, x1 = CUTS.x1 } }
    assert.equal(of(calibrators, release.hosts, narrow), of(calibrators, release.hosts))
    local hosts = vela.data.hosts(vela.table { host = { "A", "B" }, supernovae = { "2011fe", "sim001" },
      mu = { 29.1, 32.5 }, sigma = { 0.1, 0.1 } }, { shared_error = 0 })
    local own = catalogue.supernovae(release.rows, { hosts = hosts }):where(function(sn) return sn.calibrator end)
    for _, data in ipairs { own, sne:where(function(sn) return sn.name == "2011fe" or sn.name == "sim001" end) } do
      assert.equal(of(data, hosts, { plain = true, selection = CUTS }), of(data, hosts))
    end
  end)

  it("hands on to its mocks what they were drawn with, and no more", function()
    local mock = model_of(flow):simulate({}, { size = 3000, seed = support.seed(1) })[1]
    assert.is_true(mock:column("c"):max() < 0.3)
    support.near(by_hand(mock, CUTS, lensing_and_redshift), ln_L(mock), 1e-5)
    mock = model_of(flow, { plain = true }):simulate({}, { size = 3000, seed = support.seed(1) })[1]
    assert.is_true(mock:column("c"):max() > 0.3)
    support.near(by_hand(mock, nil, lensing), ln_L(mock), 1e-5)
  end)

  it("needs a magnitude limit beyond z = 0.2, or with a free cosmology", function()
    local far = sne:where(function(sn) return sn.z > 0.1 end)
    local free = vela.cosmology.flat_lcdm { Omega_m = vela.parameter("Omega_m", vela.prior.uniform(0, 1)) }
    support.fails(function() model_of(far) end, "reaches z = 0.", "magnitude limits")
    support.fails(function() model_of(flow):with_data { far } end, "reaches z = 0.")
    support.fails(function() model_of(flow, { cosmology = free }) end, "has a free cosmology")
    assert.equal(1, model_of(far, { cosmology = free, plain = true }).dimension)
    local limit = { magnitude = { cut = 25, sigma = 0.3 } }
    assert.equal(1, model_of(far, { cosmology = free, selection = limit }).dimension)
  end)
end)

describe("the real catalogues", function()
  local function read(folder, path) return catalogue.supernovae(vela.data.read(folder .. "/" .. path)) end

  support.with_data("are known, in a copy of the file too, and others are not", function(folder)
    local pantheon = "pantheon_plus/Pantheon+SH0ES.dat"
    for _, path in ipairs { pantheon, "other/DES-SN5YR_HD+MetaData.csv", "des_dovekie/DES-Dovekie_Metadata.csv" } do
      local flow = nearby(read(folder, path))
      local found = ln_L(flow, { outliers = false, selection = { magnitude = false } }) -- limits have their own spec
      support.near(by_hand(flow, CUTS, lensing_and_redshift), found, 1e-5, path)
    end
    local trimmed = vela.data.read(folder .. "/" .. pantheon):drop "USED_IN_SH0ES_HF"
    assert.same(CUTS, catalogue.supernovae(trimmed).meta.nature.cuts)
    local foundation = nearby(read(folder, "other/Foundation_DR1.FITRES.TEXT"))
    support.near(by_hand(foundation, nil, lensing_and_redshift), ln_L(foundation), 1e-5)
  end)

  support.with_data("count nothing twice that JLA's errors hold", function(folder)
    local flow = nearby(read(folder, "other/jla_lcparams.txt"))
    local function less_held(sn) return -({ 0.08, 0.108, 0.134 })[sn.set] ^ 2 - (PER_SPEED * 150 / sn.z) ^ 2 end
    support.near(by_hand(flow, CUTS, less_held), ln_L(flow), 1e-6)
    support.fails(function() ln_L(flow:with { var_mB = flow:column "var_mB" - 0.005 }) end, "too small to hold")
    local free = young:with("free", { sigma_M_B = vela.prior.uniform(0, 0.3) })
    local model = model_of(flow, { population = free })
    local mocks = model:simulate({ ["free.sigma_M_B"] = 0.08 }, { size = 4000, seed = support.seed(1) })
    support.near(0.08, model:with_data(mocks):optimize().values["free.sigma_M_B"], 0.008)
  end)

  support.with_data("give model A the dust of a sample cut in colour #slow", function()
    local paper = require "lib.two_population"
    local summary = vela.model {
      vela.likelihood.hubble_flow { data = paper.flow, H0 = paper.H0, mixture = paper.two.mixture,
        selection = { magnitude = false } },
      vela.likelihood.calibrators { data = paper.calibrators, hosts = vela.data.cepheid_hosts(),
        population = paper.A() },
    }:sample({ ess = 2000 }):summary()
    support.near(71.5, summary.H0.mean, 0.25)
    support.near(0.113, summary["old.tau"].mean, 0.004)
    support.near(0.018, summary["old.tau"].sd, 0.003)
  end)
end)
