-- The samples and models of Wojtak & Hjorth, "Stretch to stretch, dust to dust", for the figures and checks to share.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local OUTLIERS, COLOUR_CUT = { "2010ai", "2009dc", "2007ci", "1998ab", "2006cz" }, { -0.15, 0.15 }

local function add_samples(paper, light_curves)
  paper.supernovae = light_curves:supernovae()
  paper.calibrators = paper.supernovae:where(function(sn) return sn.calibrator end)
  paper.flow_with_outliers = paper.supernovae:where(function(sn)
    return not sn.calibrator and sn.z > 0.015 and sn.z < 0.15
  end)
  paper.flow = paper.flow_with_outliers:without(OUTLIERS)
  paper.colour_error = (paper.calibrators:column "var_c" ^ 0.5):mean()
end

local function add_populations(paper, most)
  -- The sign of the mean stretch keeps the two labels from swapping; alpha and beta are shared by default.
  local function population(name, X1)
    return vela.population(name, { X1 = X1, R_B = uniform(0, most.R_B), sigma_R_B = uniform(0, most.sigma_R_B) })
  end
  paper.old, paper.young = population("old", uniform(-3, 0)), population("young", uniform(0, 3))
  paper.f_old = parameter("f_old", uniform(0, 1))
  paper.two = { mixture = { { paper.f_old, paper.old }, { 1 - paper.f_old, paper.young } } }

  -- Appendix B: of the high-stretch peak a share r is young, and the rest old. Table 3's values of r come out if its
  -- prior stops at 0.3.
  function paper.appendix_b(least_r)
    local f_low, r = parameter("f_low", uniform(0, 1)), parameter("r", uniform(least_r or 0.3, 1))
    local old_high = paper.old:with("old_high", { X1 = paper.young.X1, sigma_X1 = paper.young.sigma_X1 })
    return {
      mixture = { { f_low, paper.old }, { (1 - f_low) * r, paper.young }, { (1 - f_low) * (1 - r), old_high } },
      derived = { f_old = f_low + (1 - f_low) * (1 - r) },
    }
  end

  -- The calibrators' population. In model A it is the young one with a stretch of its own.
  function paper.A(changes)
    return paper.young:with("cal", { X1 = uniform(-3, 3), sigma_X1 = uniform(0, 2) }):with("cal", changes)
  end

  -- In model B it also has Milky Way dust, its own mean reddening, and less scatter than the flow.
  function paper.B(changes)
    return paper.A { R_B = 4.3, sigma_R_B = 0.4, tau = uniform(0, most.cal_tau),
      sigma_M_B = vela.prior.flat(0, paper.young.sigma_M_B) }:with("cal", changes)
  end
end

-- One reading of the paper. choices: light_curves, sigma_v in km/s, and `most`, the upper bounds of three priors.
local function reading(choices)
  local paper = { outliers = OUTLIERS, colour_cut = COLOUR_CUT, most = choices.most }
  add_samples(paper, choices.light_curves)
  add_populations(paper, choices.most)
  paper.H0 = parameter("H0", uniform(50, 100))

  -- The paper's likelihood, which leaves out the catalogue's cuts, its errors of redshift and lensing.
  -- options: cal (the calibrators' population; without it the flow is fitted alone at H0 = 70),
  -- populations (paper.two or paper.appendix_b()), flow and calibrators (tables), derived.
  function paper.model(options)
    options = options or {}
    local populations = options.populations or paper.two
    return vela.model {
      vela.likelihood.hubble_flow { data = options.flow or paper.flow, H0 = options.cal and paper.H0 or 70,
        mixture = populations.mixture, sigma_v = choices.sigma_v, plain = true },
      options.cal and vela.likelihood.calibrators { data = options.calibrators or paper.calibrators,
        hosts = vela.data.cepheid_hosts(), selection = { c = COLOUR_CUT }, population = options.cal, plain = true },
      derived = options.derived or populations.derived,
    }
  end
  return paper
end

-- What the paper's text states. It gives no priors, so those are vela's defaults.
local paper = reading { light_curves = vela.data.pantheon_plus(), sigma_v = 250,
  most = { R_B = 8, sigma_R_B = 2, cal_tau = 0.3 } }
paper.reading = reading

-- Table 1, Hubble flow alone.
paper.table_1 = {
  ["old.M_B"] = -19.37, ["old.X1"] = -1.09, ["old.sigma_X1"] = 0.73, ["old.c_int"] = -0.072,
  ["old.sigma_c_int"] = 0.041, ["old.tau"] = 0.082, ["old.R_B"] = 3.030, ["old.sigma_R_B"] = 0.323,
  ["old.sigma_M_B"] = 0.104,
  ["young.M_B"] = -19.33, ["young.X1"] = 0.60, ["young.sigma_X1"] = 0.52, ["young.c_int"] = -0.075,
  ["young.sigma_c_int"] = 0.051, ["young.tau"] = 0.055, ["young.R_B"] = 4.074, ["young.sigma_R_B"] = 0.915,
  ["young.sigma_M_B"] = 0.059,
  alpha = 0.175, beta = 2.797, f_old = 0.484,
}

return paper
