require "vela.population.reddening"

return {
  population = require("vela.population.population").new,
  likelihood = {
    hubble_flow = require "vela.population.hubble_flow",
    calibrators = require "vela.population.calibrators",
  },
}
