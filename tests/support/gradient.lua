local program = require "vela.core.program"
local support = require "support"

-- Asserts that the gradient that a sampler sees agrees with differences of the density.
-- `tolerance` is relative to 1 + |slope|.
return function(model, coordinates, tolerance, step)
  step = step or 1e-5
  local gradient = program.gradient(model.space:density(true), coordinates)
  for i, u in ipairs(coordinates) do
    coordinates[i] = u + step
    local above = model.space:log_density(coordinates, true)
    coordinates[i] = u - step
    local slope = (above - model.space:log_density(coordinates, true)) / (2 * step)
    coordinates[i] = u
    support.near(slope, gradient[i], tolerance * (1 + math.abs(slope)), "slope in " .. model.quantities[i].name)
  end
end
