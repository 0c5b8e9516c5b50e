-- Every name that users type after `vela.`. The methods of tables, models and fits are listed in methods/.

require "vela.sn.vocabulary"

local Dust = require "vela.sn.dust.model"
local blinding = require "vela.cosmology.blinding"
local build = require "vela.table.build"
local data = require("vela.sn.data").data
local list = require "vela.base.list"
local photometry = require "vela.sn.data.photometry"
local plot = require "vela.plot"
local store = require "vela.store"
local subject = require "vela.base.subject"
local who = require "vela.sn.data.who"

require "vela.methods.fit"
require "vela.methods.model"
require "vela.methods.table"
require "vela.sn.dust.slope"

subject.is_nameless = require("vela.sn.data.names").is_missing
subject.names_in = who.names_in
subject.objects = who.objects
subject.admit = require "vela.sn.door"
subject.check_model = require "vela.sn.together"
subject.EXPORTS = { cobaya = require "vela.sn.diagram.cobaya" }
subject.check_loaded = blinding.check_loaded
subject.explain_mismatch = blinding.explain_mismatch

plot.hubble = require("vela.sn.plots.hubble").hubble
plot.hosts = require "vela.sn.plots.hosts"
plot.light_curve = photometry.light_curve
plot.bao = require "vela.cosmology.bao_plot"

return list.merged(require "vela.model.functions", {
  parameter = require "vela.model.parameter",
  prior = require "vela.model.families",
  model = require("vela.model.build").model,
  table = build.table,
  matrix = build.matrix,
  data = list.merged(data, {
    photometry = photometry.photometry,
    read = require("vela.table.read").read,
    read_covariance = require("vela.table.covariance").read,
  }),
  likelihood = list.merged(require "vela.model.likelihoods", {
    distances = require "vela.sn.diagram.likelihood",
    bao = require("vela.cosmology.bao").likelihood,
    cmb = require "vela.cosmology.cmb",
    ladder = require("vela.sn.ladder.likelihood").likelihood,
    hubble_flow = require "vela.sn.population.hubble_flow",
    calibrators = require "vela.sn.population.calibrators",
  }),
  population = require("vela.sn.population.population").new,
  host_population = require("vela.sn.population.host").new,
  salt = photometry.salt,
  cosmology = require "vela.cosmology",
  tension = require "vela.cosmology.tension",
  dust = { model = Dust.new, P23 = Dust.P23, replace = require "vela.sn.dust.replace" },
  ladder = { fit = require("vela.sn.ladder.least_squares").fit, control_test = require "vela.sn.ladder.control" },
  compare = require "vela.checking.comparison",
  significance = require "vela.checking.nested",
  plot = plot,
  load = store.load,
  tabulate = store.tabulate,
  batch = require "vela.batch",
})
