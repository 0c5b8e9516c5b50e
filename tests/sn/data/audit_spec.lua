local catalogue = require "support.catalogue"

describe("audit", function()
  local rows = { { CID = "7876", RA = 19, HOST_LOGMASS = 9.9 }, { CID = "2005ir", RA = 19, HOST_LOGMASS = 10.1 },
    { CID = "2001el", IS_CALIBRATOR = 1 }, { CID = "2021pit", IS_CALIBRATOR = 1, HOST_LOGMASS = -9 }, { cov_mB_c = 1 } }
  for i = 1, 20 do rows[#rows + 1] = { HOST_LOGMASS = i <= 12 and 7 or 9 + i / 23 } end

  it("prints every kind of finding", function()
    local text = tostring(catalogue.rows(rows):audit())
    for _, expected in ipairs { "Audit of 24 supernovae", "25 rows → 24 supernovae, z from zHD", "7876 = 2005ir",
      "(.repaired, 1)\n  sn5", "(.missing_mass, 1)\n  2021pit", "low-mass bin", "exactly 7 for 12",
      "2005ir: 7876 9.900, 2005ir 10.100 (across the mass step)", "N1448: 2001el 10.200, 2021pit missing" } do
      assert.matches(expected, text, 1, true)
    end
  end)

  it("covers only the supernovae that a cut leaves", function()
    local audit = catalogue.reduce(rows):where(function(sn) return sn.calibrator end):audit()
    assert.same({ 2, 0, 0, 0, 1, 2 }, { audit.supernovae, #audit.aliases, #audit.merged, #audit.repaired,
      #audit.missing_mass, #audit.mass_conflicts })
    assert.is_nil(audit.scatter)
    assert.not_matches("Second names", tostring(audit))
  end)

  it("calls a mass a placeholder only when it stands out", function()
    assert.equal(7, catalogue.reduce(rows).meta.placeholders.log_mass)
    local coarse = {}
    for i = 1, 200 do coarse[i] = { HOST_LOGMASS = 9 + i % 20 / 10 } end
    assert.is_nil(catalogue.reduce(coarse).meta.placeholders)
  end)
end)
