-- Whether a model describes the data, and whether its fits can be believed. All of it is methods of models and fits.

require "vela.checking.calibration"
require "vela.checking.predictive"
require "vela.checking.recovery"
require "vela.checking.supernovae"

return {}
