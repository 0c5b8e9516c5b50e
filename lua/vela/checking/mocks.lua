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

---A posterior draw of a latent has been fitted to its units, which would then seem too well predicted.
---@param draws vela.Draws
---@param conditionals vela.Conditional[]
---@param index integer
---@param stream vela.core.Random
---@return table<string, number> values of that draw, with each latent drawn from its prior given the others
function mocks.with_fresh_latents(draws, conditionals, index, stream)
  local values = draws:values(index)
  for _, prior in ipairs(conditionals) do
    local centre = draws.model.joint:evaluate(prior.centre, values)
    for k, member in ipairs(prior.vector.members) do
      values[member.name] = (type(centre) == "number" and centre or centre[k]) + prior.spread[k] * stream:normal()
    end
  end
  return values
end

---@param model vela.Model
---@return integer[] indices of the terms that have a table
function mocks.terms_with_data(model)
  return list.filter(list.numbers(#model.terms), function(index) return model.terms[index].data end)
end

return mocks
