local catalogue = require "support.catalogue"
local support = require "support"
local vela = require "vela"

local ABSENT = catalogue.ABSENT

local function read(text, options) return catalogue.supernovae(vela.data.read(support.file(text)), options) end

-- One supernova with x0 = 0.001, so that mB = 18.135 and its error is 1085.736 times that of x0.
local FILES = {
  ["SNANA"] = "VARNAMES: CID zHD x0 x0ERR mB mBERR x1 x1ERR c cERR COV_x1_c COV_x1_x0 COV_c_x0\n"
    .. "SN: 007 0.05 1e-3 4e-5 18.135 0.04342945 0.5 0.2 0.1 0.03 0.001 -2e-6 -8e-7\n",
  ["old SNANA"] = "NVAR: 11\nVARNAMES: CID Z x0 x0err x1 x1err c cerr covx1c covx0x1 covx0c\n"
    .. "SN: 007 0.05 1e-3 4e-5 0.5 0.2 0.1 0.03 0.001 -2e-6 -8e-7\n",
  ["JLA"] = "#name zcmb mb dmb x1 dx1 color dcolor cov_m_s cov_m_c cov_s_c\n"
    .. "007 0.05 18.135 0.04342945 0.5 0.2 0.1 0.03 0.002171472 0.000868589 0.001\n",
  ["ZTF DR2"] = ",ztfname,redshift,x0,x0_err,x1,x1_err,c,c_err,cov_x0_x1,cov_x0_c,cov_x1_c,ra,dec\n"
    .. "0,007,0.05,1e-3,4e-5,0.5,0.2,0.1,0.03,-2e-6,-8e-7,0.001,77.942,0\n", -- at right angles to the Sun's motion
}

local function check_supernova(sne)
  local sn = sne:row(1)
  assert.same({ "007", false }, { sn.name, sn.calibrator })
  for name, value in pairs { z = 0.05, z_hel = 0.05, mB = 18.135, x1 = 0.5, c = 0.1, var_mB = 0.04342945 ^ 2,
    var_x1 = 0.04, var_c = 0.0009, cov_mB_x1 = 0.002171472, cov_mB_c = 0.000868589, cov_x1_c = 0.001 } do
    support.near(value, sn[name], 1e-9, name)
  end
end

