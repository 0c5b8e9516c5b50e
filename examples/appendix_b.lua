-- Old supernovae in the high-stretch peak too: Appendix B and Table 3 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust". Of that peak a share r is young.
local beside = require "lib.beside"
local paper = require "lib.two_population"

-- The name, then the paper's value from the flow alone and with the calibrators.
local TABLE_3 = {
  { "old.M_B", "-19.36 ± 0.03", "-19.35 ± 0.04" }, { "young.M_B", "-19.33 ± 0.04", "-19.29 ± 0.04" },
  { "old.c_int", "-0.074 ± 0.011", "-0.080 ± 0.010" }, { "young.c_int", "-0.081 ± 0.023", "-0.062 ± 0.011" },
  { "old.sigma_c_int", "0.040 ± 0.010", "0.035 ± 0.009" }, { "young.sigma_c_int", "0.048 ± 0.016", "0.063 ± 0.007" },
  { "old.tau", "0.080 ± 0.011", "0.085 ± 0.010" }, { "young.tau", "0.052 ± 0.015", "0.044 ± 0.010" },
  { "old.R_B", "3.11 ± 0.17", "3.07 ± 0.15" }, { "young.R_B", "4.55 ± 0.68", "4.72 ± 0.69" },
  { "old.sigma_R_B", "0.32 ± 0.20", "0.30 ± 0.19" }, { "young.sigma_R_B", "< 1.08", "< 1.11" },
  { "old.sigma_M_B", "0.102 ± 0.011", "0.103 ± 0.011" }, { "young.sigma_M_B", "< 0.042", "< 0.033" },
  { "alpha", "0.162 ± 0.014", "0.177 ± 0.012" }, { "beta", "2.80 ± 0.23", "2.77 ± 0.16" },
  { "f_old", "0.65 ± 0.12", "0.555 ± 0.065" }, { "r", "0.66 ± 0.19", "0.81 ± 0.10" },
}
local alone, joint = {}, { { "H0", "about 71.05" } }
for i, row in ipairs(TABLE_3) do alone[i], joint[i + 1] = { row[1], row[2] }, { row[1], row[3] } end

local populations = paper.appendix_b()
beside.fit("Hubble flow (Table 3)", paper.model { populations = populations }:sample(), alone)
print "The prior r > 0.3 shapes the flow's r. Below it the young population empties, and its parameters roam.\n"
beside.fit("With the calibrators, model A (Table 3)",
  paper.model { populations = populations, cal = paper.A() }:sample(),
  joint)
