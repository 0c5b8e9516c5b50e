local fits = require "support.fits"
local plots = require "support.plots"
local support = require "support"
local vela = require "vela"

local parameter, normal = vela.parameter, vela.prior.normal

describe("what a paper takes from a fit", function()
  it("is the covariance of its draws, with a vector's name for its members", function()
    local fit = fits.make { quantities = { { name = "a", draws = { 1, 2, 6 } }, { name = "b", draws = { 4, 0, 2 } } } }
    local covariance = fit:covariance { "b", "a" }
    for i, row in ipairs { { 4, -1 }, { -1, 7 } } do
      for j, entry in ipairs(row) do support.near(entry, covariance:get(i, j), 1e-14) end
    end
    support.fails(function() fit:covariance "a" end, "a list of names")
    support.fails(function() fit:covariance { "c" } end, 'unknown quantity "c"')
  end)

  it("is in a loaded fit too, with its tables and its labels", function()
    local rows = vela.table { y = { 1, 2 } }:with_covariance { { 1, 0.5 }, { 0.5, 2 } }
    local v = parameter("v", normal(0, 3), { size = 2 })
    local s = parameter("s", normal(0, 1), { label = vela.plot.math "Σ_{ab}^2" })
    local fit = vela.model { vela.likelihood.normal { value = s, mean = 0, sigma = 1 },
      vela.likelihood.multivariate_normal { data = rows, value = vela.column "y", mean = v } }:sample { ess = 100 }
    local folder = fit:save(support.folder() .. "/fit")
    local loaded = vela.load(folder)
    assert.equal(fit:covariance { "v[1]", "v[2]", "s" }:pack(), loaded:covariance { "v", "s" }:pack())
    assert.equal(rows:digest(), loaded:data(2):digest())
    support.fails(function() loaded:data() end, "likelihood 1, normal, has no table")
    support.fails(function() loaded:data(3) end, "at most 2")

    local latex = vela.tabulate { { vela.plot.math "w_0w_a" .. " 5% of x_1", loaded } }:latex()
    assert.matches("\n${\\Sigma}_{\\mathrm{ab}}^{2}$ & ", latex, 1, true)
    assert.matches(" & $w_{0}w_{a}\\ 5\\mbox{\\%}\\ \\mathrm{of}\\ x\\mbox{\\_}{1}$ \\\\", latex, 1, true)
    assert.matches("\ns\t{\\Sigma}_{\\mathrm{ab}}^{2}\n", support.read(folder .. "/chain.paramnames"), 1, true)
    for _, plot in ipairs { vela.plot.forest("s", { { "fit", loaded } }), loaded:corner { "s", "v" },
      loaded:trace { "s" } } do
      assert.matches('dy="[^"]*">ab<', plots.svg(plot))
    end
    support.fails(function() parameter("x", normal(0, 1), { label = vela.plot.math "x_{1" }) end, "no partner")
  end)

  it("holds the text of the script and of the user's modules, as they were when they were read", function()
    local folder = support.folder()
    local script = [[
      local x = vela.parameter("x", vela.prior.normal(require "centre", dofile "width.lua"))
      io.open("centre.lua", "w"):write "return 5":close()
      vela.model { parameters = { x } }:sample { ess = 100 }:save "fit"]]
    support.write(folder .. "/centre.lua", "return 3 -- \xff")
    support.write(folder .. "/width.lua", "return 2")
    local result = support.run({ support.write(folder .. "/run.lua", script) }, { cwd = folder })
    assert(result.status == 0, result.err)
    local provenance, texts = vela.load(folder .. "/fit"):provenance(), {}
    for path, text in pairs(provenance.modules) do texts[path:match "[^/]*$"] = text end
    assert.equal(script, provenance.script.text)
    assert.same({ ["centre.lua"] = "return 3 -- \xff", ["width.lua"] = "return 2" }, texts)
  end)
end)
