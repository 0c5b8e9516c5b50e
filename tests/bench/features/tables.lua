local list = require "vela.base.list"
local vela = require "vela"

local function run(time, scale)
  local size, columns = 20000 * scale, { name = {}, host = {} }
  for i = 1, size do columns.name[i], columns.host[i] = "sn" .. i, "h" .. math.random(size // 3) end
  for name in ("z mB x1 c x0 RA DEC PKMJD mBERR x1ERR"):gmatch "%S+" do
    columns[name] = list.map(columns.name, function() return math.random(100000) / 1e5 end)
  end
  local t = time("vela.table", vela.table, columns)
  time("where", t.where, t, function(row) return row.z > 0.5 end)
  time("with", t.with, t, { y = function(row) return 2 * row.z end })
  time("sort", t.sort, t, "host", "-z")
  time("take, head, select, drop, rename", function()
    return t:take(list.numbers(size)):head(size - 1):select("z", "c"):drop "c":rename { z = "y" }
  end)
  time("rows", function()
    local sum = 0
    for _, row in t:rows() do sum = sum + row.z end
    return sum
  end)
  time("column arithmetic, map and statistics", function()
    local values = (t:column "z" * 2 + t:column "c"):map(math.sqrt)
    return values:mean(), values:sd(), values:quantile(0.3), values:list()
  end)
  time("join", t.join, t, t:select("name", "z"):rename { z = "z2" }, "name")
  time("group", t.group, t, "host", { m = { "z", "median" } })
  time("group, by a function", t.group, t, "host", { m = function(group) return #group end })
  time("bin", t.bin, t, "z", size // 10, { m = { "z", "mean" } })
  time("without half of the names", t.without, t, table.move(columns.name, 1, size // 2, 1, {}))
  time("without a misspelt name", pcall, t.without, t, { "xx123456" })
  time("describe, print, digest", function() return tostring(t:describe()), tostring(t), t:digest() end)
  for _, format in ipairs { "csv", "ecsv", "fitres", "fits" } do
    time("read " .. format, vela.data.read, time("save " .. format, t.save, t, "rows." .. format))
  end
end

return { USUAL = "a table of 20,000 rows", run = run }
