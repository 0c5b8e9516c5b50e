local files = require "vela.core.files"
local support = require "support"

-- The page with all but its ```lua blocks blanked, so that line numbers hold; nil if it has none.
local function code_of(page)
  local lines, inside, found = {}, false, false
  for line in (page .. "\n"):gmatch "(.-)\n" do
    local fence = line:match "^%s*```(.*)"
    lines[#lines + 1] = inside and not fence and line or ""
    if fence then inside = fence == "lua" end
    found = found or inside
  end
  return found and table.concat(lines, "\n") or nil
end

local function run(code)
  return support.run({ "--simulated", support.root .. "/tests/shell/feed.lua", support.file(code) },
    { env = { VELA_DATA = false, DISPLAY = false, WAYLAND_DISPLAY = false } })
end

-- One value that each page must print on the stand-in: { the pattern of the text before it, the value, the tolerance }.
local VALUES = {
  -- Worked out by hand, published, or what the stand-in is drawn from.
  ["doc/batch.md"] = { "\n0.15%s+%S+\n", math.sqrt(3), 1e-9 },
  ["doc/formats.md"] = { "matrix.-\n1 +", 0.12 ^ 2 + 0.004, 1e-9 },
  ["doc/tables.md"] = { "\n%f[7]", (690 + 2100 + 80) / 41, 1e-9 }, -- the weighted mean
  ["doc/light_curves.md"] = { "\n1 +mine +", 15.5, 0.12 },
  ["doc/models.md"] = { "\nmu +", 4.4, 0.45 }, -- the eight schools
  ["doc/ladder.md"] = { "\ngamma [^\n]*\n", 3.44, 0.05 },
  ["doc/cosmology.md"] = { "\nOmega_m +", 0.316, 0.007 },
  ["doc/checking.md"] = { "of one truth.-\nH0 +%S+ +", 0, 0.65 }, -- the bias
  ["doc/sampling.md"] = { "Ensemble.-\nalpha +", 0.1426, 0.002 }, -- where the optimiser finds it
  -- vela's own, so that they only notice a change.
  ["README.md"] = { "\nH0 +", 70.23, 0.17 },
  ["doc/tutorial.md"] = { "\nH0 +%f[%d]", 70.23, 0.17 },
  ["doc/coming-from.md"] = { "^265\n", 87, 0 },
  ["doc/comparison.md"] = { "\nclear +8 +%S+ ± %S+ +%S+ +", -56.75, 0.2 },
  ["doc/data.md"] = { "897%s+743%s+", 42, 0 },
  ["doc/hosts.md"] = { "\nH0 +", 70.81, 0.17 },
  ["doc/plots.md"] = { "a plot of ", 1, 0 },
  ["doc/prompt.md"] = { "743\n", 371.5, 0 },
  ["doc/saving.md"] = { "\nwidth +", 1.076, 0.006 },
  ["doc/surveys.md"] = { "2009dc +%S+ +%S+ +%S+ +%S+ +", 0.99, 0.02 },
}

-- False alarms: under 1e-4, as each tolerance is five times the scatter between seeds or more.
describe("the Lua snippets", function()
  it("fail the test when one is wrong or unfinished", function()
    assert.matches("line 7 failed", run(code_of "# Title\n```lua\nlocal a = 1\n```\nprose\n```lua\na()\n```").err)
    assert.matches("unfinished", run(code_of "```lua\nif true then\n```").err)
  end)

  local pages = { "README.md" }
  for _, name in ipairs(files.list(support.root .. "/doc")) do
    if name:find "%.md$" then pages[#pages + 1] = "doc/" .. name end
  end
  table.sort(pages)
  for _, page in ipairs(pages) do
    local code = files.kind(support.root .. "/" .. page) and code_of(support.read(support.root .. "/" .. page))
    if code then
      it("of " .. page .. " run as one session at the prompt, and give their value #slow", function()
        local result = run(code)
        assert(result.status == 0, result.err)
        local before, expected, tolerance = table.unpack(VALUES[page])
        support.near(expected, support.number_after(before, result.out), tolerance)
      end)
    end
  end
end)
