-- A fit that has left its process is still a whole fit.
local digest = require "vela.core.digest"
local json = require "vela.core.json"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local KEPT = support.root .. "/tests/store/kept/"
local models = dofile(KEPT .. "models.lua")

local function run(code, options)
  local result = support.run({ "--quiet", "-e", ("local models = dofile %q\n"):format(KEPT .. "models.lua") .. code },
    options)
  return result.out .. result.err
end

local REPORT = [[
  local function report(fit)
    print(fit, fit.model, fit:loo(), fit:evidence(), fit:supernovae(), fit:posterior_predictive { mocks = 20 },
      fit:reweight { H0 = vela.prior.normal(70, 8) }, fit:prior_sensitivity(), vela.compare { A = fit, B = fit })
  end
]]

describe("a fit from another process", function()
  for _, name in ipairs { "format_1", "format_2" } do
    it("gives every result that it gave before: " .. name .. "'s model", function()
      local home = { cwd = support.folder() }
      local before = run(REPORT .. ('local fit = models.%s():sample()\nfit:save "fit"\nreport(fit)'):format(name), home)
      assert.matches("Comparison of 2 fits", before)
      assert.equal(before, run(REPORT .. 'report(vela.load "fit")', home))
      assert.equal(before,
        run(REPORT .. ("report(vela.batch(1, function() return models.%s():sample { seed = 1 } end)[1])"):format(name)))
    end)
  end

  -- False alarms: 4 comparisons at 4.5 standard errors, 3e-5 in all.
  for _, method in ipairs { "nuts", "ensemble" } do
    it("goes on from its draws by " .. method .. ", towards the right posterior", function()
      local x = vela.parameter("x", vela.prior.normal(3, 2), { size = 2 })
      local first = vela.model { parameters = { x } }:sample { method = method, ess = 500 }
      local fit = vela.load(first:derive("y", function() return 1 end):save(support.folder() .. "/fit"))
      fit:extend { ess = 3000 }:extend()
      local before, now = first.run.draws, fit.run.draws
      assert.is_true(fit.converged and fit:summary()["x[1]"].ess_bulk >= 6000)
      for chain = 0, 3 do
        assert.equal(first:draws "x[2]"[chain * before + before], fit:draws "x[2]"[chain * now + before])
        assert.not_equal(fit:draws "x[2]"[chain * now + 1], fit:draws "x[2]"[chain * now + before + 1])
      end
      for _, found in pairs(fit:summary()) do support.near(3, found.mean, 4.5 * 2 / math.sqrt(found.ess_bulk)) end
      assert.same(first:provenance(), fit:provenance())
    end)
  end

  support.with_data("needs no catalogue, as a ladder or as populations #slow", function(data)
    local home = support.folder()
    local before = run([[
      local paper = require "lib.two_population"
      local ladder = vela.likelihood.ladder { data = vela.data.pantheon_plus():ladder():repair_siblings(),
        H0 = paper.H0,
        M_B = vela.parameter("M_B", vela.prior.uniform(-21, -18)), cosmology = vela.cosmology.kinematic() }
      for i, model in ipairs { vela.model { ladder }, paper.model { cal = paper.A() } } do
        print(vela.load(model:sample():save("fit" .. i), model):evidence())
      end]], { cwd = home, env = { VELA_DATA = data } })
    assert.matches("^ln Z.*\nln Z", before)
    assert.equal(before, run('for i = 1, 2 do print(vela.load("fit" .. i):evidence()) end',
      { cwd = home, env = { VELA_DATA = false } }))
  end)

  it("is given its likelihood in Lua, and refuses another", function()
    local function model(mean, hi)
      return vela.model { vela.likelihood.custom { parameters = { vela.parameter("x", vela.prior.uniform(-9, hi)) },
        log_likelihood = function(v) return -(v.x - mean) ^ 2 / 2 end } }
    end
    local path = model(1, 9):sample():save(support.folder() .. "/fit")
    support.fails(function() vela.load(path):evidence() end, "needs the model", "vela.load(folder, model)")
    support.near(math.log(math.sqrt(2 * math.pi) / 18), vela.load(path, model(1, 9)):evidence().log_evidence, 0.03)
    support.fails(function() vela.load(path, model(1.01, 9)) end, "not the model", "other values at the fit's draws")
    support.fails(function() vela.load(path, model(1, 10)) end, "the prior of x was uniform(-9, 9)")
  end)

  it("goes on under its own passphrase alone, and keeps its model meanwhile", function()
    local home = support.folder()
    local function under(passphrase, code) return run(code, { cwd = home, env = { VELA_BLIND = passphrase } }) end
    local before = under("right", 'local fit = models.format_1():sample(); fit:save "fit"; print(fit:loo())')
    assert.matches("BLINDED.*LOO of", before)
    assert.matches("needs its passphrase", under(false, 'vela.load "fit":save "copy"; vela.load "fit":extend()'))
    assert.matches("is VELA_BLIND the passphrase", under("wrong", 'vela.load "fit":loo()'))
    assert.equal(before, under("right", 'print(vela.load "copy":loo())'))
    assert.equal("nil\n", under("right", 'print(vela.load "copy":extend():summary()["mu.A"])'))
    assert.matches("was not blinded, and holds the true H0",
      under("right", ("vela.load %q"):format(KEPT .. "format_2")))
  end)
end)