describe("dialects", function()
  for dialect, text in pairs(FILES) do
    it("reads " .. dialect .. " in any letter case", function()
      check_supernova(read(text))
      check_supernova(read(text:upper()))
      check_supernova(read((text:lower():gsub("%a+:", string.upper))))
    end)
  end

  it("takes a mapping, which outranks the names it knows", function()
    local text = "obj zz z amp damp mB s ds col dcol a b d\n007 0.05 1 1e-3 4e-5 3 0.5 0.2 0.1 0.03 -2e-6 -8e-7 0.001\n"
    check_supernova(read(text, { name = "obj", z = "ZZ", x0 = "amp", x0_err = "damp", x1 = "s", x1_err = "ds",
      c = "col", c_err = "dcol", cov_x0_x1 = "a", cov_x0_c = "b", cov_x1_c = "d" }))
    support.fails(function() read(text, { name = "ob" }) end, 'unknown column "ob"', '"obj"')
    support.fails(function() read(text, { redshift = "z" }) end, 'unknown option of supernovae "redshift"')
    support.fails(function() read(text, { x1_err = 0 }) end, "x1_err must be the name of a column")
  end)

  it("reads its own output back unchanged", function()
    local sne = catalogue.reduce { { CID = "7876", RA = 19 }, { CID = "2005ir", RA = 19, x1 = 1 }, {} }
    local path = support.folder() .. "/supernovae.csv"
    sne:save(path)
    local again = catalogue.supernovae(vela.data.read(path))
    for i = 1, #sne do assert.same(sne:row(i), again:row(i)) end
  end)

  it("says which redshift it took, and the zero point", function()
    local ztf = read(FILES["ZTF DR2"])
    assert.matches("z from redshift.*zero point of Pantheon.*heliocentric", catalogue.notes(ztf))
    assert.same({ 10.635, "JLA's", 10.635 }, { ztf.meta.zero_point, read(FILES.JLA).meta.zero_point,
      read(FILES.SNANA).meta.zero_point })
    local shifted = read(FILES["ZTF DR2"], { zero_point = 10.5 })
    support.near(18, shifted:row(1).mB, 1e-12)
    assert.equal(10.5, shifted.meta.zero_point)
    assert.equal(10.5, read((FILES.SNANA:gsub("18.135", "18"))).meta.zero_point)
    support.fails(function() read(FILES.SNANA, { zero_point = 10.5 }) end, "differ by 10.635")
  end)

  it("moves a heliocentric redshift to the CMB frame, or refuses it", function()
    local ahead = FILES["ZTF DR2"]:gsub("77.942,0", "167.942,-6.944")
    support.near(0.051295, read(ahead):row(1).z, 2e-6)
    assert.same({ 0.05, 0.05 }, { read(ahead):row(1).z_hel, read(ahead, { z = "redshift" }):row(1).z })
    support.fails(function() read((FILES.SNANA:gsub("zHD", "zHEL"))) end, "zHEL is heliocentric", "no position")
  end)

  support.with_data("finds the zCMB of Pantheon+ from its zHEL", function()
    local rows = vela.data.pantheon_plus()
    local gap = catalogue.supernovae(rows:drop("zHD", "zCMB")):column "z"
      - catalogue.supernovae(rows, { z = "zCMB" }):column "z"
    assert.is_true(math.max(gap:max(), -gap:min()) < 2e-5) -- both are rounded to five decimals
  end)

  it("keeps two files of unknown zero point from sharing an M_B until both are stated", function()
    local text = "name z mB mB_err x1 x1_err c c_err cov_mB_x1 cov_mB_c cov_x1_c\n%s 0.05 18 0.04 0 0.2 0 0.03 0 0 0\n"
    local population = vela.population("all", {})
    local function model(options)
      return vela.model(require("vela.base.list").map({ "a", "b" }, function(name)
        return vela.likelihood.hubble_flow { data = read(text:format(name), options), H0 = 70, population = population }
      end))
    end
    support.fails(model, "zero point")
    assert.equal(2, #model { zero_point = 10.635 }.terms)
  end)

  it("says it on standard error", function()
    local result = support.run { "-e", ("vela.data.read(%q):supernovae()"):format(support.file(FILES.JLA)) }
    assert.same({ 0, "" }, { result.status, result.out })
    assert.matches("z from zcmb.*dmb already holds intrinsic scatter", result.err)
  end)

  it("assumes that a covariance is zero only when told", function()
    support.fails(function() catalogue.reduce { { cov_mB_c = ABSENT } } end, "no column for cov_mB_c", "cov_mB_c = 0")
    local sne = catalogue.reduce({ { cov_mB_c = ABSENT } }, { cov_mB_c = 0 })
    assert.equal(0, sne:row(1).cov_mB_c)
    assert.matches("cov_mB_c is taken to be zero", catalogue.notes(sne))
    local rounded = catalogue.reduce { { COV_x1_c = 0 }, {} }
    assert.matches("COV_x1_c is exactly zero in 1 of 2 rows", catalogue.notes(rounded))
  end)

  it("reads missing-value codes by column", function()
    local sn = catalogue.reduce { { HOST_LOGMASS = -9, CEPH_DIST = -9, HOST_RA = 99, VPEC = -9, DEC = -9 } }:row(1)
    assert.same({ HOST_RA = 99, VPEC = -9, DEC = -9 }, { log_mass = sn.log_mass, HOST_LOGMASS = sn.HOST_LOGMASS,
      CEPH_DIST = sn.CEPH_DIST, HOST_RA = sn.HOST_RA, VPEC = sn.VPEC, DEC = sn.DEC })
  end)

  it("refuses a bad row by name", function()
    for message, change in pairs {
      ["mB is missing (empty or NaN)"] = { mB = 0 / 0 },
      ["x1 is missing (written as -9"] = { x1 = -9 },
      ["c is missing (written as inf"] = { c = math.huge },
      ["mB is -19.3, and must be positive"] = { mB = -19.3 },
      ["cERR is 0, and must be positive"] = { cERR = 0 },
      ["x1ERR is -0.1, and must be positive"] = { x1ERR = -0.1 },
      ["mBERR is 1e+200"] = { mBERR = 1e200 },
      ["zHD is missing"] = { zHD = ABSENT },
      ["COV_x1_c is missing"] = { COV_x1_c = -999 },
      ["IS_CALIBRATOR is 2, and must be 1 or 0"] = { IS_CALIBRATOR = 2 },
    } do
      support.fails(function() catalogue.reduce { {}, change } end, "supernova sn2 (row 2)", message)
    end
    support.fails(function() read((FILES.JLA:gsub("0.5 ", "high "))) end, "supernova 007", 'x1 is "high"')
    support.fails(function() read((FILES["ZTF DR2"]:gsub("1e%-3", "-1e-3"))) end, "x0 is -0.001, and must be positive")
    support.fails(function() catalogue.reduce { {}, { CID = ABSENT } } end, "row 2: CID is missing")
  end)

  it("refuses a table that is empty, ambiguous or lacks a column", function()
    support.fails(function() catalogue.rows { {} }:take {}:supernovae() end, "empty")
    support.fails(function() catalogue.reduce { { x1ERR = ABSENT } } end, "no column for x1_err", "x1ERR, dx1")
    support.fails(function() catalogue.reduce { { mB = ABSENT, mb = 16, MB = -19 } } end, 'both "MB" and "mb"')
  end)
end)

describe("other surveys' real files", function()
  local function load(folder, name) return catalogue.supernovae(vela.data.read(folder .. "/other/" .. name)) end

  support.with_data("JLA", function(folder)
    local sne = load(folder, "jla_lcparams.txt")
    assert.same({ 740, "JLA's" }, { #sne, sne.meta.zero_point })
    assert.same(sne:column("cov_s_c"):take { 1, 2, 3 }:list(), sne:column("cov_x1_c"):take { 1, 2, 3 }:list())
    assert.same(sne:column("3rdvar"):list(), sne:column("log_mass"):list())
  end)

  support.with_data("Foundation, whose placeholder mass is 6", function(folder)
    local sne = load(folder, "Foundation_DR1.FITRES.TEXT")
    assert.same({ 180, 10.635, 6 }, { #sne, sne.meta.zero_point, sne.meta.placeholders.log_mass })
  end)

  support.with_data("DES, whose covariances are rounded to zero", function(folder)
    local sne = load(folder, "DES-SN5YR_HD+MetaData.csv")
    assert.equal(1829, #sne)
    assert.matches("COV_x1_x0 is exactly zero in 1825 of 1829 rows", catalogue.notes(sne))
    assert.is_nil(sne.meta.placeholders)
  end)

  support.with_data("a simulation whose surveys reuse 21 numbers", function(folder)
    local sne = load(folder, "SIM_0001.FITRES.gz")
    assert.same({ 3235, 42 }, { #sne, #sne:audit().namesakes })
  end)
end)
