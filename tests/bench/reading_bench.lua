-- CPU time and peak memory of reading, each in a process of its own.
local process = require "vela.host.process"
local settings = require "vela.base.settings"

local path = os.tmpname()

local function write(header, count, line)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(header))
  for i = 1, count do assert(file:write(line(i))) end
  return file:seek()
end

local function measure(call)
  local code = ("local path, start = %q, os.clock() %s "):format(path, call)
    .. 'print(os.clock() - start, require("vela.host.terminal").peak_memory())'
  local result = assert(process.run { settings.executable, "-e", code })
  assert(result.status == 0, result.err)
  local seconds, bytes = result.out:match "(%S+)%s+(%S+)"
  return tonumber(seconds), tonumber(bytes) / 1e6
end

local NUMBERS = {}
for i = 1, 1000 do
  local cells = {}
  for j = 1, 10 do cells[j] = (j % 3 == 0 and "%.5e" or "%.5f"):format(math.random()) end
  NUMBERS[i] = table.concat(cells, ",")
end

for _, rows in ipairs { 10000, 100000, 1000000 } do
  local bytes = write("CID,IDSURVEY,z,mB,mBERR,x1,x1ERR,c,cERR,x0,RA,DEC\n", rows, function(i)
    return ("%07d,%d,%s\n"):format(i, i % 20, NUMBERS[i % #NUMBERS + 1])
  end)
  local seconds, peak = measure "vela.data.read(path)"
  print(("CSV, %7d rows of 12 columns (%5.1f MB): %6.3f s, %.2f µs a row, peak %3.0f MB"):format(
    rows, bytes / 1e6, seconds, seconds / rows * 1e6, peak))
end

local fits = os.tmpname()
print(("the last, read and saved as FITS: %.3f s, peak %.0f MB"):format(
  measure(('vela.data.read(path):save(%q, { format = "fits" })'):format(fits))))
print(("that FITS file: %.3f s, peak %.0f MB"):format(measure(("vela.data.read(%q)"):format(fits))))
os.remove(fits)

local SIZE = 1701
local bytes = write(SIZE .. "\n", SIZE * SIZE, function(k)
  local i, j = (k - 1) // SIZE, (k - 1) % SIZE
  return ("%.8f\n"):format(i == j and 0.03 or 1e-3 * math.sin(i * j))
end)
print(("covariance, %d² values (%.1f MB): %.3f s, peak %.0f MB"):format(SIZE, bytes / 1e6,
  measure 'vela.data.read_covariance(path, { kind = "total" })'))
os.remove(path)