describe("the kept folder", function()
  it("of format 1 takes its model, and no other", function()
    assert.is_nil(vela.load(KEPT .. "format_1").model)
    assert.is_true(vela.load(KEPT .. "format_1", models.format_1()):extend {}.converged)
    support.fails(function() vela.load(KEPT .. "format_1", models.format_2()) end, "not the model")
  end)

  it("of format 1 takes its model whatever has become of the columns that it never read", function()
    local model = models.format_1()
    local flow = model.terms[1].data
    assert.truthy(vela.load(KEPT .. "format_1", model:with_data { flow:with { PKMJD = 60000.1 }, false }).model)
    local other = model:with_data { flow:with { mB = flow.mB + 0.01 }, false }
    support.fails(function() vela.load(KEPT .. "format_1", other) end, "the data of hubble_flow changed")
  end)

  it("of edition 1 keeps the likelihoods that made it, in its mocks too", function()
    local fit = vela.load(KEPT .. "edition_1")
    local model, means = fit.model, fit:means()
    support.near(4.840772, model:log_likelihood(means), 1e-4) -- as the release printed it
    assert.same({}, model.marks)
    local same = model:with_data(list.map(model.terms, function(term) return term.data end))
    assert.equal(model:log_likelihood(means), same:log_likelihood(means))
    assert.equal(model.dimension, model:with_data(model:simulate(means)).dimension)
    assert.is_true(fit:extend { ess = 400 }.converged)
  end)

  it("of format 2 has its model", function()
    local fit = vela.load(KEPT .. "format_2")
    assert.equal(tostring(models.format_2()):match "Model of.*", tostring(fit.model))
    assert.equal(models.format_2():log_likelihood(fit:means()), fit.model:log_likelihood(fit:means()))
    assert.is_true(fit:extend {}.converged)
  end)
end)

describe("a damaged folder whose checksums were made good", function()
  local ODD = { 0, -1, 1, 2, 7, 1e9, math.maxinteger, 0.5, "", "gather", "stack", "node", "os.exit()", "column",
    "matrix",
    true, false, {}, { {} }, { ["$object"] = 1 }, { ["$object"] = 30 }, { ["$number"] = "NaN" },
      { ["$pairs"] = { 1 } } }
  local original = {}
  for _, name in ipairs { "summary.json", "draws.bin", "model.json", "model.bin" } do
    original[name] = support.read(KEPT .. "format_2/" .. name)
  end

  local function places_in(value, places)
    for _, key in ipairs(type(value) == "table" and list.keys(value) or {}) do
      places[#places + 1] = key ~= "statistics" and { value, key } or nil
      if key ~= "statistics" then places_in(value[key], places) end
    end
    return places
  end

  local function harmed(name, stream)
    local text = original[name]
    if name:find "bin$" then
      local at = stream:integer(#text)
      return text:sub(1, at - 1) .. string.char(stream:integer(256) - 1) .. text:sub(at + stream:integer(8) // 8 + 1)
    end
    local document = json.decode(text)
    local places = places_in(document, {})
    local place, other = places[stream:integer(#places)], places[stream:integer(#places)]
    local choice = stream:integer(#ODD + 12)
    if choice > #ODD + 2 then
      place[1][place[2]] = json.decode(json.encode(other[1][other[2]]))
    else
      place[1][place[2]] = ODD[choice]
    end
    return select(2, pcall(json.encode, document))
  end

  -- `make fuzz-saved` runs many more, and may be given VARIANT=sanitized.
  it("is refused with the reason, or gives a fit that works", function()
    local stream, path, outcomes = random.new(require("vela.base.settings").seed), support.folder(), {}
    for _ = 1, tonumber(os.getenv "VELA_FUZZ_RUNS") or 250 do
      local names, manifest = list.keys(original), { "# Files that vela wrote." }
      local victim = names[({ 1, 2, 3, 3, 3, 4, 4 })[stream:integer(7)]]
      for _, name in ipairs(names) do
        local text = name == victim and harmed(name, stream) or original[name]
        os.remove(path .. "/" .. name) -- some file systems flush a file that is overwritten
        support.write(path .. "/" .. name, text)
        manifest[#manifest + 1] = digest.sha256(text) .. "  " .. name
      end
      os.remove(path .. "/vela.sha256")
      support.write(path .. "/vela.sha256", table.concat(manifest, "\n") .. "\n")
      local opened, fit = pcall(vela.load, path)
      if opened then
        assert.matches("chains", tostring(fit) .. tostring(fit.model) .. tostring(vela.tabulate { { "a", fit } }))
      else
        assert(fit:find "is damaged: " or fit:find "by a newer vela", fit)
      end
      outcomes[opened] = true
    end
    assert.same({ [true] = true, [false] = true }, outcomes)
  end)
end)
