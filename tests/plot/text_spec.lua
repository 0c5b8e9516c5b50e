local lfs = require "lfs"
local plots = require "support.plots"
local support = require "support"
local plot = require("vela").plot

local PIECES = { "m_b_corr", "x^2", "{", "}", "@name", "&", "~", "\\", "\\n", "\\101", "\\U+03B1", '"', "'", "''", "`",
  "%", "%s", "%n", "$1", "#", ";", "|", "<b>", "&amp;", "]]>", " ", "σ", "日本", "EOD", "{/Symbol a}", "0" }

local function random_text(tag)
  local words = { tag }
  for i = 2, math.random(2, 9) do words[i] = PIECES[math.random(#PIECES)] end
  return table.concat(words) .. "."
end

-- A plot with the given texts in every place that takes one.
local function everywhere(text)
  return plot.panels { title = text "grid", size = { 14, 7 }, plot {
    plot.points { x = { 1, 2 }, y = { 1, 2 }, label = text "legend" },
    plot.label { text "label", x = 1, y = 1.5 },
    title = text "title", x = text "x", x2 = { label = text "top", of = math.exp },
    y = { label = text "y", ticks = { { 1.2, text "tick" } } },
  } }
end

describe("users' text, through gnuplot,", function()
  for kind, wrap in pairs { alone = tostring, ["joined to markup"] = function(text) return plot.math "" .. text end } do
    it("comes out as it went in, " .. kind, function()
      math.randomseed(3)
      for _ = 1, 15 do
        local sent = {}
        local shown = plots.words(everywhere(function(tag)
          sent[#sent + 1] = random_text(tag)
          return wrap(sent[#sent])
        end))
        for _, text in ipairs(sent) do assert(shown[text], "lost: " .. text) end
      end
    end)
  end

  it("keeps its lines, and is not cut short", function()
    local long = ("long name "):rep(8) .. "end"
    local shown = plots.words(plot { title = "first\r\nsecond", y = { ticks = { { 0.5, long } } }, size = { 12, 3 } })
    assert.is_true(shown.first.y < shown.second.y)
    assert.is_truthy(shown[long])
  end)

  it("draws in every format whatever its bytes, with no complaint", function()
    local result = support.run { "-e", [[
      math.randomseed(5)
      local p = vela.plot { size = { 9, 30 } }
      for i = 1, 100 do
        local bytes = ("."):rep(12):gsub(".", function() return string.char(math.random(0, 255)) end)
        p = p:with { vela.plot.label { i % 2 == 0 and bytes or vela.plot.math "" .. bytes, x = 0, y = i } }
      end
      for _, name in ipairs { "a.png", "a.pdf", "a.svg" } do assert(p:save(name)) end
      p:show()]] }
    assert.are.same({ 0, "" }, { result.status, result.err })
    for _, text in ipairs { support.read(result.folder .. "/a.svg"), result.out } do
      assert.is_truthy(utf8.len(text))
      assert.is_nil(text:find "[%z\1-\8\11-\31]")
    end
  end)

  it("runs no command, nor does a path", function()
    local result = support.run { "-e", [[
      local text = "`touch ran`\"\n!touch ran\nsystem 'touch ran'"
      local p = vela.plot { title = text, x = vela.plot.math(text), marks = { text }, size = { 8, 6 } }
      assert(p:save "|touch ran.svg")
      assert(p:save "<touch ran.png")]] }
    assert.are.equal(0, result.status, result.err)
    local names = {}
    for name in lfs.dir(result.folder) do names[#names + 1] = name end
    table.sort(names)
    assert.are.same({ ".", "..", "<touch ran.png", "|touch ran.svg" }, names)
  end)

  it("is set as a symbol only when it names a known parameter", function()
    local data = require("vela").table { ["old.sigma_R_B"] = { 1, 2 }, m_b_corr = { 3, 4 } }
    local shown = plots.words(plot { plot.points { data = data, x = "old.sigma_R_B", y = "m_b_corr" } })
    assert.is_truthy(shown["σRB (old)"])
    assert.is_truthy(shown.m_b_corr)
  end)
end)
