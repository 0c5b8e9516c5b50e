local catalogue = require "support.catalogue"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"

local function determinant(m)
  return m[1][1] * (m[2][2] * m[3][3] - m[2][3] * m[3][2]) - m[1][2] * (m[2][1] * m[3][3] - m[2][3] * m[3][1])
    + m[1][3] * (m[2][1] * m[3][2] - m[2][2] * m[3][1])
end

local function covariance_of(row, scatter)
  return { { row.mBERR ^ 2 + scatter[1] ^ 2, row.cov_mB_x1, row.cov_mB_c },
    { row.cov_mB_x1, row.x1ERR ^ 2 + scatter[2] ^ 2, row.COV_x1_c },
    { row.cov_mB_c, row.COV_x1_c, row.cERR ^ 2 + scatter[3] ^ 2 } }
end

-- For two rows the mean drops out: −2 ln L = d' (A + B)^-1 d + ln |A| + ln |B|, where d is their difference.
-- By the determinant lemma, the first term is |A + B + d d'| / |A + B| − 1.
local function deviance(pair, scatter)
  local a, b = covariance_of(pair[1], scatter), covariance_of(pair[2], scatter)
  local d = { pair[1].mB - pair[2].mB, pair[1].x1 - pair[2].x1, pair[1].c - pair[2].c }
  local function sum(weight)
    return list.map(a, function(row, i)
      return list.map(row, function(entry, j) return entry + b[i][j] + weight * d[i] * d[j] end)
    end)
  end
  return determinant(sum(1)) / determinant(sum(0)) - 1 + math.log(determinant(a) * determinant(b))
end

local function random_row(draw)
  local m, x, c = 0.02 + 0.05 * draw:uniform(), 0.03 + 0.3 * draw:uniform(), 0.02 + 0.03 * draw:uniform()
  return { CID = "a", mB = 16 + 0.06 * draw:normal(), x1 = 0.3 * draw:normal(), c = 0.05 * draw:normal(), mBERR = m,
    x1ERR = x, cERR = c, cov_mB_x1 = 0.3 * draw:uniform() * m * x, cov_mB_c = 0.85 * draw:uniform() * m * c,
    COV_x1_c = 0.2 * draw:uniform() * x * c }
end

describe("merging duplicates", function()
  it("gives the weighted mean when they agree within their errors", function()
    local sn = catalogue.reduce { { CID = "a", mB = 16.50, mBERR = 0.03 },
      { CID = "a", mB = 16.52, mBERR = 0.06 } }:row(1)
    support.near(16.504, sn.mB, 1e-8)
    support.near(0.03 ^ 2 * 0.8, sn.var_mB, 1e-10)
    assert.equal("1,2", sn.surveys)
  end)

  it("fits the scatter that the closed form for equal errors gives", function()
    local sne = catalogue.reduce { { CID = "a", x1 = 0 }, { CID = "a", x1 = 0.3 }, { CID = "a", x1 = 0.9 } }
    local variance = (0.4 ^ 2 + 0.1 ^ 2 + 0.5 ^ 2) / 3
    support.near(0.4, sne:row(1).x1, 1e-8)
    support.near(variance / 3, sne:row(1).var_x1, 1e-7)
    support.near(math.sqrt(variance - 0.01) / 0.1, sne:audit().scatter.x1, 1e-5)
    support.near(0, sne:audit().scatter.c, 1e-4)
  end)

  it("finds a scatter that no point of a random search betters", function()
    for seed = 1, 40 do
      local draw = random.new(seed, 0)
      local pair = { random_row(draw), random_row(draw) }
      local found = catalogue.reduce(pair):audit().merged:row(1)
      local best = { found.scatter_mB, found.scatter_x1, found.scatter_c }
      local least = deviance(pair, best)
      for trial = 1, 200 do
        local other = list.map({ 0.1, 0.5, 0.1 }, function(scale, k)
          return trial % 2 == 0 and scale * draw:uniform() ^ 3 or best[k] + 0.01 * scale * draw:normal()
        end)
        assert(deviance(pair, other) > least - 1e-8, "a better scatter exists for seed " .. seed)
      end
    end
  end)

  it("keeps other columns where the rows agree, any row's flag, and the first known mass", function()
    local sn = catalogue.reduce {
      { CID = "a", FIELD = "X3", NDOF = 10, USED_IN_SH0ES_HF = 0, HOST_LOGMASS = -9 },
      { CID = "a", FIELD = "X3", NDOF = 12, USED_IN_SH0ES_HF = 1, HOST_LOGMASS = 9.5, IS_CALIBRATOR = 1 },
      { CID = "a", FIELD = "X3", NDOF = 10, USED_IN_SH0ES_HF = 0, HOST_LOGMASS = 10.5 },
    }:row(1)
    assert.same({ "X3", 1, 9.5, true, 0.03 }, { sn.FIELD, sn.USED_IN_SH0ES_HF, sn.log_mass, sn.calibrator, sn.z })
    assert.is_nil(sn.NDOF)
  end)
end)

describe("repairing covariances", function()
  it("raises the least eigenvalue of the correlations, keeps the variances, and leaves good rows alone", function()
    local sne = catalogue.reduce { { cov_mB_c = 1.2 * 0.04 * 0.03 }, { cov_mB_c = 0.999 * 0.04 * 0.03 } }
    -- The eigenvalues 1 ± 1.2 become 2.2 and 0.01.
    support.near((2.2 - 0.01) / (2.2 + 0.01) * 0.04 * 0.03, sne:row(1).cov_mB_c, 1e-12)
    assert.same({ 0.04 * 0.04, 0.03 * 0.03 }, { sne:row(1).var_mB, sne:row(1).var_c })
    assert.equal(0.999 * 0.04 * 0.03, sne:row(2).cov_mB_c)
    assert.same({ "sn1" }, catalogue.names(sne:audit().repaired))
  end)

  it("makes any covariance positive definite", function()
    local draw, rows = random.new(1, 0), {}
    for i = 1, 300 do
      rows[i] = { cov_mB_x1 = 0.004 * draw:normal(), cov_mB_c = 0.0012 * draw:normal(),
        COV_x1_c = 0.003 * draw:normal() }
    end
    local sne = catalogue.reduce(rows)
    for i = 1, #sne do
      local s = sne:row(i)
      assert.is_true(s.var_mB * s.var_x1 > s.cov_mB_x1 ^ 2 and determinant { { s.var_mB, s.cov_mB_x1, s.cov_mB_c },
        { s.cov_mB_x1, s.var_x1, s.cov_x1_c }, { s.cov_mB_c, s.cov_x1_c, s.var_c } } > 0)
    end
  end)
end)
