local files = require "vela.core.files"
local list = require "vela.base.list"
local support = require "support"

local PASSPHRASE = "correct horse battery"

local function read_all(folder, prefix, texts)
  for _, name in ipairs(files.list(folder)) do
    local path = folder .. "/" .. name
    if files.kind(path) == "folder" then
      read_all(path, prefix .. name .. "/", texts)
    else
      texts[prefix .. name] = support.read(path)
    end
  end
  return texts
end

-- Gives what the analysis knew, and the text of each thing that it made.
local function analyse(passphrase)
  local secrets = support.file ""
  local result = support.run({ "--simulated", support.root .. "/tests/support/blinded_analysis.lua", secrets },
    { env = { VELA_BLIND = passphrase } })
  assert(result.status == 0, result.err)
  return dofile(secrets), read_all(result.folder, "", { ["the terminal"] = result.out .. result.err })
end

-- A number as its first digits, and as its bytes.
local function forms(value) return { ("%.14f"):format(math.abs(value)):sub(1, 11), string.pack("<d", value) } end

local function holding(texts, secrets)
  return list.filter(list.keys(texts), function(name)
    return list.filter(secrets, function(secret) return texts[name]:find(secret, 1, true) end)[1]
  end)
end

local function moduli_forms(known) return list.join(table.unpack(list.map(known.moduli, forms))) end

describe("blinding", function()
  local blind, blind_texts, open, open_texts

  setup(function()
    blind, blind_texts = analyse(PASSPHRASE)
    open, open_texts = analyse(false)
  end)

  it("scales H0 by the offset in every likelihood, and leaves the scatter alone", function()
    assert.equal(0, open.offset)
    assert.is_true(math.abs(blind.offset) > 0.02)
    for i, H0 in ipairs(open.H0) do support.near(H0 * 10 ^ (-blind.offset / 5), blind.H0[i], 2e-3) end
    support.near(open.sigma_M_B, blind.sigma_M_B, 1e-5)
  end)

  it("lets out neither the passphrase, the offset nor the host moduli", function()
    local offset = ("%.7f"):format(math.abs(blind.offset)):sub(1, 8)
    assert.same({}, holding(blind_texts, list.join({ PASSPHRASE, offset }, forms(blind.offset), moduli_forms(blind))))
    -- The same search finds the moduli of the fit that was not blinded.
    assert.truthy(list.positions(holding(open_texts, moduli_forms(open)))["draws.csv"])
  end)

  it("marks every print, plot and file", function()
    local marked = list.positions(holding(blind_texts, { "BLINDED" }))
    assert.same({ "fit/.vela-lock", "the terminal" }, -- an empty file, and notes on the data alone
      list.filter(list.keys(blind_texts), function(name) return not marked[name] end))
    assert.same({}, holding(open_texts, { "BLINDED" }))
  end)

  it("spreads the offsets of passphrases over ±0.25 mag", function()
    local code = [[local offset = require("vela.cosmology.blinding").offset
      for i = 1, 1000 do os.getenv = function() return "phrase " .. i end print((offset())) end]]
    local bins = { 0, 0, 0, 0, 0 }
    for offset in support.run { "-e", code }.out:gmatch "%S+" do
      local bin = math.floor((tonumber(offset) + 0.25) * 10) + 1
      bins[bin] = bins[bin] + 1
    end
    for _, count in ipairs(bins) do support.near(200, count, 45) end
  end)
end)

describe("while blinded", function()
  local PRELUDE = [[
    local column, likelihood, parameter, prior = vela.column, vela.likelihood, vela.parameter, vela.prior
    local H0, M_B = parameter("H0", prior.uniform(50, 100)), parameter("M_B", prior.uniform(-21, -18))
    local ladder = vela.data.pantheon_plus():ladder()
    local flow = ladder:where(function(row) return row.IS_CALIBRATOR == 0 end)
    local known = parameter("M_B", prior.normal(-19.25, 0.03))
    local function modulus(H) return vela.cosmology.flat_lcdm {}:modulus(column "zHD", column "zHEL", H) end
    local function own(mean)
      return likelihood.multivariate_normal { data = ladder, value = column "m_b_corr", mean = mean }
    end
  ]]
  local function run(arguments, passphrase)
    return support.run(list.join({ "--quiet", "--simulated" }, arguments), { env = { VELA_BLIND = passphrase } })
  end

  for what, code in pairs {
    ["a prior on M_B"] = "vela.model { likelihood.ladder { data = flow, M_B = known, H0 = H0 } }",
    ["a fixed M_B, whatever H0 is called"] =
      'vela.model { likelihood.ladder { data = flow, M_B = -19.25, H0 = parameter("rate", prior.uniform(50, 100)) } }',
    ["a prior on M_B beside calibrators"] = "vela.model { likelihood.ladder { data = ladder, M_B = known, H0 = H0 } }",
    ["an outside H0 beside calibrators"] = "vela.model { likelihood.ladder { data = ladder, M_B = M_B, H0 = H0 }, "
      .. "likelihood.normal { value = H0, mean = 67.4, sigma = 0.5 } }",
    ["one's own flow"] = "vela.model { own(known + modulus(H0)) }",
    ["one's own use of CEPH_DIST"] = 'vela.model { own(M_B + column "CEPH_DIST") }',
    ["one's own use of MU_SH0ES"] = 'vela.model { own(M_B + ladder:column "MU_SH0ES") }',
    ["a likelihood in Lua"] =
      "vela.model { likelihood.custom { parameters = { H0 }, log_likelihood = function() end } }",
    ["a tension with Planck"] = "vela.tension(vela.ladder.fit(ladder))",
    ["a Hubble diagram with an M_B"] = "vela.plot.hubble { data = ladder, M_B = -19.25 }",
  } do
    it(what .. " is refused", function()
      assert.equal(0, run({ "-e", PRELUDE .. code }, false).status)
      local result = run({ "-e", PRELUDE .. code }, PASSPHRASE)
      assert.equal(1, result.status)
      assert.matches("blind", result.err:lower())
    end)
  end

  it("no supernova has a distance, and a Hubble diagram no M_B #slow", function()
    local code = [[local paper = require "lib.two_population"
      print(paper.model({ cal = paper.A() }):sample({ ess = 100 }):supernovae():column("mu"):count())
      vela.plot.hubble(paper.flow):save "hubble.svg"
      print(io.open("hubble.svg"):read("a"):find "−19%.%d%d%d" ~= nil)]]
    local path = ("package.path = %q .. package.path "):format(support.root .. "/examples/?.lua;")
    assert.equal("578\ntrue\n", run({ "-e", path .. code }, false).out)
    assert.equal("0\nfalse\n", run({ "-e", path .. code }, PASSPHRASE).out)
  end)

  it("the examples print no published value #slow", function()
    for name, published in pairs { model_a = "71.45", ["ladder/H0"] = "70.5 ± 1.0,",
      ["ladder/table2"] = "-19.338 ± 0.03" } do
      local script = { ("%s/examples/%s.lua"):format(support.root, name) }
      local result = run(script, PASSPHRASE)
      assert.equal(0, result.status, result.err)
      assert.is_nil(result.out:find(published, 1, true))
      assert.truthy(run(script, false).out:find(published, 1, true))
    end
  end)
end)
