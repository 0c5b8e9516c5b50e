-- A likelihood uses what its table holds, or refuses.
local ladders = require "support.ladder"
local list = require "vela.base.list"
local populations = require "support.populations"
local support = require "support"
local vela = require "vela"

local column, likelihood = vela.column, vela.likelihood
local m = vela.parameter("m", vela.prior.uniform(-30, 30))
local COVARIANCE = { { 0.05, 0.04, 0.04 }, { 0.04, 0.05, 0.04 }, { 0.04, 0.04, 0.05 } }
local plain = vela.table { x = { 1, 2, 3 }, y = { 1, 1.1, 0.9 } }

local function on_stand_in(code)
  local result = support.run { "--quiet", "--simulated", "-e", code }
  return result.out .. result.err
end

describe("a table's covariance", function()
  local data = plain:with_covariance(COVARIANCE)

  it("is used, or else the likelihood is refused", function()
    local best = vela.model(likelihood.multivariate_normal { data = data, value = column "y", mean = m }):optimize()
    support.near(math.sqrt(0.13 / 3), best.errors.m, 1e-4)
    local sne = populations.sample(3):with_covariance(COVARIANCE)
    local young = vela.population("p", populations.young)
    local hosts = vela.data.hosts(vela.table { host = { "A" }, supernovae = { "sn1,sn2,sn3" }, mu = { 33 },
      sigma = { 0.1 } }, { shared_error = 0 })
    for kind, options in pairs {
      normal = { data = data, value = column "y", mean = m, sigma = 1 },
      student_t = { data = data, value = column "y", mean = m, sigma = 1, nu = 4 },
      density = { data = data, log_density = -(column "y" - m) ^ 2, of = { "y" } },
      multivariate_normal = { data = data, value = column "y", mean = m, covariance = COVARIANCE },
      hubble_flow = { data = sne, H0 = 70, population = young },
      calibrators = { data = sne, hosts = hosts, population = young },
    } do
      support.fails(function() likelihood[kind](options) end, kind .. " likelihood would pass over")
      options.data = options.data:without_covariance()
      assert.equal(3, likelihood[kind](options).size)
    end
  end)

  it("is not kept with other host distances, though it is with another zero point", function()
    local out = on_stand_in [[
      local rows = vela.data.pantheon_plus()
      local function moved(t)
        return t:with { CEPH_DIST = function(r) return r.CID == "2011fe" and 29 or r.CEPH_DIST end }
      end
      local function dusted(t)
        return vela.dust.replace(t, { from = vela.dust.P23, to = vela.dust.P23:with { R_B = 4 } })
      end
      local ladder = rows:ladder():repair_siblings()
      for _, t in ipairs { moved(ladder), moved(rows):ladder(), dusted(moved(ladder)),
        moved(dusted(ladder)):sort "c" } do
        print(select(2, pcall(vela.ladder.fit, t)))
      end
      local own = ladder:covariance():copy()
      for i, row in ladder:rows() do own:set(i, i, own:get(i, i) + (row.CID == "2011fe" and 0.01 or 0)) end
      print("own", vela.ladder.fit(moved(ladder):with_covariance(own)).dof + 2 == #ladder)
      print("ratio", vela.ladder.fit(ladder:with { CEPH_DIST = ladder:column "CEPH_DIST" + 0.1 }).H0
        / vela.ladder.fit(ladder).H0)]]
    assert.equal(4, select(2, out:gsub("CEPH_DIST of 2011fe is not the release's", "")), out)
    assert.matches("own\ttrue", out)
    support.near(10 ^ -0.02, tonumber(out:match "ratio\t(%S+)"), 1e-9)
  end)
end)

describe("an expression", function()
  it("takes no code for a mass", function()
    local ladder = ladders.toy():with { HOST_LOGMASS = { 11, 11, -9, 10.5, 10.2, 9, 9 }, VPEC = -9 }
    local function term(name) return likelihood.ladder { data = ladder, H0 = 70, M_B = m + 0.1 * column(name) } end
    support.fails(function() term "HOST_LOGMASS" end, "2021pit has no value", "the code -9")
    assert.equal(7, term("VPEC").size)
  end)

  it("takes no errors that are for plots only", function()
    local data = plain:with { m_b_corr_err_DIAG = 0.2 }
    for _, sigma in ipairs { column "m_b_corr_err_DIAG", data:column "m_b_corr_err_DIAG" } do
      support.fails(function() likelihood.normal { data = data, value = column "y", mean = m, sigma = sigma } end,
        "for plots only")
    end
  end)
end)

describe("a dust model", function()
  it("treats every code for a mass as a missing one", function()
    local function with_mass(mass)
      return ladders.with_dust(ladders.toy():with { HOST_LOGMASS = function(row)
        if row.name == "2021pit" then return mass end
        return row.HOST_LOGMASS
      end }, ladders.MILKY_WAY)
    end
    for _, code in ipairs { -9, 99 } do ladders.assert_same(with_mass(nil), with_mass(code)) end
  end)
end)

describe("with_data", function()
  local slopes = vela.parameter("slopes", vela.prior.normal(0, 1), { size = 2 })
  local design = vela.matrix { { 1, 1 }, { 1, 2 }, { 1, 3 } }
  local values = { m = 0.5, slopes = { 0.1, 0.2 } }

  it("pairs what was given row by row only with the same rows", function()
    for kind, options in pairs {
      normal = { mean = m * (plain:column "x" * 2), sigma = 1 },
      student_t = { mean = m, sigma = { 1, 2, 3 }, nu = 4 },
      multivariate_normal = { mean = m, covariance = COVARIANCE },
    } do
      local function model_of(data)
        return vela.model { likelihood[kind](list.merged(options, { data = data, value = column "y" })) }
      end
      local model = model_of(plain)
      local mock = model:simulate({ m = 0.5 }, { seed = 1 })[1]
      assert.equal(model_of(mock):log_likelihood { m = 0.5 }, model:with_data({ mock }):log_likelihood { m = 0.5 })
      support.fails(function() model:with_data { plain:sort "y" } end, "given row by row", "make the likelihood again")
      support.fails(function() model:with_data { plain:with { x = 0 } } end, 'differs in column "x"')
      support.fails(function() model:with_data { plain:head(2) } end, "has 2 rows, not 3")
      support.fails(function() model_of(plain:select "y"):with_data { plain:select("y"):sort "y" } end, "another order")
    end
    local function refused(term, data)
      support.fails(function() vela.model(term):with_data { data } end, "row by row")
    end
    refused(likelihood.normal { data = plain, value = column "y", mean = design * slopes, sigma = 1 }, plain:sort "y")
    refused(likelihood.density { data = plain, log_density = m * { 1, 2, 3 }, of = { "y" } }, plain:sort "y")
    refused(populations.flow(populations.sample(3), populations.young, { sigma_v = { 1, 2, 3 } }),
      populations.sample(3, 2))
    refused(likelihood.ladder { data = ladders.toy(), H0 = 70, M_B = m + { 1, 2, 3, 4, 5, 6, 7 } },
      ladders.toy():sort "c")
  end)

  it("lets columns, and vectors taken by a column, follow any rows", function()
    local data = plain:with { group = { 1, 2, 1 } }
    local model = vela.model { likelihood.normal { data = data, value = column "y", sigma = data:column "x",
      mean = m + slopes:by "group" + vela.sum(design * slopes) } }
    support.near(model:log_likelihood(values), model:with_data({ data:sort "y" }):log_likelihood(values), 1e-12)
  end)
end)
