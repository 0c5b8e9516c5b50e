-- One value that each example must print: { the pattern of the text before it, the value, the tolerance, its source }.
-- A tolerance is at least three times the scatter between seeds. Without `simulated`, the example reads the real data.
-- `stand_in` is false if it cannot run on the stand-in, or else the tier of that run.
local REFERENCE = "an independent implementation in NumPyro or NumPy"
local POPULATIONS = "Wojtak & Hjorth, Stretch to stretch, dust to dust"
local EXTINCTION = "Wojtak & Hjorth, Consistent extinction model"
local TRUTH = "what the data are drawn from"
local OWN = "vela itself, so that this only notices a change"

local SECOND = "%S+ ± %S+ +" -- passes over a column of measurements

return {
  ["hubble_flow.lua"] = { "\nold.R_B +", 3.05, 0.06, REFERENCE },
  ["model_a.lua"] = { "\nH0 +", 71.54, 0.2, REFERENCE },
  ["model_b.lua"] = { "\nH0 +", 70.74, 0.2, REFERENCE },
  ["no_fast_decliners.lua"] = { "\nH0 +", 71.34, 0.2, REFERENCE },
  ["appendix_b.lua"] = { "\nH0 +", 71.17, 0.2, REFERENCE },
  ["as_published.lua"] = { "\nold.sigma_M_B +", 0.104, 0.003, POPULATIONS, arguments = { "400" } },

  ["populations/checks_calibrators.lua"] = { "R_B free as well.-cal.R_B +", 3.99, 0.4, POPULATIONS },
  ["populations/checks_h0.lua"] = { "tau tied to the flow's +", 71.2, 0.4, POPULATIONS },
  ["populations/checks_populations.lua"] = { "Young less old.-\nM_B +", 0.04, 0.02, POPULATIONS },
  ["populations/fraction.lua"] = { "\nper_dex +", 1.52, 0.05, OWN },
  ["populations/host_masses.lua"] = { "\nH0 +", 72.86, 0.2, OWN },
  ["populations/outliers.lua"] = { "2009dc +%S+ +%S+ +%S+ +", -8.35, 0.3, OWN },
  ["populations/redshift_limits.lua"] = { "\nH0 +" .. SECOND:rep(3), 71.54, 0.2, REFERENCE },
  ["populations/stretch_mixture.lua"] = { "paper's peak +", 0.0247, 0.001, "SciPy" },

  ["ladder/H0.lua"] = { "\nH0 +", 70.67, 0.17, REFERENCE },
  ["ladder/control.lua"] = { "P23: massive hosts +2.0σ +", 2.0, 0.15, EXTINCTION },
  ["ladder/control_flow.lua"] = { "shift of M_B +0.0037 +", 0.0037, 0.001, EXTINCTION },
  ["ladder/control_siblings.lua"] = { "and c > 0 +2.4σ +", 2.4, 0.2, EXTINCTION },
  ["ladder/dust.lua"] = { "Tripp slope of P23 +3.0 +", 2.973, 0.001, REFERENCE },
  ["ladder/release.lua"] = { "1997bq and 2021hpr: ", 2, 0.05, "a variance that is counted twice" },
  ["ladder/row_order.lua"] = { "\nall +%f[%d]", 73.33, 0.01, OWN },
  ["ladder/table2.lua"] = { "χ² +300.1 +", 300.19, 0.01, REFERENCE },
  ["ladder/table3.lua"] = { "ΔBIC +%-11.0 +", -10.8, 0.05, REFERENCE },

  ["checks/blinding.lua"] = { "\nH0 +" .. SECOND, 71.34, 0.2, REFERENCE },
  ["checks/calibration.lua"] = { "\nall.M_B +%S+ +", 68.3, 16.5, "the share that an interval must hold",
    simulated = true },
  ["checks/compare.lua"] = { "\none +11 +" .. SECOND .. "%S+ +", -40.05, 0.4, OWN, simulated = true },
  ["checks/each_supernova.lua"] = { "2011dn +%S+ +", -0.58, 0.03, OWN },
  ["checks/forecast.lua"] = { "\n3 +42 +", 1.03, 0.2, "the error of H0 from the 42 calibrators", simulated = true },
  ["checks/predictive.lua"] = { "sd of x1 +%S+ +", 1.012, 0.03, OWN },
  ["checks/prior_sensitivity.lua"] = { "Reweighted.-\nH0 +" .. SECOND, 71.54, 0.2, REFERENCE },
  ["checks/selection_bias.lua"] = { "limit modelled +", 0, 0.114, TRUTH, simulated = true },

  ["dark_energy/diagrams.lua"] = { "\nOmega_m +", 0.358, 0.005, REFERENCE, arguments = { "union3" } },
  ["dark_energy/inverse_ladder.lua"] = { "\nH0 +", 68.55, 0.15, REFERENCE },
  ["dark_energy/w0wa.lua"] = { "with Union3:%s+Δχ² = −", 12.78, 0.05, REFERENCE },
  ["dark_energy/dust.lua"] = { "\nw0 +", -0.786, 0.02, OWN, is_long = true },

  ["light_curves/h0.lua"] = { "\nH0 +", 71.65, 0.2, OWN },
  ["light_curves/dark_energy.lua"] = { "\nw0 +", -0.83, 0.02, OWN, is_long = true },

  ["own_models/cepheids.lua"] = { "\nH0 +", 71.54, 5, "model A, from which made-up stars move it by 1.6 rms" },
  ["own_models/lua_likelihood.lua"] = { "\npeak +", 0.03, 0.015, OWN },
  ["own_models/tripp.lua"] = { "\nalpha +", 0.148, 0.004, "Brout et al., The Pantheon+ Analysis" },

  ["surveys/host_methods.lua"] = { "Cepheids %(42%), A +H0 = ", 71.6, 0.3, OWN, stand_in = "#long" },
  ["surveys/other_surveys.lua"] = { "\nalpha +", 0.141, 0.02, "Betoule et al., Improved cosmological constraints" },
  ["surveys/simulated_survey.lua"] = { "constant taken out.-\nbeta +", 2.02, 0.2, TRUTH, stand_in = false },
  ["surveys/union3.lua"] = { "\nOmega_m +", 0.356, 0.012, "Rubin et al., Union Through UNITY", stand_in = false },
  ["surveys/ztf_hosts.lua"] = { "\nlow.R_B +", 3.0775, 0.014, REFERENCE, stand_in = false },
  ["surveys/union3_dust.lua"] = { "\nalpha +", 0.175, 0.014, POPULATIONS, stand_in = false },
}
