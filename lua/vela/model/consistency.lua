-- Mistakes that only show once the terms of a model stand together.

local Expression = require "vela.model.expression"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local consistency = {}

---Columns of draws that are not quantities.
local RESERVED = { chain = true, draw = true, log_posterior = true }

---@param names string[] of parameters and derived quantities
function consistency.distinct_names(names)
  local seen = {}
  for _, name in ipairs(names) do
    if RESERVED[name] then fail('"%s" names a column of every fit\'s draws: choose another name', name) end
    if seen[name] then
      fail('two parameters are named "%s": use the same object twice to tie them, or rename one', name)
    end
    seen[name] = true
  end
end

---@param term vela.Term
---@return string[] observables the light-curve parameters behind a corrected magnitude included
local function measurements(term)
  local names = term.observables or {}
  return list.positions(names).m_b_corr and list.join(names, { "mB", "x1", "c" }) or names
end

---@param terms vela.Term[]
local function each_supernova_once(terms)
  local owners = {}
  for index, term in ipairs(terms) do
    local names = term.data and term.data:has "name" and term.data:column "name" or {}
    local known_as = term.data and term.data.meta.catalogue or {}
    for _, observable in ipairs(measurements(term)) do
      local owner_of = owners[observable] or {}
      owners[observable] = owner_of
      for i = 1, #names do
        local name = known_as[names[i]] or names[i]
        if name and (owner_of[name] or index) ~= index then
          fail("supernova %s is in two terms, %s and %s, and would count twice", name, terms[owner_of[name]].label,
            term.label)
        elseif name then
          owner_of[name] = index
        end
      end
    end
  end
end

---@param term vela.Term
---@return vela.Parameter[][] scales the parameters of its H0 and of each M_B
local function scales(term)
  return list.map(list.join(term.M_B or {}, { term.H0 }), function(scale)
    return Expression.find({ Expression.of(scale) }, "parameter")
  end)
end

---A flow measures M_B − 5 log10 H0, so one of them must be fixed or known from elsewhere.
---@param terms vela.Term[]
local function anchored_scale(terms)
  local known, floating = {}, list.filter(terms, function(term) return term.H0 end)
  local function learn(parameters)
    for _, parameter in ipairs(parameters or {}) do known[parameter] = true end
  end
  local function pinned(term)
    for _, parameters in ipairs(scales(term)) do
      if #list.filter(parameters, function(p) return p.prior.vague and not known[p] end) == 0 then return true end
    end
    return false
  end
  for _, term in ipairs(terms) do
    if not term.H0 then
      learn(Expression.find({ term.log_likelihood }, "parameter"))
      learn(term.parameters)
    end
  end
  repeat
    local before = #floating
    floating = list.filter(floating, function(term)
      if not pinned(term) then return true end
      learn(list.join(table.unpack(scales(term))))
    end)
  until #floating == before
  if floating[1] then
    fail("H0 and M_B are both free in %s with nothing to anchor them: add calibrators that share its M_B, "
      .. "fix one (H0 = 70), or give one a normal prior", floating[1].label)
  end
end

---@param terms vela.Term[]
local function one_zero_point_per_magnitude(terms)
  local first_use = {}
  for _, term in ipairs(terms) do
    local zero_point = term.data and term.data.meta.zero_point
    for _, magnitude in ipairs(zero_point and term.M_B or {}) do
      first_use[magnitude] = first_use[magnitude] or zero_point
      if first_use[magnitude] ~= zero_point then
        fail("%s is shared by tables with the zero points %s and %s: give each its own M_B, add an offset to one, "
          .. "or state both with :supernovae { zero_point = ... }",
          Expression.formula(magnitude), first_use[magnitude], zero_point)
      end
    end
  end
end

---@param terms vela.Term[]
function consistency.of_terms(terms)
  each_supernova_once(terms)
  anchored_scale(terms)
  one_zero_point_per_magnitude(terms)
end

---Weights must sum to 1 everywhere, so they are tried at the start and at points around it.
---@param model vela.Model
---@param term vela.Term
function consistency.of_weights(model, term)
  for trial = 0, term.weights and 3 or -1 do
    local position = list.map(model:_start(), function(u, i) return u + trial * math.sin(trial + i) end)
    local sum = model:_evaluate(term.weights, model:_values(position))
    local least, most = sum, sum
    if type(sum) ~= "number" then least, most = sum:min(), sum:max() end
    if not (math.abs(least - 1) < 1e-9 and math.abs(most - 1) < 1e-9) then
      fail("the mixture weights of %s must sum to 1, but can sum to %.10g; write the last as 1 minus the others",
        term.label, 1 - least > most - 1 and least or most)
    end
  end
end

return consistency
