-- The results of Wojtak & Hjorth, "Stretch to stretch, dust to dust", under one reading of that paper, beside its own.
local vela = require "vela"
local beside = require "lib.beside"
local list = require "vela.base.list"
local statistics = require "lib.statistics"
local uniform = vela.prior.uniform

local Report = {}
Report.__index = Report

-- How the calibrators' population differs from the young one of the flow, at the same measured colour.
local function excesses(paper, cal)
  local function reddening(c)
    local colour = { c = c, error = paper.colour_error }
    return cal:mean_reddening(colour) - paper.young:mean_reddening(colour)
  end
  -- At one measured colour, more reddening leaves less to the intrinsic colour and the error, which share it.
  local intrinsic_share = cal.sigma_c_int ^ 2 / (cal.sigma_c_int ^ 2 + paper.colour_error ^ 2)
  return { ["E, |c| < 0.15"] = reddening(paper.colour_cut), ["E, c = 0"] = reddening(0),
    ["c_int, c = 0"] = -intrinsic_share * reddening(0) }
end

-- The options of paper.model for each analysis, by name.
local function analyses(paper)
  local near = paper.flow:where(function(sn) return sn.z < 0.10 end)
  local slow = paper.calibrators:where(function(sn) return sn.x1 >= -0.8 end)
  local function of_table_2(cal, calibrators, derived)
    local reddening = cal:mean_reddening { c = paper.colour_cut, error = paper.colour_error }
    return { cal = cal, calibrators = calibrators, derived = list.merged(derived, { ["cal.E"] = reddening }) }
  end
  local A, B = paper.A(), paper.B()
  return {
    flow = { derived = { dM = paper.young.M_B - paper.old.M_B, dR = paper.young.R_B - paper.old.R_B } },
    A = of_table_2(A, paper.calibrators),
    B = of_table_2(B, paper.calibrators, excesses(paper, B)),
    ["A, x1 ≥ -0.8"] = of_table_2(A, slow),
    ["B, x1 ≥ -0.8"] = of_table_2(B, slow),
    ["A, z < 0.10"] = { cal = A, flow = near },
    ["B, z < 0.10"] = { cal = B, flow = near },
    ["B, sigma_M_B unrestricted"] = { cal = paper.B { sigma_M_B = uniform(0, 0.3) } },
    ["B, tau tied to the flow's"] = { cal = paper.B { tau = paper.young.tau } },
    ["flow, Appendix B"] = { populations = paper.appendix_b() },
    ["A, Appendix B"] = { cal = A, populations = paper.appendix_b() },
    ["B, Appendix B"] = { cal = B, populations = paper.appendix_b() },
  }
end

-- `paper` is lib.two_population or another reading, and `sampling` the options of model:sample.
function Report.new(paper, sampling)
  return setmetatable({ paper = paper, sampling = sampling, analyses = analyses(paper), fits = {} }, Report)
end

function Report:fit(name)
  self.fits[name] = self.fits[name] or self.paper.model(self.analyses[name]):sample(self.sampling)
  return self.fits[name]
end

function Report:tables()
  for _, printed in ipairs(require "lib.two_population_tables") do
    for i, name in ipairs(printed.columns) do
      local rows = list.map(printed, function(row) return { row[1], row[i + 1] } end)
      beside.fit(printed.title .. ": " .. name, self:fit(name), list.filter(rows, function(row) return row[2] end))
    end
  end
end

-- Section 4.1.
function Report:populations()
  local paper = self.paper
  local function model(old, young, derived)
    local mixture = { { paper.f_old, old }, { 1 - paper.f_old, young } }
    return paper.model { populations = { mixture = mixture }, derived = derived }
  end
  local old = paper.old:with("old", { alpha = uniform(0, 0.5), beta = uniform(0, 6) })
  local young = paper.young:with("young", { alpha = uniform(0, 0.5), beta = uniform(0, 6) })
  local slopes = model(old, young, { ["Δ alpha"] = young.alpha - old.alpha, ["Δ beta"] = young.beta - old.beta })
  -- A chain may stay long in a thin shoulder at low young.beta, which holds 0.3 % of the posterior.
  beside.fit("A slope for each population", slopes:sample { max_draws = 200000 },
    { { "Δ alpha", "consistent with 0" }, { "Δ beta", "consistent with 0" } })

  local function sigma(chi2) return ("%.1fσ"):format(vela.significance(chi2, 2).sigma) end
  local apart = self:fit "flow"
  local tied = model(paper.old, paper.young:with("young", { M_B = paper.old.M_B, R_B = paper.old.R_B }))
  local gain = 2 * (apart.model:optimize().log_likelihood - tied:optimize().log_likelihood)
  beside.rows("Young less old", {
    { "M_B", beside.measure(apart, "dM"), "about 0.04" },
    { "R_B", beside.measure(apart, "dR"), "about 1" },
    { "both, by the draws' covariance", sigma(statistics.distance(apart:draws "dM", apart:draws "dR")), "" },
    { "both, by the likelihood ratio", sigma(gain), "" },
    { "both, by the contours", "", "4σ" },
  }, apart)
end

-- Section 4.2, on the calibrators' own dust.
function Report:calibrators()
  local paper, most = self.paper, self.paper.most
  local function show(title, slots, rows) beside.fit(title, paper.model { cal = paper.A(slots) }:sample(), rows) end
  show("Dispersions free in the calibrators", { sigma_M_B = uniform(0, 0.3), sigma_R_B = uniform(0, most.sigma_R_B) },
    { { "cal.sigma_M_B", "< 0.066" }, { "cal.sigma_R_B", "< 0.93" } })
  show("R_B free as well",
    { R_B = uniform(0, most.R_B), sigma_M_B = uniform(0, 0.3), sigma_R_B = uniform(0, most.sigma_R_B) },
    { { "cal.R_B", "3.99 ± 0.90" } })
  show("R_B free, with no dispersions", { R_B = uniform(0, most.R_B), sigma_M_B = 0, sigma_R_B = 0 },
    { { "cal.R_B", "4.88 ± 0.52" } })
  beside.fit("Model B: the calibrators' means less those of the young flow", self:fit "B",
    { { "E, |c| < 0.15", "0.024" }, { "E, c = 0", "0.015" }, { "c_int, c = 0", "-0.012" } })
end

local H0_CHECKS = {
  { "A", "71.45 ± 1.03" }, { "B", "70.59 ± 1.15" },
  { "B, sigma_M_B unrestricted", "70.66 ± 1.19" }, { "B, tau tied to the flow's", "71.2 ± 1.1" },
  { "A, Appendix B", "" }, { "B, Appendix B", "" }, { "A, z < 0.10", "" }, { "B, z < 0.10", "" },
}

-- Sections 4.2 and 5, on H0.
function Report:H0()
  local fits = list.map(H0_CHECKS, function(check) return self:fit(check[1]) end)
  local rows = list.map(H0_CHECKS, function(check, i) return { check[1], beside.measure(fits[i], "H0"), check[2] } end)
  local function change(model, variant) return self:fit(model .. ", " .. variant).H0.mean - self:fit(model).H0.mean end
  local function add(label, value, published) rows[#rows + 1] = { label, ("%+.2f"):format(value), published } end
  add("change of A by Appendix B", change("A", "Appendix B"), "-0.4")
  add("change of B by Appendix B", change("B", "Appendix B"), "almost none")
  add("mean change of A and B by z < 0.10", (change("A", "z < 0.10") + change("B", "z < 0.10")) / 2, "-0.3")
  beside.rows("H0", rows, table.unpack(fits))
end

return Report
