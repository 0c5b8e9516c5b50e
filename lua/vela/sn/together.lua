-- Mistakes that only show once the supernova likelihoods of a model stand together.

local Expression = require "vela.model.expression"
local consistency = require "vela.model.consistency"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local note = require "vela.base.note"
local scale = require "vela.cosmology.scale"

---@param terms vela.Term[]
local function check_zero_points(terms)
  local first_use = {}
  for _, term in ipairs(terms) do
    local zero_point = light_curves.zero_point_of(term.data)
    for _, magnitude in ipairs(zero_point and list.filter(scale.of(term).standards, Expression.is) or {}) do
      first_use[magnitude] = first_use[magnitude] or zero_point
      if first_use[magnitude] ~= zero_point then
        fail("%s is shared by tables with the zero points %s and %s: give each its own M_B, add an offset to one, "
          .. "or state both with :supernovae { zero_point = ... }", formula.of(magnitude), first_use[magnitude],
          zero_point)
      end
    end
  end
end

---Bins do not name their supernovae. Every release that vela knows has some of the same nearby ones.
---@param binned vela.Term
---@param other vela.Term
local function check_bins(binned, other)
  local title, meta = binned.data.meta.bins_of, other.data.meta
  if meta.bins_of == title or meta.diagram or meta.release or (meta.nature or {}).cuts then
    fail("the bins of %s hold supernovae that the table of %s has too, and they would count twice: use one of the two",
      title, other.kind.name)
  end
  note("the bins of %s name no supernovae, so vela cannot tell if the table of %s has any of them", title,
    other.kind.name)
end

---A distance is made from a light curve, so a supernova may not be in both, whatever their columns are called.
---@param term vela.Term a Hubble diagram's
---@param terms vela.Term[] all those of supernovae
local function check_overlap(term, terms)
  for _, other in ipairs(list.filter(terms, function(each) return each ~= term end)) do
    if term.data.meta.bins_of then check_bins(term, other) end
    consistency.refuse_shared_rows { term, other }
  end
  consistency.refuse_repeats(term, terms)
end

---@param term vela.Term
---@param model vela.Model
local function check_together(term, model)
  local terms = list.filter(model.terms, function(other) return other.kind.is_of_supernovae end)
  if term.kind.name == "distances" then check_overlap(term, terms) end
  scale.check(model)
  check_zero_points(terms)
end

return check_together
