local files = require "vela.core.files"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local union3 = require "support.union3"
local unpickle = require "vela.sn.data.union3.pickle"
local vela = require "vela"

describe("Union3", function()
  local sne

  support.with_data("gives the ln L of NumPyro, with its systematics at zero and away from it", function()
    sne = union3.released()
    local model = union3.model(sne, { c = false })
    assert.same({ 2087, 24 + 517 + 2 * 25 }, { #sne, model.dimension })
    support.near(-1000.863, model:log_likelihood(union3.POINT), 0.05)
    support.near(-904.250,
      model:log_likelihood(list.merged(union3.POINT, { systematics = list.map(list.numbers(517), math.sin) })), 0.05)
    assert.same({ "2001gn", "Amanullah10" }, { sne:row(1).name, sne:row(1).survey })
    support.near(210.50125, sne:row(1).ra, 1e-5)
    assert.equal(2087 - 585 - 281 - 215 - 18, sne:column("log_mass"):count())
  end)

  support.with_data("has the Milky Way's dust scaled once, and masses only where something is known", function()
    local corrected = vela.data.union3()
    -- A tenth of the release's extinction is one standard deviation, and that extinction is 0.86 of the right one.
    local function log_likelihood(data, shift)
      local rows = data:take(list.spaced(#data, 40))
      return vela.model { populations.flow(rows, populations.old, { plain = false, selection = { c = false } }) }
        :log_likelihood { ["systematics.MWEBV.multnorm"] = shift }
    end
    support.near(log_likelihood(sne, 1.4 / 0.86), log_likelihood(corrected, 0), 1e-6)
    assert.is_true((corrected:column "c" - sne:column "c"):max() < 0)
    assert.is_true(corrected:column("c"):min() > -0.3)

    assert.equal(2087 - 585 - 281 - 215 - 16 - 11, corrected:column("log_mass"):count())
    local unseen = corrected:where(function(sn) return sn.log_mass_err == 2 end):column "log_mass"
    assert.same({ 18, 7, 7 }, { unseen:count(), unseen:min(), unseen:max() })
  end)

  support.with_data("takes vela's own hosts, though it lacks one of their supernovae", function()
    local found = sne:without_systematics():supernovae { hosts = vela.data.cepheid_hosts() }
    assert.equal(7, #found:where(function(sn) return sn.calibrator end))
  end)

  support.with_data("keeps its nature through cuts, files and mocks, and shares it between terms", function()
    local few, path = sne:take(list.spaced(#sne, 40)), support.folder() .. "/few.csv"
    local values = { systematics = list.map(list.numbers(517), math.cos), ["depth.SNLS"] = 23, ["softness.SDSS"] = 0.4 }
    local function term(data) return populations.flow(data, populations.old, { plain = false }) end
    local expected = vela.model { term(few) }:log_likelihood(values)
    few:save(path)
    assert.equal(expected, vela.model { term(vela.data.read(path)) }:log_likelihood(values))
    local halves = vela.model { term(few:where(function(sn) return sn.z < 0.3 end)),
      term(few:where(function(sn) return sn.z >= 0.3 end)) }
    support.near(expected, halves:log_likelihood(values), 0.005)
    local mocks = halves:simulate(values, { size = 100 })
    assert.equal(567, halves:with_data(mocks).dimension)
    assert.is_true(mocks[2]:column("c"):max() < 0.3)

    support.fails(function() term(few:with { survey = "LSST" }) end, 'survey "LSST", which has no magnitude limit')
    support.fails(function() term(few:drop "limit_colour") end, 'lost its column "limit_colour"')
    support.fails(function() populations.flow(few, populations.old, { plain = false, sigma_v = 300 }) end,
      "already hold the scatter that sigma_v would add")
  end)

  it("is refused if it is missing, or is not the released file", function()
    local folder = support.folder()
    local function complaint()
      return support.run({ "-e", "vela.data.union3()" }, { env = { VELA_DATA = folder } }).err
    end
    assert.matches("vela fetch union3", complaint())
    files.make_folders(folder .. "/union3")
    support.write(folder .. "/union3/inputs.pickle", "\x80\4N.")
    assert.matches("is damaged, or is not the Union3 release", complaint())
  end)

  it("has a reader that makes a record of what Python would call", function()
    assert.same({ class = "os.system", arguments = { "exit" } },
      unpickle "\x80\4\x8c\2os\x8c\6system\x93\x8c\4exit\x85R.")
  end)
end)
