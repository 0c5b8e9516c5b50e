-- Every method of a fit.

require "vela.checking.evidence"
require "vela.checking.loo"
require "vela.checking.predictive"
require "vela.checking.reweight"
require "vela.checking.sensitivity"
require "vela.sn.checks.supernovae"

return require "vela.fit.fit"
