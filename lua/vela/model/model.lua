-- A model: terms, and the parameters that they reach. Its public methods are listed in methods/model.lua. Other layers
-- work on it through `joint` and `space`.
local formula = require "vela.model.formula"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local quantities = require "vela.model.quantities"

---Likelihoods and priors, ready to evaluate, optimise, sample and simulate.
---@class vela.Model
---@field parameters vela.Parameter[] in the order that they were made, host moduli last; a vector's members one by one
---@field dimension integer the number of parameters
---@field marks string[] warnings, such as SIMULATED, that its results will carry
---Internal:
---@field terms vela.Term[] with `_extras`, its description
---@field size integer the units of all its terms
---@field quantities vela.Quantity[] parameters, then derived quantities
---@field joint vela.Joint its density, at values of the parameters
---@field space vela.Space the same in the coordinates that samplers move in
---@field _extras vela.ModelOptions
local Model = { __name = "vela.Model" }
Model.__index = Model

---@return string[]
function Model:__names() return quantities.names(self.quantities) end

function Model:__tostring()
  local declared = self.joint.declared
  local rows = list.map(declared, function(parameter)
    local size, latent = parameter.options.size, parameter.latent
    if latent then return { ("%d %s"):format(size, latent.group), "correlated normal" } end
    return { size and ("%s (%d members)"):format(parameter.name, size) or parameter.name, tostring(parameter.prior) }
  end)
  for i, name in ipairs(list.keys(self._extras.derived or {})) do
    table.insert(rows, { name, "= " .. formula.of(self.joint.expressions[#declared + i]) })
  end
  local terms = list.map(self.terms, function(term) return ("%s (%d)"):format(term.name, term.size) end)
  return ("%sModel of %s: %s\n%s"):format(marks.banner(self.marks), layout.counted(self.dimension, "parameter"),
    #terms > 0 and table.concat(terms, ", ") or "priors only",
    layout.grid(rows, { header = { "name", "prior" }, align = "ll" }))
end

return Model
