-- Every way of writing one light curve must give the same fit.
local list = require "vela.base.list"
local mocks = require "support.photometry"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local KCOR = support.root .. "/tests/sn/photometry/files/kcor.fits"
local ONE = mocks.truths(1):with { z = 0.05, mB = 17, x1 = 0.5, c = 0.1, PKMJD = 60000.5 }
local POINTS = mocks.exact(ONE):where(function(p) return p.BAND ~= "i" end)

local function lines(line_of)
  return table.concat(list.generate(#POINTS, function(i) return line_of(POINTS:row(i)) .. "\n" end))
end

local function snana(name, varlist)
  return ("SURVEY: MOCK\nSNID: %s # its name\nRA: 10.5 deg\nDECL: -3 deg\nMWEBV: 0.05 +- 0.01\n"):format(name)
    .. "REDSHIFT_HELIO: 0.05 +- 0.001\nREDSHIFT_FINAL: 0.051 +- 0.002\nNOBS: 20\nNVAR: 5\n"
    .. (varlist or "VARLIST: MJD FLT") .. " FIELD FLUXCAL FLUXCALERR\n"
    .. lines(function(p) return ("OBS: %.3f %s NULL %.4f %.4f"):format(p.MJD, p.BAND, p.FLUXCAL, p.FLUXCALERR) end)
end

local function fit(source, options)
  return vela.data.photometry(source, list.merged({ filters = mocks.filters }, options)):fit { model = mocks.model }
end

local function assert_true_values(fits, degrees)
  for _, row in fits:rows() do
    for _, name in ipairs { "PKMJD", "mB", "x1", "c" } do support.near(ONE[name][1], row[name], 2e-3, name) end
    assert.equal(degrees or 16, row.NDOF)
  end
end

describe("photometry", function()
  tables.quietly()

  it("is read from SNANA's text, however its columns are named", function()
    for _, varlist in ipairs { "VARLIST: MJD FLT", "VARLIST MJD BAND", "VARLIST: MJD FILTER" } do
      local fits = fit(support.file(snana("007", varlist) .. "END:\n"))
      assert_true_values(fits)
      local row = fits:row(1)
      assert.same({ "007", "MOCK", 0.05, 0.001, 0.051, 0.002, 10.5, -3 },
        { row.CID, row.SURVEY, row.zHEL, row.zHELERR, row.zCMB, row.zCMBERR, row.RA, row.DEC })
    end
    assert_true_values(fit(support.file((snana("a"):gsub("\n", "\r\n")))))
    support.fails(function() fit(support.file((snana("a"):gsub("OBS: 60030[^\n]*\n", "")))) end, "truncated")
  end)

  it("is read from the files that a folder lists, less the points that it ignores", function()
    local folder = support.folder()
    for name, text in pairs { ["a.dat"] = snana "007", ["b.dat.gz"] = tables.gzip(snana "8"), ["c.dat"] = "unlisted",
      ["x.LIST"] = "a.dat\nb.dat\n",
      ["x.IGNORE"] = "IGNORE: 7 60007.001 g\nIGNORE: 8 60003 r\nIGNORE: 8 60007.1 r\n" } do
      support.write(folder .. "/" .. name, text)
    end
    assert.same({ "007", "8" }, fit(folder).CID:list())
    assert_true_values(fit(folder), 15)
    support.fails(function() fit(support.folder()) end, ".LIST")
  end)

  it("is read from a pair of FITS files", function()
    local folder, rows = support.folder(), list.join(list.numbers(20), { 1 }, list.numbers(20))
    local phot = POINTS:drop("name", "z"):take(rows)
    local dates = phot.MJD:list()
    dates[21] = -777
    phot:with { MJD = dates }:save(folder .. "/x_PHOT.FITS")
    local head = vela.table { SNID = { "a", "b" }, PTROBS_MIN = { 1, 22 }, PTROBS_MAX = { 20, 41 },
      REDSHIFT_HELIO = { 0.05, 0.05 }, MWEBV = { 0.05, 0.05 } }
    local fits = fit(head:save(folder .. "/x_HEAD.FITS"))
    assert.same({ "a", "b" }, fits.CID:list())
    assert_true_values(fits)
    head:with { PTROBS_MAX = { 19, 41 } }:save(folder .. "/x_HEAD.FITS")
    support.fails(function() fit(folder .. "/x_HEAD.FITS") end, "does not belong")
  end)

  support.with_data("of Foundation gives the same fits from its FITS files as from its text", function(data)
    local root = data .. "/pantheon_plus_photometry/"
    local options = { filters = root .. "2_CALIBRATION/SNANA_kcor/kcor_Foundation_v6_1.fits", mwebv = 0 }
    local text = vela.data.photometry(root .. "1_DATA/photometry/Foundation_DJ17",
      list.merged(options, { floor = 0.015 })):fit() -- which the errors in the FITS files hold already
    local fits = vela.data.photometry(data .. "/other/DES-SN5YR_Foundation_HEAD.FITS.gz", options):fit()
    local rows = list.positions(text.CID)
    fits = fits:where(function(row) return rows[row.CID] ~= nil end)
    local same = text:take(list.map(fits.CID, function(name) return rows[name] end))
    assert.is_true(#fits > 100)
    support.near(0, (fits.mB - same.mB):map(math.abs):quantile(0.5), 1e-4)
  end)

  it("is read from tables of fluxes at any zero point, or of magnitudes", function()
    local known = { z = 0.05, mwebv = 0.05 }
    assert_true_values(fit(support.file("@z 0.05\n@mwebv 0.05\ntime band flux fluxerr zp zpsys\n" .. lines(function(p)
      return ("%.3f %s %.5f %.5f 25 ab"):format(p.MJD, p.BAND, p.FLUXCAL / 10, p.FLUXCALERR / 10)
    end))))
    assert_true_values(fit(support.file("JD,Filter,Mag,e_mag\n2460001.0,g,99,9.9\n" .. lines(function(p)
      return ("%.2f,%s,%.5f,0.03"):format(p.MJD + 2400000.5, p.BAND, 27.5 - 2.5 * math.log(p.FLUXCAL, 10))
    end)), known))
    local bare = vela.table { mjd = POINTS.MJD, band = POINTS.BAND, flux = POINTS.FLUXCAL * 10,
      flux_err = POINTS.FLUXCALERR * 10 }
    assert_true_values(fit(bare, list.merged(known, { zero_point = 30 })))
    support.fails(function() fit(bare, known) end, "give zero_point")
  end)

  it("takes what a catalogue says over what its files do", function()
    local catalogue = vela.table { name = { "b" }, z = { 0.05 }, mwebv = { 0.05 } }
    local fits = fit({ POINTS:with { name = "a" }, POINTS:with { name = "b", z = 0.3 } }, { catalogue = catalogue })
    assert.same({ "b" }, fits.CID:list())
    assert_true_values(fits)
  end)

  -- The file's g is in AB. Its r has a flat spectrum for a standard, of magnitude 0.25 less an offset of 0.125.
  it("has the same filters from a kcor file as from plain curves", function()
    local standard = support.file "# a flat spectrum\n3000 2e-9\n9000 2e-9\n"
    local plain = fit(POINTS, { mwebv = 0.05, filters = { g = mocks.filters.g:save(support.folder() .. "/g.csv"),
      r = { curve = mocks.filters.r, standard = standard, magnitude = 0.125 } } })
    local from_kcor = fit(POINTS, { mwebv = 0.05, filters = KCOR })
    for _, name in ipairs(mocks.MEASURED) do support.near(plain[name][1], from_kcor[name][1], 1e-3, name) end
    -- In AB that standard has the magnitude 0.377, so the supernova is 0.252 fainter in r than the numbers say.
    local scale = POINTS.BAND:map(function(band) return band == "r" and 10 ^ (-0.4 * 0.252) or 1 end)
    local fainter = fit(POINTS:with { FLUXCAL = POINTS.FLUXCAL * scale }, { mwebv = 0.05 })
    support.near(fainter.c[1], plain.c[1], 0.005)
  end)

  it("is refused when something is missing or in doubt", function()
    local nanometres = mocks.filters.g:with { wavelength = mocks.filters.g.wavelength / 10 }
    for message, case in pairs {
      ["no redshifts"] = { POINTS:drop "z" }, ["two redshifts"] = { POINTS:with { z = POINTS.MJD / 1e6 } },
      ["no column for band"] = { POINTS:drop "BAND" }, ["must hold numbers"] = { POINTS:with { MJD = "2020-01-01" } },
      ['skip = { "r" }'] = { POINTS, { filters = { g = mocks.filters.g } } },
      ["in Å"] = { POINTS, { filters = { g = nanometres } } }, ["its own zero point"] = { POINTS, { zero_point = 25 } },
      ['in the system "vega"'] = { POINTS:with { zpsys = "vega" } }, ["lo < hi"] = { POINTS, { window = { 45, -15 } } },
      ["no kcor FITS"] = { POINTS, { filters = support.file "4000 1\n5000 1\n" } } } do
      support.fails(function() mocks.read(case[1], case[2]) end, message)
    end
    local bytes, curves = support.read(KCOR), vela.data.read(KCOR, { part = "FilterTrans" })
    local wave = curves:column(curves:names()[1])[1]
    local at = assert(bytes:find(string.pack(">f", wave), bytes:find("FilterTrans", 1, true), true))
    local falling = support.file(bytes:sub(1, at - 1) .. string.pack(">f", 1e6) .. bytes:sub(at + 4))
    support.fails(function() mocks.read(POINTS, { filters = falling }) end, "wavelengths that rise")
    local unknown = support.file((bytes:gsub(string.pack(">f", 0.25), string.pack(">f", math.huge), 1)))
    support.fails(function() mocks.read(POINTS, { filters = unknown }) end, "filter 3 lacks")
    support.fails(function() fit(POINTS) end, "mwebv")
    support.fails(function() vela.data.photometry(POINTS, { mwebv = 0 }) end, "needs its filters")
  end)
end)
