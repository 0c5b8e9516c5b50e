local list = require "vela.base.list"
local support = require "support"
local vela = require "vela"
local whole = require "support.whole_covariance"

local function fitted(rows)
  return vela.model { vela.likelihood.distances { data = rows,
    cosmology = vela.cosmology.flat_lcdm { Omega_m = vela.parameter("Omega_m", vela.prior.uniform(0, 1)) } } }
end

local function run(folder, code)
  return support.run({ "--quiet", "-e", code }, { env = { VELA_DATA = folder } })
end

describe("published Hubble diagrams", function()
  support.with_data("Union3's image gives what its text files do", function(folder)
    local rows, text = vela.data.hubble_diagram "union3", vela.data.read(folder .. "/union3/lcparam_full.txt")
    local covariance = vela.data.read_covariance(folder .. "/union3/mag_covmat.txt", { kind = "total" })
    assert.equal(22, #rows)
    for i, row in rows:rows() do
      support.near(text:column "zcmb"[i], row.z, 1e-6)
      support.near(text:column "mb"[i], row.mu, 1e-6)
      for j = 1, #rows do support.near(covariance:get(i, j), rows:covariance():get(i, j), 1e-8) end
    end
    support.fails(function() vela.data.hubble_diagram("union3", { systematics = false }) end,
      "with their systematics only")
    support.fails(function()
      vela.likelihood.distances { data = rows, M_B = 0, H0 = vela.parameter("H0", vela.prior.uniform(50, 100)) }
    end, "arbitrary zero point")
  end)

  support.with_data("statistical errors are given only when asked, and marked", function()
    local rows = vela.data.hubble_diagram("des_dovekie", { systematics = false })
    assert.equal(1820, #rows)
    support.near(rows:row(7).MUERR ^ 2, rows:covariance():get(7, 7), 1e-4)
    assert.same({ "STATISTICAL ERRORS ONLY" }, fitted(rows):optimize().marks)
    local bins = vela.data.hubble_diagram "union3"
    assert.same({}, fitted(bins).marks)
    assert.same({ "STATISTICAL ERRORS ONLY" }, fitted(bins:without_covariance():with { sigma = 0.1 }).marks)
  end)

  -- The inverse of D + u u' has a closed form, and u = 0.03 z stands for the systematics.
  support.with_data("DES's full matrix is the default, as the inverse's packed triangle #slow", function(folder)
    local rows, own = vela.data.hubble_diagram("des_dovekie", { systematics = false }), support.folder()
    os.execute(("mkdir %s/des_dovekie && cp %s/des_dovekie/DES-Dovekie_HD.csv %s/des_dovekie"):format(own,
      support.quote(folder), own))
    local missing = run(own, 'vela.data.hubble_diagram "des_dovekie"')
    assert.matches("STAT+SYS.npz is missing", missing.err, 1, true)
    assert.matches("vela fetch des_dovekie", missing.err)

    local u, weights = 0.03 * rows:column "z", 1 / rows:column "MUERR" ^ 2
    local pulls, shrink, lines = (u * weights):list(), 1 / (1 + (u * u * weights):sum()), {}
    for i = 1, #rows do
      local line = {}
      for j = i, #rows do line[j - i + 1] = (i == j and weights[i] or 0) - shrink * pulls[i] * pulls[j] end
      lines[i] = string.pack("<" .. ("f"):rep(#line), table.unpack(line))
    end
    local numpy = require "support.numpy"
    support.write(own .. "/des_dovekie/STAT+SYS.npz", numpy.npz {
      { "nsn.npy", numpy.npy("'<i8'", "1,", string.pack("<i8", #rows)) },
      { "cov.npy", numpy.npy("'<f4'", ("%d,"):format(#rows * (#rows + 1) // 2), table.concat(lines)) } })
    local result = run(own, [[local rows = vela.data.hubble_diagram "des_dovekie"
      print(#rows.marks, rows:covariance():get(1000, 1820), rows:covariance():get(5, 5))]])
    local marks, across, variance = result.out:match "(%S+)\t(%S+)\t(%S+)"
    assert.equal("0", marks, result.err)
    support.near(u[1000] * u[1820], tonumber(across), 1e-8)
    support.near(1 / weights[5] + u[5] ^ 2, tonumber(variance), 1e-8)

    support.write(own .. "/des_dovekie/STAT+SYS.npz",
      numpy.npz { { "cov.npy", numpy.npy("'<f4'", "2, 2", string.pack("<ffff", 9, 0, 0, 9)) } })
    assert.matches("is 2 × 2, but the table has 1820 rows", run(own, 'vela.data.hubble_diagram "des_dovekie"').err)
  end)

  support.with_data("Pantheon+ has its rows beyond z = 0.01, with their part of the whole matrix", function()
    local own, all = support.folder(), vela.data.pantheon_plus()
    whole.write(own)
    local result = run(own, [[local rows = vela.data.hubble_diagram "pantheon_plus"
      print(#rows, rows:column "z":min() > 0.01, #rows.marks, rows:covariance():get(1590, 1590),
        rows:covariance():get(1, 1590))
      print(select(2, pcall(vela.data.hubble_diagram, "pantheon_plus", { systematics = false })))]])
    assert.matches(("1590\ttrue\t0\t%s\t%s\n"):format(whole.variance(#all), whole.SHARED), result.out, 1, true)
    assert.matches("STATONLY.cov is missing.*Copy it there", result.out)
  end)

  support.with_data("two that share supernovae are refused in one model", function()
    local union3, des = vela.data.hubble_diagram "union3", vela.data.hubble_diagram("des_dovekie",
      { systematics = false })
    local flow = vela.data.pantheon_plus():ladder():where(function(row) return row.IS_CALIBRATOR == 0 end)
    local function both(first, second)
      return vela.model(list.map({ first, second }, function(rows)
        return vela.likelihood.distances { data = rows }
      end))
    end
    support.fails(function() both(des, union3) end, "the bins of Union3 hold supernovae")
    support.fails(function() both(union3, flow) end, "the bins of Union3 hold supernovae")
    support.fails(function() both(des, flow) end, "is in two terms", "count twice")
    assert.equal(2, #both(des:where(function(row) return row.z > 0.2 end), flow).terms)
  end)

  it("name what is known", function()
    support.fails(function() vela.data.hubble_diagram "pantheon" end, '"pantheon_plus"')
  end)
end)
