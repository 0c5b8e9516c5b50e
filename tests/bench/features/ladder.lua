local checks = require "bench.features.checks"
local list = require "vela.base.list"
local output = require "vela.base.output"
local vela = require "vela"

local parameter, uniform = vela.parameter, vela.prior.uniform

local function run(time, scale)
  local size = 354 * scale
  local rows = vela.table { name = list.map(list.numbers(size), function(i) return "s" .. i end),
    IS_CALIBRATOR = list.map(list.numbers(size), function(i) return i <= size // 5 and 1 or 0 end),
    zHD = list.map(list.numbers(size), function() return 0.02 + 0.1 * math.random() end) }
  rows = rows:with { zHEL = rows:column "zHD", CEPH_DIST = 32, HOST_LOGMASS = 10.5, biasCor_m_b_COVADD = 0.005,
    biasCor_m_b = 0,
    c = function() return 0.2 * math.random() - 0.1 end,
    m_b_corr = function(row)
      return (row.IS_CALIBRATOR == 1 and 12.7 or 5 * math.log(row.zHD * (1 + 0.77 * row.zHD), 10) + 23.86)
        + 0.4 * (math.random() - 0.5)
    end }
  local path = output.write("ladder.cov", list.map(list.numbers(size), function(i)
    return ("0.0001\n"):rep(i - 1) .. "0.02\n" .. ("0.0001\n"):rep(size - i)
  end))
  rows = time("with_covariance, from text", rows.with_covariance, rows, path, { kind = "total" })
  time("ladder.fit", vela.ladder.fit, rows)
  time("dust.replace", vela.dust.replace, rows, { from = vela.dust.P23, to = vela.dust.P23:with { R_B = 4.3 } })
  time("ladder.control_test", vela.ladder.control_test, rows, { where = function(row) return row.zHD > 0.07 end })
  time("matrix:save", rows:covariance().save, rows:covariance(), "again.cov")
  local model = time("vela.model", function()
    return vela.model { vela.likelihood.ladder { data = rows, M_B = parameter("M_B", uniform(-21, -18)),
      H0 = parameter("H0", uniform(50, 100)) } }
  end)
  checks(time, model, "save evidence sensitivity predictive")
  time("ladder and repair_siblings, on the release", function()
    return vela.data.pantheon_plus():ladder():repair_siblings()
  end)
  time("dust:gamma_for_slope", vela.dust.P23.gamma_for_slope, vela.dust.P23:with { R_B = 4.3 }, vela.dust.P23:slope())
end

return { USUAL = "a ladder of 354 rows", run = run }
