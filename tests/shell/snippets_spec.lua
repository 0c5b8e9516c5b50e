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
      it("of " .. page .. " run as one session at the prompt", function()
        local result = run(code)
        assert(result.status == 0, result.err)
      end)
    end
  end
end)
