-- What the checks that draw mock catalogues share.

local check = require "vela.base.check"
local list = require "vela.base.list"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

local mocks = {}

---Apart from the streams that `simulate` and the samplers take from the same seed.
local STREAM = -2

---@param seed any as a user gave it
---@return vela.core.Random
function mocks.stream(seed) return random.new(check.count(seed or settings.seed, "seed", 0), STREAM) end

---@param stream vela.core.Random
---@return integer
function mocks.seed(stream) return stream:integer(0x7fffffff) end

---@param model vela.Model
---@return integer[] indices of the terms that have a table
function mocks.terms_with_data(model)
  return list.filter(list.numbers(#model.terms), function(index) return model.terms[index].data end)
end

return mocks
