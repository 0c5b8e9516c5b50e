-- What a peculiar velocity does to a distance taken from a redshift.

local LIGHT_SPEED = 299792.458 -- km/s

return {
  LIGHT_SPEED = LIGHT_SPEED,
  MAGNITUDES_PER_SPEED = 5 / math.log(10) / LIGHT_SPEED, -- times sigma_v / z, the error of the modulus
}
