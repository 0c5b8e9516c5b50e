local Dust = require "vela.dust.model"
require "vela.dust.slope"

return { dust = { model = Dust.new, P23 = Dust.P23, replace = require "vela.dust.replace" } }
