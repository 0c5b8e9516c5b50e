local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

local read = tables.read

describe("another sampler's chain", function()
  tables.quietly()

  it("is weighted as anesthetic saves it, with or without labels and ln L", function()
    for _, top in ipairs { ",,H0,logL\nlabels,,$H_0$,$\\ln L$\n,weights,,\n", ",,H0,other\n,weights,,\n" } do
      local t = read(top .. "0,0.25,66.0,-7.5\n1,0.75,70.0,-5.1\n")
      assert.equal(69, t:column "H0":mean())
      assert.equal(66, read((top .. "0,0.25,66.0,-7.5\n"):gsub(",", "\t"), nil):column "H0":mean())
      assert.equal(69, vela.data.read(t:save(support.folder() .. "/t.csv")):column "H0":mean())
    end
  end)

  it("takes its names from the .paramnames beside it", function()
    for chain, root in pairs { ["run_1.txt"] = "run", ["run.2.txt"] = "run", ["run_3.txt.gz"] = "run",
      ["w0_2.txt"] = "w0_2", ["2030-01-01_100__1.txt"] = "2030-01-01_100_" } do
      local folder = support.folder() .. "/"
      local path = support.write(folder .. chain, "0.1E+01 5.5 66.0 0.25\n0.3E+01 4.5 70.0 0.5\n")
      support.write(folder .. root .. ".paramnames", "H0\tH_0\n\nomegam*  \\Omega_{\\rm m} # derived\n")
      local t = vela.data.read(path)
      assert.same({ "weight", "minuslogpost", "H0", "omegam" }, t:names())
      assert.same({ 69, 2 }, { t:column "H0":mean(), #t.meta.sources })
      support.write(folder .. root .. ".paramnames", "H0\n")
      support.fails(function() vela.data.read(path) end, "4 columns", "names 1 parameters")
    end
  end)

  it("is weighted under each name for its weights, and a catalogue is not", function()
    for name, value in pairs { weights = 3, WEIGHT = 3, logwt = math.log(3), log_w = math.log(3) } do
      local rows = ("66,-1.5,%d\n70,-1.5,%.17g\n"):format(value == 3 and 1 or 0, value)
      support.near(69, read("H0,logL," .. name .. "\n" .. rows):column "H0":mean(), 1e-12)
      assert.equal(68, read("H0,other," .. name .. "\n" .. rows):column "H0":mean())
    end
  end)
end)

describe("a chain's burn-in", function()
  -- Rows within two standard deviations of a Gaussian's peak, after some that come in from afar.
  local function chain(astray, weight_of)
    local lines = { "# weight minuslogpost x" }
    for i = 1, astray + 200 do
      local x = i <= astray and 20 - 18 * (i - 1) / astray or 2 * math.sin((i - astray - 1) * 2.4) ^ 3
      lines[i + 1] = ("%.17g %.6f %.6f"):format(weight_of(x), x * x / 2, x)
    end
    return support.file(table.concat(lines, "\n") .. "\n")
  end
  local function said(path) return support.run { "-e", ("vela.data.read %q"):format(path) }.err end

  it("is told of, with the option that leaves it out", function()
    local path = chain(30, function() return 1 end)
    assert.matches("first 30 rows are burn%-in.*{ burn_in = 30 }", said(path))
    local rest = vela.data.read(path, { burn_in = 30 })
    assert.same({ 200, 0 }, { #rest, rest:column "x"[1] })
    support.fails(function() vela.data.read(path, { burn_in = 230 }) end, "leaves none")
  end)

  it("is not seen in a settled chain, or in nested samples", function()
    assert.equal("", said(chain(0, function() return 1 end)))
    assert.equal("", said(chain(30, function(x) return math.exp(-x * x / 2) end)))
  end)
end)
