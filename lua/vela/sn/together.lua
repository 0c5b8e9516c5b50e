-- Mistakes that only show once the likelihoods of a model stand together.
local Expression = require "vela.model.expression"
local blinding = require "vela.cosmology.blinding"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local light_curves = require "vela.sn.data.light_curves"
local list = require "vela.base.list"
local note = require "vela.base.note"
local scale = require "vela.cosmology.scale"
local subject = require "vela.base.subject"
local who = require "vela.sn.data.who"

local OF_SUPERNOVAE = list.positions { "hubble_flow", "calibrators", "distances", "ladder" }

---@param terms vela.Term[] that describe one observable
local function refuse_shared_rows(terms)
  local first_of, twice = {}, {}
  for index, objects in ipairs(who.objects(list.map(terms, function(term) return term.data end))) do
    for row, object in ipairs(objects) do
      local first = first_of[object] or { index = index, row = row }
      first_of[object] = first
      if first.index ~= index then table.insert(twice, { index = index, row = row, first = first }) end
    end
  end
  if not twice[1] then return end
  local function name_of(place) return who.written(terms[place.index].data)[place.row] or ("row " .. place.row) end
  local one, other = twice[1], twice[1].first
  local alias = name_of(other) ~= name_of(one) and "; the first has it as " .. name_of(other) or ""
  local more = twice[2] and (". There are %d such rows: %s"):format(#twice, list.some(list.map(twice, name_of))) or ""
  fail("supernova %s is in two terms, %s and %s, and would count twice%s%s", name_of(one), terms[other.index].name,
    terms[one.index].name, alias, more)
end

---A distance is made from a light curve, so a supernova may not be in both, whatever their columns are called.
---@param term vela.Term
---@return string[] described its observables, and what they were worked out from
local function described_by(term)
  local described = term:observables()
  if list.contains(described, "m_b_corr") then described = list.join(described, subject.MEASURED) end
  return list.distinct(list.join(described, { OF_SUPERNOVAE[term.name] and "a distance" }))
end

---@param terms vela.Term[]
local function check_each_row_once(terms)
  local describing, checked = {}, {}
  for index, term in ipairs(terms) do
    for _, observable in ipairs(described_by(term)) do
      describing[observable] = list.join(describing[observable] or {}, { index })
    end
  end
  for _, observable in ipairs(list.keys(describing)) do
    local indices = describing[observable]
    if indices[2] and not checked[table.concat(indices, " ")] then
      refuse_shared_rows(list.map(indices, function(index) return terms[index] end))
    end
    checked[table.concat(indices, " ")] = true
  end
end

---Bins do not name their supernovae. Every release that vela knows has some of the same nearby ones.
---@param binned vela.Term
---@param other vela.Term
local function check_bins(binned, other)
  local title, meta = binned.data.meta.bins_of, other.data.meta
  if meta.bins_of == title or meta.diagram or meta.release or (meta.nature or {}).cuts then
    fail("the bins of %s hold supernovae that the table of %s has too, and they would count twice: use one of the two",
      title, other.name)
  end
  note("the bins of %s name no supernovae, so vela cannot tell if the table of %s has any of them", title, other.name)
end

---@param terms vela.Term[]
local function check_zero_points(terms)
  local first_use = {}
  for _, term in ipairs(terms) do
    local zero_point = light_curves.zero_point_of(term.data)
    for _, magnitude in ipairs(list.filter(scale.of(term).standards, Expression.is)) do
      first_use[magnitude] = first_use[magnitude] or zero_point
      if zero_point and first_use[magnitude] ~= zero_point then
        fail("%s is shared by tables with the zero points %s and %s: give each its own M_B, add an offset to one, "
          .. "or state both with :supernovae { zero_point = ... }", formula.of(magnitude), first_use[magnitude],
          zero_point)
      end
    end
  end
end

---@param model vela.Model
local function check_model(model)
  local terms = list.filter(model.terms, function(term) return OF_SUPERNOVAE[term.name] end)
  for _, term in ipairs(terms) do
    for _, other in ipairs(terms) do
      if term.data.meta.bins_of and other ~= term then check_bins(term, other) end
    end
  end
  check_each_row_once(list.filter(model.terms, function(term) return term.data end))
  scale.check_anchored(model.terms)
  blinding.check_model(model)
  check_zero_points(terms)
end

return check_model
