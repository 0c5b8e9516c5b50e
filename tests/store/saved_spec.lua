local support = require "support"
local background = require "support.background"
local digest = require "vela.core.digest"
local fits = require "support.fits"
local json = require "vela.core.json"
local list = require "vela.base.list"
local vela = require "vela"

local function saved(fit)
  local path = support.folder() .. "/fit"
  assert.equal(path, fit:save(path))
  return path
end

local function edit(path, from, to)
  local text, count = support.read(path):gsub(from, to, 1)
  assert.equal(1, count)
  support.write(path, text)
end

describe("a saved fit", function()
  it("comes back exactly, odd numbers and odd text too", function()
    local fit = fits.make { chains = 2, marks = { "SIMULATED" }, converged = false, problems = { "caf\xe9 \0 stuck" },
      quantities = {
        { name = "caf\xe9", draws = { 0.1, 1 / 3, -0.0, 5e-324, 1e308, 2 ^ 53 + 2 }, lower = -math.huge },
        { name = "$number", draws = { math.huge, -math.huge, 0 / 0, 1, 2, 3 }, derived = true },
      } }
    local path = saved(fit)
    local loaded = vela.load(path)
    assert.equal(fit:draws():digest(), loaded:draws():digest())
    assert.equal(-math.huge, 1 / loaded:draws "caf\xe9"[3])
    assert.same({ fit.quantities, fit.problems, false }, { loaded.quantities, loaded.problems, loaded.converged })
    assert.equal(tostring(fit), tostring(loaded))
    assert.same(background.snapshot(path), background.snapshot(saved(loaded)))
  end)

  it("is GetDist's chains, names and ranges", function()
    local written = background.snapshot(saved(fits.make { chains = 2, quantities = {
      { name = "H0", draws = { 70.5, 71, 72, 73.25 }, lower = 50, upper = 100 },
      { name = "a b*#", draws = { 1, 2, 3, 4 }, derived = true, lower = 0 },
      { name = "a_b_#", draws = { 5, 6, 7, 8 } },
    } }))
    assert.equal("# weight minuslogpost H0 a_b_#_ a_b_#\n1 0.75 72 3 7\n1 1 73.25 4 8\n", written["chain_2.txt"])
    assert.equal("H0\tH_{\\mathrm{0}}\na_b_#_*\t\\mathrm{a\\ b*?}\na_b_#\t\\mathrm{a\\_b\\_?}\n",
      written["chain.paramnames"])
    assert.equal("H0 50 100\na_b_#_ 0 N\na_b_# N N\n", written["chain.ranges"])
    assert.equal("burn_removed=T\n", written["chain.properties.ini"])
  end)

  it("shows its marks in every file", function()
    local fit = fits.make { marks = { "BLINDED", "SIMULATED" }, quantities = { { name = "x", draws = { 1, 2 } } } }
    local path = saved(fit)
    local written = background.snapshot(path)
    written[".vela-lock"] = nil
    assert.equal(7, #list.keys(written))
    for name, text in pairs(written) do assert(text:find "BLINDED.*SIMULATED", name) end
    local loaded = vela.load(path)
    assert.matches("SIMULATED", support.read(loaded:draws():save(path .. "/draws.csv")))
  end)

  it("has the statistics, the verdict and the provenance in summary.json", function()
    local folder = support.folder()
    local data = support.write(folder .. "/y.csv", "y,keep\n1.5,1\n2.5,1\n9,0\n")
    local script = support.write(folder .. "/fit.lua", [[
      local rows = vela.data.read "y.csv":where(function(row) return row.keep == 1 end)
      local x = vela.parameter("x", vela.prior.uniform(-20, 20))
      local model = vela.model { vela.likelihood.normal { data = rows, value = vela.column "y", mean = x, sigma = 1 } }
      vela.batch(1, function() return model:sample { seed = 12 } end)[1]:save "a"
      vela.load "a":derive("twice", function(v) return 2 * v.x end):save "b"]])
    local result = support.run({ "--out", "out", "fit.lua" }, { cwd = folder })
    assert.equal(0, result.status, result.err)
    local summary = json.decode(support.read(folder .. "/out/b/summary.json"))
    support.near(4, summary.statistics.twice.mean, 0.2)
    support.near(math.sqrt(0.5), summary.statistics.x.sd, 0.07)
    assert.same({ converged = true, problems = {} }, summary.verdict)
    local provenance = summary.provenance
    local text = support.read(script)
    assert.same({ path = "fit.lua", text = text, sha256 = digest.sha256(text), arguments = {} }, provenance.script)
    assert.same({ 12, { x = "uniform(-20, 20)" } }, { provenance.seed, provenance.priors })
    assert.equal(require("vela.base.settings").version, provenance.version)
    assert.equal(digest.sha256(support.read(data)), provenance.sources[1].sha256)
    assert.matches("2", provenance.history.normal[#provenance.history.normal])
  end)

  it("holds no host modulus and no passphrase when blinded", function()
    local result = support.run({ "--simulated", "-e", [[
      local cal = vela.data.pantheon_plus():supernovae():where(function(sn) return sn.calibrator end)
      local model = vela.model { vela.likelihood.calibrators { data = cal, hosts = vela.data.cepheid_hosts(),
        population = vela.population("cal", {}) } }
      model:sample { chains = 1, warmup = 30, max_draws = 10, may_fail = true }:save "fit"]] },
      { env = { VELA_BLIND = "open sesame" } })
    assert.equal(0, result.status, result.err)
    for name, text in pairs(background.snapshot(result.folder .. "/fit")) do
      text = text:gsub("mu%.%w+ %(R%-hat [^)]*%)", "") -- the verdict may name one, with its diagnostics alone
      assert(not text:find "mu%." and not text:find "sesame" and (text == "" or text:find "BLINDED"), name)
    end
    local loaded = vela.load(result.folder .. "/fit")
    assert.equal(3 + 11, #loaded:draws():names())
  end)

  it("of format 1 opens", function()
    local path = support.root .. "/tests/store/kept/format_1_plain"
    local fit = vela.load(path)
    assert.same({ { "NOT CONVERGED", "SIMULATED" }, 2 }, { fit.marks, fit.chains })
    local row = 0
    for chain = 1, 2 do
      for line in io.lines(("%s/chain_%d.txt"):format(path, chain)) do
        local first = line:match "^1 %S+ (%S+)"
        row = row + (first and 1 or 0)
        if first then assert.equal(tonumber(first), fit:draws(fit.quantities[1].name)[row]) end
      end
    end
    assert.same({ 80, 80 }, { row, #fit:draws() })
    support.near(json.decode(support.read(path .. "/summary.json")).statistics.M.mean, fit:summary().M.mean, 1e-12)
    assert.matches("SIMULATED", tostring(fit))
    assert.equal("uniform(-21, -18)", fit:provenance().priors.M)
  end)
end)

describe("vela.load", function()
  local function refuses(harm, ...)
    local path = saved(fits.counting(2))
    harm(path)
    support.fails(function() vela.load(path) end, path, ...)
  end

  it("refuses a newer format", function()
    refuses(function(path) edit(path .. "/summary.json", '"format": 2', '"format": 3') end, "format 3", "newer vela")
  end)

  it("refuses a damaged folder", function()
    for _, name in ipairs { "summary.json", "draws.bin", "vela.sha256" } do
      refuses(function(path) os.remove(path .. "/" .. name) end, "damaged", name)
      refuses(function(path) support.write(path .. "/" .. name, support.read(path .. "/" .. name):sub(1, 99)) end,
        "damaged")
    end
    refuses(function(path) edit(path .. "/draws.bin", "@", "A") end, "draws.bin does not match")
    refuses(function(path) edit(path .. "/summary.json", "true", "false") end, "summary.json does not match")
  end)

  it("says what else a path is", function()
    support.fails(function() vela.load(support.folder() .. "/none") end, "there is no folder")
    support.fails(function() vela.load(support.folder()) end, "holds no saved fit")
    support.fails(function() vela.load(support.file "") end, "is a file")
    support.fails(function() vela.load(support.file("{}", "summary.json"):match "(.*)/") end, "no fit that vela saved")
  end)

  it("does not need GetDist's files, and says when a chain is damaged", function()
    local path = saved(fits.counting(2))
    support.write(path .. "/chain.paramnames", "x \\xi\n")
    support.write(path .. "/chain_2.txt", "")
    local result = support.run { "-e", ("print(vela.load(%q):means().x)"):format(path) }
    assert.equal("50.5\n", result.out)
    assert.matches("chain_2.txt does not match", result.err)
  end)
end)
