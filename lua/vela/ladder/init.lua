require "vela.ladder.release"
require "vela.ladder.siblings"

return {
  ladder = { fit = require("vela.ladder.least_squares").fit, control_test = require "vela.ladder.control" },
  likelihood = require "vela.ladder.likelihoods",
  tension = require "vela.ladder.tension",
}
