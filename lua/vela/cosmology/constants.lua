local LIGHT_SPEED = 299792.458 -- km/s
local MAGNITUDES_PER_E_FOLD = 5 / math.log(10) -- of a distance

return {
  LIGHT_SPEED = LIGHT_SPEED,
  MAGNITUDES_PER_E_FOLD = MAGNITUDES_PER_E_FOLD,
  MAGNITUDES_PER_SPEED = MAGNITUDES_PER_E_FOLD / LIGHT_SPEED, -- times sigma_v / z, the error of a modulus
  REFERENCE_H0 = 70, -- km/s/Mpc; moduli are worked out for it, and shifted to any other
}
