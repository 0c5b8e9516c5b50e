local exact = require "support.exact"
local list = require "vela.base.list"
local support = require "support"
local vela = require "vela"

local function numbers_in(text)
  local numbers = {}
  for word in text:gmatch "%S+" do numbers[#numbers + 1] = tonumber(word) end
  return numbers
end

describe("a Hubble diagram saved for Cobaya", function()
  local diagram = vela.table { z = { 0.05, 0.5 }, z_hel = { 0.04, 0.5 }, mu = { 36.8, 42.2 } }
    :with_covariance { { 0.01, 0.004 }, { 0.004, 0.02 } }

  -- Its likelihood sn.union3 reads zcmb and mb alone, and takes that redshift for the heliocentric one too.
  it("has vela's χ² by the rules of sn.union3", function()
    local folder = support.folder()
    local settings = support.read(diagram:save(folder, { format = "cobaya" }))
    local lines = support.read(folder .. "/" .. settings:match "\ndata_file = (%S+)"):gmatch "[^\n]+"
    assert.matches("^#name zcmb zhel dz mb ", lines())
    local residuals = list.generate(2, function()
      local row = numbers_in(lines())
      return row[4] - exact.modulus(row[1], row[1], 70)
    end)
    assert.is_nil(lines())
    assert.same({ 2, 0.01, 0.004, 0.004, 0.02 },
      numbers_in(support.read(folder .. "/" .. settings:match "\nmag_covmat_file = (%S+)")))
    support.near((residuals[1] - residuals[2]) ^ 2 / (0.01 + 0.02 - 2 * 0.004),
      vela.model { vela.likelihood.distances { data = diagram } }:chi2 {}, 1e-5)
  end)

  support.with_data("is, for Union3's bins, what Cobaya distributes", function(data)
    local folder = support.folder()
    vela.data.hubble_diagram "union3":save(folder, { format = "cobaya" })
    local theirs, ours = vela.data.read(data .. "/union3/lcparam_full.txt"), vela.data.read(folder .. "/lcparam.txt")
    for _, name in ipairs(list.slice(ours:names(), 2)) do
      support.near(0, (theirs:column(name) - ours:column(name)):map(math.abs):max(), 1e-6, name)
    end
    local entries = numbers_in(support.read(folder .. "/covariance.txt"))
    for i, entry in ipairs(numbers_in(support.read(data .. "/union3/mag_covmat.txt"))) do
      support.near(entry, entries[i], 1e-10)
    end
  end)

  it("shows its marks, and is refused if it is no diagram", function()
    local folder = support.folder()
    assert.matches("^#[^\n]*PRELIMINARY",
      support.read(diagram:with_meta({}, { "PRELIMINARY" }):save(folder, { format = "cobaya" })))
    assert.matches("\nPRELIMINARY_row1 ", support.read(folder .. "/lcparam.txt"))
    support.fails(function() diagram:drop "mu":save(folder, { format = "cobaya" }) end, "distances")
  end)
end)
