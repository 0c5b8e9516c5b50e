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

  it("takes no supernova of vela's own tables for a slip of the keys", function()
    local rows = { { CID = "2008hv", zHD = 0.0125, zHEL = 0.0125 }, { CID = "2007F", zHD = 0.02, zHEL = 0.02 } }
    for _, own in ipairs { vela.data.cepheid_hosts(), vela.data.hosts(vela.data.host_distances()) } do
      assert.matches("not in the catalogue: .*2008fv", catalogue.notes(catalogue.reduce(rows, { hosts = own })))
    end
    local slip = hosts("host supernovae mu sigma\nA 2008gv 33.5 0.1\n", { shared_error = 0 })
    support.fails(function() catalogue.reduce(rows, { hosts = slip }) end, 'did you mean "2008hv"')
  end)

  it("refuses what would give a wrong distance or error", function()
    local shared = { shared_error = 0.02 }
    for message, case in pairs {
      ["shared_error, the error in mag"] = { TRGB },
      ["say in one way"] = { TRGB, { shared_error = 0, covariance = { { 1, 0 }, { 0, 1 } } } },
      ["cannot be negative"] = { TRGB, { shared_error = -0.1 } },
      ["group of hosts must be the name"] = { TRGB, { shared_error = 0, group = true, group_error = 0.1 } },
      ["or a list of names, not 1"] = { TRGB, { shared_error = 0, group = { 1 }, group_error = 0.1 } },
      ["must be the total"] = { TRGB, { covariance = { { 4e-4, 1e-4 }, { 1e-4, 4e-4 } } } },
      ["not positive definite"] = { TRGB, { covariance = { { 0.0016, 0.1 }, { 0.1, 0.0144 } } } },
      ["host A has two rows"] = { TRGB:gsub("B sn3 32.25 0.12", "A sn3 31.5 0.04"), shared },
      ["sn9 is in both A and B"] = { TRGB:gsub("sn3", "sn9"), shared },
      ["host B: mu must be in magnitudes"] = { TRGB:gsub("32.25", "-9"), shared },
      ["host A: sigma must be"] = { TRGB:gsub("0.04", "0"), shared },
      ["there is no mu"] = { TRGB:gsub("mu", "distance"), shared },
    } do
      support.fails(function() hosts(case[1], case[2]) end, message)
    end
  end)
end)

describe("several distances of a host", function()
  local rows = vela.table { host = { "A", "A", "B" }, supernovae = { "a", "SN1,a", "b" }, mu = { 31, 31.3, 32 },
    sigma = { 0.1, 0.2, 0.1 }, team = { "x", "y", "x" } }

  local function by_method(method)
    return vela.data.host_distances():where(function(row) return row.method:find(method) ~= nil end)
  end

  it("combine by their weights, with the errors that groups share", function()
    local combined = vela.data.hosts(rows, { shared_error = 0.03, group = "team", group_error = 0.1 })
    assert.same({ "a,SN1", "b" }, combined:column("supernovae"):list())
    support.near(31 + 0.3 * 0.02 / 0.07, combined:column "mu"[1], 1e-9)
    support.near(math.sqrt(0.02 * 0.05 / 0.07 + 0.03 ^ 2), combined:column "sigma"[1], 1e-9)
    support.near(32 + 0.3 * 0.01 / 0.07, combined:column "mu"[2], 1e-9)
    support.near(0.09 / 0.07, combined.meta.agreement.chi2, 1e-9)
  end)

  it("know a host and a group in any letter case", function()
    local options = { shared_error = 0.03, group = "team", group_error = 0.1 }
    local respelt = vela.data.hosts(rows:with { host = { "A", "a", "B" }, team = { "x", "y", "X" } }, options)
    local plain = vela.data.hosts(rows, options)
    assert.same(plain:column "mu":list(), respelt:column "mu":list())
    assert.equal(plain:covariance():get(1, 2), respelt:covariance():get(1, 2))
    assert.is_true(respelt:covariance():get(1, 2) > 0.03 ^ 2 + 1e-3)
  end)

  it("are refused if they disagree, or if their groups are not said in full", function()
    support.fails(function() vela.data.hosts(rows:with { mu = { 31, 33, 32 } }, { shared_error = 0 }) end,
      "disagree", "row 2, of A")
    support.fails(function() vela.data.hosts(rows, { shared_error = 0, group = "team" }) end, "needs both")
    support.fails(function() vela.data.hosts(rows:with { sigma_zero_point = 0.1 }, { shared_error = 0 }) end,
      "needs both")
  end)

  it("give what NumPy does for the published ones, by each method", function()
    for method, expected in pairs { [""] = "100 47 29.1345 0.0387 45.34", cepheid = "45 37 29.1452 0.0458 8.11",
      trgb = "41 30 29.1133 0.0495 6.96", jwst = "40 20 29.1487 0.0428 11.38" } do
      local chosen = by_method(method)
      local combined = vela.data.hosts(chosen)
      local M101 = combined:where(function(host) return host.host == "M101" end):row(1)
      assert.equal(expected, ("%d %d %.4f %.4f %.2f"):format(#chosen, #combined, M101.mu, M101.sigma,
        combined.meta.agreement.chi2))
    end
  end)

  support.with_data("find their calibrators in Pantheon+", function()
    local release = vela.data.pantheon_plus()
    for method, count in pairs { [""] = 47, cepheid = 42, trgb = 27, jwst = 23 } do
      local combined = vela.data.hosts(by_method(method))
      assert.equal(count, #release:supernovae { hosts = combined }
        :where(function(sn) return sn.calibrator and math.abs(sn.c) < 0.15 and sn.x1 > -2 end))
    end
  end)
end)
