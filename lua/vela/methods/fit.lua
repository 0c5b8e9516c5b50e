-- Every method of a fit. fit/fit.lua itself defines draws, summary, quantile, means and derive.

local Fit = require "vela.fit.fit" ---@class vela.Fit
local store = require "vela.store"

Fit.extend = store.extend
Fit.save = store.save
Fit.provenance = require("vela.store.provenance").of_fit
Fit.covariance = store.covariance
Fit.data = store.data

Fit.corner = require("vela.plot.corner").of_fit
Fit.trace = require "vela.plot.trace"

Fit.loo = require("vela.checking.loo")._of
Fit.evidence = require("vela.checking.evidence")._of
Fit.reweight = require "vela.checking.reweight"
Fit.prior_sensitivity = require "vela.checking.sensitivity"
Fit.posterior_predictive = require("vela.checking.predictive").posterior

Fit.supernovae = require "vela.sn.checks.supernovae"
Fit.budget = require "vela.sn.checks.budget"
Fit.hubble_diagram = require("vela.sn.diagram.of_fit").hubble_diagram

return Fit
