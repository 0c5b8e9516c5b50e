-- CPU time from rows to supernovae: on the release, and per row on catalogues of growing size.
local vela = require "vela"
local Table = require "vela.table.table"
local aliases = require "vela.sn.data.aliases"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local function seconds(action, ...)
  collectgarbage()
  local start = os.clock()
  action(...)
  return os.clock() - start
end

-- One row in twenty repeats the supernova before it, under another name in every other case.
local function catalogue(size)
  local random, columns = require("vela.core.random").new(1, 0), {}
  local function add(name, own, shared)
    local values = {}
    for i = 1, size do values[i] = i % 20 == 0 and shared and values[i - 1] or own(i) end
    columns[name] = values
  end
  add("CID", function(i) return "sn" .. (i % 40 == 0 and i - 1 or i) end)
  for name, scale in pairs { RA = 360, DEC = 60, PKMJD = 60000, zHD = 1 } do
    add(name, function() return scale * random:uniform() end, true)
  end
  for name, sigma in pairs { mB = 0.04, x1 = 0.2, c = 0.03 } do
    add(name, function() return 1 + sigma * random:normal() end)
    add(name .. "ERR", function() return sigma end)
  end
  for _, name in ipairs { "cov_mB_x1", "cov_mB_c", "cov_x1_c" } do add(name, function() return 5e-4 end) end
  return Table.new(list.keys(columns), columns)
end

settings.simulated = true
print(("stand-in release, generated: %.0f ms"):format(1000 * seconds(vela.data.pantheon_plus)))
settings.simulated = false
if os.getenv "VELA_DATA" then
  local rows = vela.data.pantheon_plus()
  print(("Pantheon+: read in %.0f ms, supernovae in %.0f ms"):format(1000 * seconds(vela.data.pantheon_plus),
    1000 * seconds(rows.supernovae, rows)))
end

for _, size in ipairs { 10000, 100000, 1000000 } do
  local rows = catalogue(size)
  local absent = rows:select(list.filter(rows:names(), function(name) return name ~= "RA" end))
  local same = rows:with { RA = rows:column "RA" * 0 + 50, DEC = rows:column "DEC" * 0 }
  print(("%7d rows, µs a row: aliases %.1f (no positions %.1f, one position %.1f), supernovae %.1f"):format(size,
    1e6 / size * seconds(aliases.names, rows), 1e6 / size * seconds(aliases.names, absent),
    1e6 / size * seconds(aliases.names, same), 1e6 / size * seconds(rows.supernovae, rows)))
end
