-- Every method of a model.

local Model = require "vela.model.model" ---@class vela.Model
local evaluation = require "vela.model.evaluation"

Model.evaluate = evaluation.evaluate
Model.log_likelihood = evaluation.log_likelihood
Model.log_prior = evaluation.log_prior
Model.chi2 = evaluation.chi2
Model.pointwise = evaluation.pointwise

Model.simulate = require("vela.model.simulate").model
Model.with_data = require("vela.model.build").with_data
Model.fix = require "vela.model.fix"

Model.optimize = require "vela.fit.optimize"
Model.profile = require "vela.checking.profile_table"
Model.sample = require("vela.store").sample

Model.prior_predictive = require("vela.checking.predictive").prior
Model.recover = require "vela.checking.recovery"
Model.calibrate = require("vela.checking.calibration")._of

return Model
