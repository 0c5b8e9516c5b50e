-- Which model the data prefer, and how much the answer owes to the priors.

require "vela.compare.evidence"
require "vela.compare.loo"
require "vela.compare.reweight"
require "vela.compare.sensitivity"

return { compare = require "vela.compare.comparison" }
