local functions = require "vela.model.functions"

require "vela.model.identity"
require "vela.model.prior_draw"
require "vela.model.simulate"

local names = {
  parameter = require "vela.model.parameter",
  prior = require("vela.model.prior").families,
  model = require "vela.model.build",
  likelihood = require "vela.model.likelihoods",
}
for name, member in pairs(functions) do names[name] = member end

return names
