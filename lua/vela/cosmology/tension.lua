local check = require "vela.base.check"
local fail = require "vela.base.fail"
local gaussians = require "vela.checking.gaussians"
local gsl = require "vela.core.gsl"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local observations = require "vela.checking.observations"
local scale = require "vela.cosmology.scale"

local PLANCK = { 67.4, 0.5 } -- H0 in flat ΛCDM, from Planck 2018 results VI
local FURTHEST = 25 -- sigmas; beyond it chances underflow, and only the nearest mode counts

---@class (private) vela.Measurement
---@field parts vela.Normal[] its distribution
---@field terms vela.Term[] where they are known
---@field tables { data: vela.Table, measured: string[] }[]
---@field model? vela.Model

---@param fit vela.Fit
---@return vela.Measurement
local function of_fit(fit)
  if marks.has(fit.marks, marks.UNCONVERGED) then
    fail "this fit has NOT CONVERGED, which a tension could not show: go on with fit:extend{}"
  end
  local flaw = list.find({ marks.MISFIT, marks.CONFLICT }, function(mark) return marks.has(fit.marks, mark) end)
  if flaw then fail("this fit is marked %s, which a tension could not show: see its problems", flaw) end
  if marks.has(fit.marks, marks.BLINDED) and fit.model and not scale.is_calibrated(fit.model) then
    fail "blinding moves this fit's H0 by another amount than the calibrators', so it has no tension: unblind first"
  end
  local H0 = fit:summary().H0 or fail "this fit has no parameter named H0: give { value, error }"
  local terms = fit.model and fit.model.terms or {}
  local tables = list.map(list.filter(terms, function(term) return term.data end), function(term)
    return { data = term.data, measured = term:is_in_lua() and term.data:names() or term:observed_columns() }
  end)
  return { parts = gaussians.of(fit:draws "H0", H0.ess_bulk), terms = terms, tables = tables, model = fit.model }
end

---@param given any
---@return vela.Measurement
local function measurement(given)
  local class = type(given) == "table" and getmetatable(given)
  if class and class.__name == "vela.LadderFit" then
    if not given.H0 then fail "this fit has no H0: it needs both calibrators and a flow" end
    return { parts = { { weight = 1, mean = given.H0, sd = given.H0_error } }, terms = {},
      tables = { { data = given._data, measured = { "m_b_corr" } } } }
  elseif class and class.summary then
    return of_fit(given)
  elseif class ~= nil or #given ~= 2 then
    fail("vela.tension takes a fit or { value, error }, not %s", check.describe(given))
  end
  if check.number(given[2], "an error") < 0 then fail("an error cannot be negative, but is %g", given[2]) end
  local part = { weight = 1, mean = check.number(given[1], "a value"), sd = given[2] }
  return { parts = { part }, terms = {}, tables = {} }
end

---@param own vela.Measurement
---@return boolean
local function has_cmb(own) return list.find(own.terms, function(term) return term.name == "cmb" end) ~= nil end

---@param own vela.Measurement
---@param other vela.Measurement
---@return string? value that of `other`, if `own` has it as a prior or as an outside measurement
local function held_value(own, other)
  local mean, sd = other.parts[1].mean, other.parts[1].sd
  local as_prior = own.model and list.find(own.model.parameters, function(parameter)
    return parameter.prior.centre == mean and parameter.prior.spread == sd
  end)
  local as_term = list.find(own.terms, function(term)
    return (term.options.mean == mean or term.options.value == mean) and term.options.sigma == sd
  end)
  return (as_prior or as_term) and ("%g ± %g"):format(mean, sd) or nil
end

---@param own vela.Measurement
---@return string[] keys of what it measures without a table
local function outside_keys(own)
  local terms = list.filter(own.terms, function(term) return not term.data end)
  return list.map(list.flatten(list.map(terms, observations.of_term)), function(found) return found.key end)
end

---@param first vela.Measurement
---@param second vela.Measurement
---@return string? datum one that both rest on
local function shared_datum(first, second)
  if has_cmb(first) and has_cmb(second) then return "the CMB" end
  for _, ours in ipairs(first.tables) do
    for _, theirs in ipairs(second.tables) do
      local row = observations.shared_row(ours, theirs)
      if row then return row end
    end
  end
  local is_theirs = list.positions(outside_keys(second))
  if list.find(outside_keys(first), function(key) return is_theirs[key] end) then return "an outside measurement" end
  return held_value(first, second) or held_value(second, first)
end

---@param first vela.Normal[]
---@param second vela.Normal[]
---@return number sigmas the Gaussian equivalent of the chance of a difference that is less likely than none
local function sigmas_between(first, second)
  local difference, nearest = {}, math.huge
  for _, a in ipairs(first) do
    for _, b in ipairs(second) do
      local part = { weight = a.weight * b.weight, mean = a.mean - b.mean, sd = math.sqrt(a.sd ^ 2 + b.sd ^ 2) }
      if part.sd == 0 then fail "two values without errors have no tension" end
      table.insert(difference, part)
      nearest = math.min(nearest, math.abs(part.mean) / part.sd)
    end
  end
  if #difference == 1 or nearest > FURTHEST then return nearest end
  return math.abs(gsl.ugaussian_Qinv(gaussians.chance_beyond(difference, 0) / 2))
end

---How many Gaussian sigmas lie between two independent measurements. Of a fit it takes H0, with all its modes and its
---tails. Two that share data are refused.
---@param measured vela.Fit|vela.LadderFit|number[] a fit, or { value, error }
---@param reference? vela.Fit|vela.LadderFit|number[] Planck's H0, { 67.4, 0.5 }, unless given
---@return number
local function tension(measured, reference)
  local first, second = measurement(measured), measurement(reference or PLANCK)
  if marks.has(measured.marks, marks.BLINDED) ~= marks.has((reference or PLANCK).marks, marks.BLINDED) then
    fail "a blinded H0 has no tension with one that is not blinded: compare two blinded fits, or unblind first"
  end
  local shared = not reference and has_cmb(first) and "the CMB" or shared_datum(first, second)
  if shared then
    fail("a tension needs independent measurements, but this fit and %s both rest on %s: fit one without what they "
      .. "share, or give { value, error } if that is too little to matter",
      reference and "the other" or "Planck's H0", shared)
  end
  return sigmas_between(first.parts, second.parts)
end

return tension
