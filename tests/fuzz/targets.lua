-- The fuzz targets, one a parser. An input is refused with a reason, or gives something that can be printed, saved and
-- read back unchanged. Each target lists its first inputs.
local root = require("vela.host.system").root
package.path = ("%s/lua/?.lua;%s/lua/?/init.lua"):format(root, root)
require("vela.base.settings").quiet = true
package.loaded["vela.host.interrupt"] = { pending = function() return false end } -- libFuzzer has the signals

local columns = require "vela.core.column"
local matrices = require "vela.core.matrix"
local tables = { data = { read = require("vela.table.read").read,
  read_covariance = require("vela.table.covariance").read } }
local save = require("vela.table.write").save
require "vela.sn.vocabulary"
require("vela.base.subject").EXPORTS = {} -- those need the whole of vela
require "vela.table.cut"
require "vela.table.reshape"

local name = assert(os.getenv "VELA_FUZZ", "VELA_FUZZ must name a target")
local folder = root .. "/build/fuzz/" .. name

local function write(path, texts)
  os.remove(path) -- some file systems flush a file that is overwritten
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(type(texts) == "table" and table.concat(texts) or texts))
  return path
end
require("vela.base.output").write = write -- with no wait for the disk

-- What `action` gives, or nil if it fails with one of the reasons given.
local function unless_refused(reasons, action, ...)
  local succeeded, result = pcall(action, ...)
  if succeeded then return result end
  for _, reason in ipairs(reasons) do
    if result:find(reason, 1, true) then return nil end
  end
  error(result, 0)
end

local UNSAVED = { "cannot hold", "holds a zero byte", "cannot be named", "would not read back: line" }

local function read_table(bytes, format)
  local t = unless_refused({ "cannot read" }, tables.data.read, write(folder .. ".input", { bytes }))
  if not t then return end
  assert(#t > 0 and utf8.len(tostring(t)))
  local path = unless_refused(UNSAVED, save, t, folder .. "." .. format)
  if not path then return end
  local again = tables.data.read(path)
  assert(#again == #t and table.concat(again.marks) == table.concat(t.marks), "the rows or marks changed")
  for _, column in ipairs(t:names()) do
    for i = 1, #t do
      local before, after = t._columns[column][i], again._columns[column][i] -- `column` refuses bad weights
      assert(after == before or format ~= "csv" and before == "" and after == nil, "a cell changed")
    end
  end
end

local function read_covariance(bytes)
  local function read(path) return (tables.data.read_covariance(path, { kind = "total" })) end
  local matrix = unless_refused({ "cannot read", "the covariance in", "holds an inverse" }, read,
    write(folder .. ".input", { bytes }))
  if matrix then assert(read(matrix:save(folder .. ".cov")):pack() == matrix:pack(), "an entry changed") end
end

local function read_binary(bytes, format)
  read_table(bytes, format)
  read_covariance(bytes)
end

local function fixture(file_name)
  local file <close> = assert(io.open(root .. "/tests/table/files/" .. file_name, "rb"))
  return file:read "a"
end

local function unpack_both(bytes)
  local column = unless_refused({ "damaged" }, columns.unpack, bytes)
  if column then assert(#column:pack() == #bytes and #column:take(columns.order({ column }, {})) == #column) end
  local matrix = unless_refused({ "damaged" }, matrices.unpack, bytes)
  if matrix then assert(#matrix:pack() == #bytes) end
end

local TARGETS = {
  plain = {
    run = function(bytes) read_table(bytes, "csv") end,
    'CID,z,n,ok,note\n007,0.1,3,true,"a, ""b"""\n2005e1,1e-3,,false,\'=x\n',
    "A title\n\n# name z mB\n2011fe 0.01 9.5 # near\nb -nan 1.0D+01\n",
    "sep=;\r\n;z;m;vela_marks\r\n0;0,25;1,234;BLINDED\r\n;;;\r\n1;NA;7;BLINDED",
    ",,x,logL\nlabels,,$x$,$L$\n,weights,,\n0,0.25,66.0,-7.5\n1,0.75,70.0,-5.1\n",
    "| a | b |\n|---|---|\n| 1 | x |\n",
  },
  fitres = {
    run = function(bytes) read_table(bytes, "fitres") end,
    "# vela_marks: [SIMULATED]\n# vela_kinds: ok=boolean n=integer\nNVAR: 4\nVARNAMES: CID z n ok\n"
      .. "SN: 01 0.1 3 1\nEND: 1\nROW: b -nan 4 0\n",
  },
  ecsv = {
    run = function(bytes) read_table(bytes, "ecsv") end,
    "# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n# - {name: a, datatype: float64, description: 'x: y'}\n"
      .. "# - name: b\n#   datatype: string\n# - {name: id, datatype: int64}\n# - {name: d, datatype: bool}\n"
      .. '# meta: {vela_marks: [BLINDED]}\na,b,id,d\n1.5,"x y",3,True\n,"",4,False\n',
  },
  vizier = { run = function(bytes) read_table(bytes, "csv") end, "#Table\ta\nSN\tz\n \tmag\n---\t-\na\t0.1\nb\t \n" },
  ipac = {
    run = function(bytes) read_table(bytes, "ecsv") end,
    "\\a = 1\n|name|     z|  n|\n|char|double|int|\n|    |   mag|   |\n|null|  null| -9|\n  a b  0.021  -9 \n",
  },
  cds = {
    run = function(bytes) read_table(bytes, "ecsv") end,
    "Byte-by-byte Description of file: t\n------\n Bytes Format Units Label\n------\n 1- 3 A3 --- SN Name\n"
      .. " 5- 8 F4.2 mag z [0/1]?=9.99 A\n 10 I1 --- n\n------\nNote (1): x\n------\na b 0.25 1\nc   9.99\n",
  },
  numpy = { run = function(bytes) read_binary(bytes, "ecsv") end,
    fixture "records.npy", fixture "fortran.npy", fixture "lists.npz", fixture "triangle.npz" },
  fits = { run = function(bytes) read_binary(bytes, "fits") end,
    fixture "table.fits", fixture "ascii.fits", fixture "image.fits" },
  covariance = { run = read_covariance, "2\n1.5\n0.25\n0.25\n2e0\n", "# total\n1.5, 0.25\n0.25, 2\n", "1,5;0\n0;2",
    "0.5\n0\n0\n2\n" },
  packed = { run = unpack_both, columns.new { "a", nil, "" }:pack(), columns.new { 1, 2 }:pack(),
    matrices.from { { 1, 2 } }:pack() },
}

local target = TARGETS[name] or dofile(root .. "/tests/fuzz/light_curves.lua")(write, folder)[name]
assert(target, "no such target")
for i, seed in ipairs(target) do write(("%s/seed-%d"):format(folder, i), { seed }) end
return target.run
