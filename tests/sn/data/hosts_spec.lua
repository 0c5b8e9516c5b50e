local catalogue = require "support.catalogue"
local support = require "support"
local vela = require "vela"

local TRGB = "host supernovae mu sigma\nA 7876,sn9 31.5 0.04\nB sn3 32.25 0.12\n"

local function hosts(text, options) return vela.data.hosts(support.file(text), options) end

describe("hosts", function()
  it("holds the 37 Cepheid distances, correlated as in the release", function()
    local cepheids = vela.data.cepheid_hosts()
    assert.same({ host = "N1448", supernovae = "2001el,2021pit", mu = 31.287, sigma = 0.037 }, cepheids:row(9))
    local covariance, sum = cepheids:covariance(), 0
    for i = 1, 37 do
      support.near(cepheids:row(i).sigma ^ 2, covariance:get(i, i), 1e-15)
      for j = 1, i - 1 do sum = sum + covariance:get(i, j) end
    end
    support.near(3.8e-4, sum / (37 * 18), 1e-5)
  end)

  it("adds a shared error to each host's own", function()
    local own = hosts(TRGB:gsub("mu sigma", "MU Sigma"), { shared_error = 0.03 })
    support.near(0.05, own:row(1).sigma, 1e-15)
    support.near(0.0009, own:covariance():get(1, 2), 1e-15)
    support.near(0.0153, own:covariance():get(2, 2), 1e-15)
  end)

  it("takes the total covariance as rows, a file, or the table's own", function()
    local path = support.file "2\n0.0016\n1e-3\n1e-3\n0.0144\n"
    for _, covariance in ipairs { { { 0.0016, 0.001 }, { 0.001, 0.0144 } }, path } do
      assert.equal(0.001, vela.data.hosts(hosts(TRGB, { covariance = covariance })):covariance():get(2, 1))
    end
    local bare = hosts("host supernovae mu\nA a 31.5\n", { covariance = { { 0.0016 } } })
    support.near(0.04, bare:row(1).sigma, 1e-15)
  end)

  it("decides who is a calibrator, by any of its names", function()
    local sne = catalogue.reduce({ { CID = "7876", RA = 19 }, { CID = "2005ir", RA = 19 }, {}, { IS_CALIBRATOR = 1 } },
      { hosts = hosts(TRGB, { shared_error = 0 }) })
    assert.same({ { true, true, false }, { "A", "B" } }, { sne:column("calibrator"):list(), sne:column("host"):list() })
    assert.matches("not in the catalogue: sn9", catalogue.notes(sne))
  end)

  it("refuses what would give a wrong distance or error", function()
    local shared = { shared_error = 0.02 }
    for message, case in pairs {
      ["shared_error, the error in mag"] = { TRGB },
      ["say in one way"] = { TRGB, { shared_error = 0, covariance = { { 1, 0 }, { 0, 1 } } } },
      ["cannot be negative"] = { TRGB, { shared_error = -0.1 } },
      ["must be the total"] = { TRGB, { covariance = { { 4e-4, 1e-4 }, { 1e-4, 4e-4 } } } },
      ["not positive definite"] = { TRGB, { covariance = { { 0.0016, 0.1 }, { 0.1, 0.0144 } } } },
      ["host A has two rows"] = { TRGB:gsub("\nB", "\nA"), shared },
      ["sn9 is in both A and B"] = { TRGB:gsub("sn3", "sn9"), shared },
      ["host B: mu must be in magnitudes"] = { TRGB:gsub("32.25", "-9"), shared },
      ["host A: sigma must be"] = { TRGB:gsub("0.04", "0"), shared },
      ["there is no mu"] = { TRGB:gsub("mu", "distance"), shared },
    } do
      support.fails(function() hosts(case[1], case[2]) end, message)
    end
  end)
end)
