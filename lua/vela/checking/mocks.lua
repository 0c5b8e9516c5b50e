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

---A posterior draw of a host's modulus has been fitted to its calibrator, which would then seem too well predicted.
---@param draws vela.Draws
---@param conditionals table<vela.Parameter, vela.Conditional>
---@param index integer
---@param stream vela.core.Random
---@return table<string, number> values of that draw, with each modulus drawn from its prior given the others
function mocks.with_fresh_hosts(draws, conditionals, index, stream)
  local model, values, fresh = draws.model, draws:values(index), draws:values(index)
  for _, parameter in ipairs(model.parameters) do
    local prior = conditionals[parameter]
    if prior then fresh[parameter.name] = model:_evaluate(prior.centre, values) + prior.spread * stream:normal() end
  end
  return fresh
end

---@param model vela.Model
---@return integer[] indices of the terms that have a table
function mocks.terms_with_data(model)
  return list.filter(list.map(model.terms, function(_, index) return index end),
    function(index) return model.terms[index].data end)
end

return mocks
