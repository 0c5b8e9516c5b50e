-- What the stand-in is drawn from. The populations are the Hubble-flow columns of Table 1 of Wojtak & Hjorth,
-- "Stretch to stretch, dust to dust", but for the old one's tau. Theirs is that of a sample already cut in colour; this
-- is what the release gives before the cut.

return {
  H0 = 70,
  f_old = 0.484,
  old = { M_B = -19.37, sigma_M_B = 0.104, X1 = -1.09, sigma_X1 = 0.73, c_int = -0.072, sigma_c_int = 0.041,
    tau = 0.113, R_B = 3.03, sigma_R_B = 0.323, alpha = 0.175, beta = 2.797 },
  young = { M_B = -19.33, sigma_M_B = 0.059, X1 = 0.6, sigma_X1 = 0.52, c_int = -0.075, sigma_c_int = 0.051,
    tau = 0.055, R_B = 4.074, sigma_R_B = 0.915, alpha = 0.175, beta = 2.797 },
  -- The calibrators are young, but for their stretch, as in the paper's model A.
  calibrator = { X1 = 0, sigma_X1 = 0.71 },
  CUTS = { c = { -0.3, 0.3 }, x1 = { -3, 3 } },
  COLOUR_CUT = 0.15, -- of the calibrators
  LENSING = 0.055, -- mag for a unit of z
  SHARED_ERROR = 0.02, -- mag, in every host's measured distance
  LADDER_M_B = -19.35, -- of m_b_corr
  CORRELATIONS = { mB_x1 = 0.25, mB_c = 0.7, x1_c = 0.05 },
}
