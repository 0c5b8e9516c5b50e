local Dust = require "vela.sn.dust.model"
require "vela.sn.dust.slope"

return { model = Dust.new, P23 = Dust.P23, replace = require "vela.sn.dust.replace" }
