local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

-- A chain whose weights are counts, and the same with each row repeated that often.
local function chains(count)
  local rows, repeated = {}, {}
  for i = 1, count do
    local x = 10 * math.random()
    rows[i] = { weight = math.floor(9 * math.exp(-(x - 3) ^ 2 / 2)), post = -i, x = x, y = x + math.random() }
    for _ = 1, rows[i].weight do repeated[#repeated + 1] = { x = x, y = rows[i].y } end
  end
  return vela.table(rows), vela.table(repeated)
end

local function same_statistics(plain, weighted)
  support.near(plain:mean(), weighted:mean(), 1e-10, "mean")
  support.near(plain:sd() * math.sqrt(1 - 1 / #plain), weighted:sd(), 1e-10, "sd")
  local sorted = plain:list()
  table.sort(sorted)
  assert.are.equal(sorted[math.ceil(0.1587 * #plain)], weighted:quantile(0.1587))
end

describe("a chain's weights", function()
  tables.quietly()
  math.randomseed(11)
  local chain, repeated = chains(3000)
  local logged = chain:with { log_weight = chain:column "weight":map(math.log) - 900 }:drop("weight", "post")

  it("count as repeated rows do, through verbs, arithmetic and every file format", function()
    local steps = {
      function(t) return t end,
      function(t) return t:where(function(row) return row.y > 3 end):sort "-x" end,
      function(t) return t:select "x" end,
      function(t) return t:has "post" and t:drop "post" or t end,
      function(t) return t:has "post" and t:rename { post = "p" } or t end,
      function(t) return vela.table { x = (2 * t:column "x" - t:column "y"):map(math.abs) } end,
    }
    for _, format in ipairs { "csv", "ecsv", "fitres", "fits" } do
      steps[#steps + 1] = function(t) return vela.data.read(t:select "x":save(support.folder() .. "/t." .. format)) end
    end
    for _, step in ipairs(steps) do
      same_statistics(step(repeated):column "x", step(chain):column "x")
      same_statistics(step(repeated):column "x", step(logged):column "x")
    end
  end)

  it("are used by describe and by aggregates", function()
    support.near(repeated:column "y":mean(), chain:select "y":describe():row(1).mean, 1e-10)
    local function upper_mean(t) return t:bin("x", { 0, 3, 10 }, { m = { "y", "mean" } }):row(2).m end
    support.near(upper_mean(repeated), upper_mean(logged), 1e-10)
  end)

  it("go with their column, and are not those of a catalogue", function()
    support.near(5, chain:with { x = chain:column "x" }:drop "weight":column "x":mean(), 0.2)
    local catalogue = tables.read "name z mB weight\na 0.1 10 1\nb 0.2 20 9\n"
    assert.are.equal(15, catalogue:select("mB", "weight"):column "mB":mean())
    assert.matches("4 columns, weighted", tostring(chain), 1, true)
  end)

  it("multiply those from before importance sampling", function()
    local t = vela.table { x = { 0, 1 }, old_weight = { 1, 3 }, LOG_WEIGHT = { 0, math.log(3) } }
    support.near(0.9, t:select "x":column "x":mean(), 1e-12)
  end)

  it("are refused if negative, missing or at odds", function()
    local function mean(columns) return function() vela.table(columns):column "x":mean() end end
    support.fails(mean { x = { 1, 2 }, post = { 0, 0 }, weight = { 1, -1 } }, "cannot be -1", "row 2")
    support.fails(mean { x = { 1, 2 }, log_weight = { 0 / 0, 0 } }, "cannot be missing", "row 1")
    support.fails(mean { x = { 1, 2 }, log_weight = { "0.5", "0.7>" } }, '"0.7>" in row 2')
    support.fails(mean { x = { 1, 2 }, log_weight = { 0, 0 }, weight = { 1, 2 } }, "disagree")
  end)

  it("shape histograms, densities and contours", function()
    local function stroke(kind, t, options)
      options.data = t
      local strokes = vela.plot[kind](options).strokes
      return vela.table { x = strokes[#strokes].x, y = strokes[#strokes].y }
    end
    local bins = { "x", bins = { 0, 2, 3, 5, 10 } }
    assert.are.same(stroke("histogram", repeated, bins):column "y":list(),
      stroke("histogram", chain, bins):column "y":list())
    support.near(stroke("density", repeated, { "x" }):column "y":max(),
      stroke("density", logged, { "x" }):column "y":max(), 0.02)
    local pair = { x = "x", y = "y" }
    support.near(stroke("contours", repeated, pair):column "x":max(),
      stroke("contours", logged, pair):column "x":max(), 0.1)
  end)

  it("label corner and forest plots", function()
    local t = vela.table { weight = { 3, 1 }, H0 = { 70, 74 } }
    for _, plot in ipairs { vela.plot.corner { t }, vela.plot.forest("H0", { { "chain", t } }) } do
      assert.matches("71.00 ± 1.73", support.read(plot:save(support.folder() .. "/p.svg")), 1, true)
    end
  end)

  it("are not passed over by a likelihood", function()
    support.fails(function()
      vela.likelihood.normal { data = logged, value = vela.column "x", mean = 0, sigma = 1 }
    end, "the table's rows have weights")
  end)

  it("are not found in a fit's draws, whatever its quantities are called", function()
    local function fit_with(name)
      local share, x = vela.parameter(name, vela.prior.uniform(0, 1)), vela.parameter("x", vela.prior.uniform(50, 100))
      return vela.model { vela.likelihood.normal { value = x - 10 * share, mean = 65, sigma = 0.5 } }:sample()
    end
    local plain = fit_with "share"
    for _, name in ipairs { "weight", "log_weight" } do
      local fit, folder = fit_with(name), support.folder()
      fit:save(folder .. "/fit")
      fit:draws():save(folder .. "/draws.ecsv")
      local loaded, read = vela.load(folder .. "/fit"):draws(), vela.data.read(folder .. "/draws.ecsv")
      for _, draws in ipairs { fit:draws(), loaded, read, fit:draws():head(1e6):select { "x", name } } do
        support.near(plain:summary().x.mean, draws:column "x":mean(), 1e-9)
      end
      assert.equal(plain:quantile("x", 0.5), fit:quantile("x", 0.5))
    end
  end)

  support.with_data("give DES-Dovekie's published Omega_m", function(data)
    local omega_m = vela.data.read(data .. "/des_dovekie/dovekie_lcdm_nautilus.txt")
      :column "cosmological_parameters--omega_m"
    assert.are.equal("0.331 ± 0.015", ("%.3f ± %.3f"):format(omega_m:mean(), omega_m:sd()))
  end)
end)
