-- Every method of a model.

require "vela.checking.calibration"
require "vela.checking.recovery"
require "vela.fit.optimize"
require "vela.fit.sample"

return require "vela.model.model"
