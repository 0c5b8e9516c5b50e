-- Blinding: the secrets that VELA_BLIND adds to distances, and the refusal of what would give them away. Calibrators
-- take `offset` and a free cosmology `shifts`, and both mark their results. No secret is ever kept in a table or shown.

local Expression = require "vela.model.expression"
local background = require "vela.cosmology.background"
local compile = require "vela.model.compile"
local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local formula = require "vela.model.formula"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local scale = require "vela.cosmology.scale"

local blinding = {}

local LARGEST_OFFSET = 0.25 -- mag, which is 12 % in H0
local LEAST_Z = 1e-9 -- at z = 0, a ratio of distances would be 0 / 0
local USUAL = { Omega_m = 0.315, w0 = -1, wa = 0 }
local LARGEST_CHANGES = { Omega_m = 0.06, w0 = 0.2, wa = 0.6 }
-- What the offset hides, and what the shifts hide; and the columns that would give the offset away.
local SECRETS = list.positions { "H0", "H_0", "h0", "h_0", "H", "h" }
local SHIFTED_SECRETS = list.positions { "Omega_m", "w", "w0", "wa", "q0" }
local TRUE_DISTANCES = { "CEPH_DIST", "MU_SH0ES" }
local BLINDERS = "vela.likelihood.calibrators or vela.likelihood.ladder"

---@return boolean
function blinding.is_on() return marks.has(marks.of_run(), marks.BLINDED) end

---@param purpose string
---@return number secret from −1 to 1: 0 without a passphrase, else uniform over passphrases
local function secret(purpose)
  if not blinding.is_on() then return 0 end
  local passphrase = os.getenv(marks.PASSPHRASE)
  return 2 * (tonumber(digest.sha256(purpose .. "\n" .. passphrase):sub(1, 12), 16) / 2 ^ 48) - 1
end

---@return number offset of every calibrator's distance, in magnitudes
---@return string[] marks of whatever takes it
function blinding.offset()
  return LARGEST_OFFSET * secret "vela blinding", blinding.is_on() and { marks.BLINDED } or {}
end

---@return table<string, number> values of the secret cosmology
local function secret_cosmology()
  local other = {}
  for name, largest in pairs(LARGEST_CHANGES) do
    other[name] = USUAL[name] + largest * secret("vela blinding of " .. name)
  end
  return other
end

---How much further a secret cosmology puts supernovae than the usual one does. It vanishes nearby, so H0 keeps its
---own blinding.
---@param z vela.Expression constant, and positive
---@return number|vela.Column shifts in magnitudes
function blinding.shifts(z)
  if not blinding.is_on() then return 0 end
  return compile.evaluate(background.moduli(secret_cosmology(), z, z) - background.moduli(USUAL, z, z))
end

---The same for a distance.
---@param kind "D_M"|"D_H"
---@param z vela.Expression constant
---@return number|vela.Column ratios of the secret cosmology's to the usual one's
function blinding.ratios(kind, z)
  local at = compile.column(Expression.apply("max", z, LEAST_Z))
  return compile.evaluate(background.distances(secret_cosmology(), kind, at) / background.distances(USUAL, kind, at))
end

---@param holder vela.Model|vela.Fit
---@param secrets table<string, any>
---@return string? name of its quantity that is one of those
local function secret_of(holder, secrets)
  local found = list.find(holder.quantities, function(quantity)
    return secrets[(quantity.vector or quantity.name):match "[^.]*$"]
  end)
  return found and found.name
end

---What is known of M_B or H0 from outside is not blinded: alone it gives the true H0, and beside the calibrators it
---pulls against their offset. BAO and the CMB may give an H0 of their own, as long as supernovae add nothing to it.
---@param model vela.Model that measures H0
local function check_nothing_known(model)
  local is_calibrated, slots, outside = scale.is_calibrated(model), {}, {}
  for _, term in ipairs(model.terms) do
    local own = scale.of(term)
    local H0 = Expression.of(own.H0 or own.anchored_H0 or 0)
    if is_calibrated or not own.is_public then slots = list.join(slots, own.standards) end
    if is_calibrated and H0.varies then table.insert(slots, H0) end
    if not term.data then outside = list.join(outside, Expression.find({ term.log_likelihood }, "parameter")) end
  end
  local function is_free(parameter) return parameter.prior.vague and not list.contains(outside, parameter) end
  local function is_held(slot) return not list.find(Expression.find({ slot }, "parameter"), is_free) end
  local held = list.find(slots, is_held)
  if held then
    fail("VELA_BLIND is set, but a fixed value, a prior or an outside measurement holds %s, and would give the true "
      .. "H0 away: while blinded, give M_B and H0 uniform priors and nothing else", formula.of(Expression.of(held)))
  end
end

---@class (private) vela.Operation
---@field is_free? fun(part: vela.Expression): boolean for a distance, whether its cosmology has a free shape

---@param expression vela.Expression
---@return boolean
local function is_shifted(expression) return marks.has(Expression.marks(expression), marks.BLINDED) end

---@param part vela.Expression a D_M or D_H
---@return boolean
local function is_true_distance(part) return Expression.operations[part.op].is_free(part) and not is_shifted(part) end

---One number with no table is an outside measurement, and may stay as it is. Many a weight is named w.
---@param term vela.Term
---@return vela.Parameter? secret that it measures by an expansion written by hand
local function bare_secret_of(term)
  local is_outside = not term.data and term.size == 1 and not term:is_in_lua()
  if is_outside or is_shifted(term.log_likelihood) then return nil end
  return list.find(Expression.find({ term.log_likelihood }, "parameter"), function(parameter)
    return SHIFTED_SECRETS[parameter.name] ~= nil and parameter.name ~= "w"
  end)
end

---Only BAO and the CMB may meet a free cosmology unshifted. And no result may be shifted, which would make it true.
---@param model vela.Model
local function check_shifts(model)
  local private = list.filter(model.terms, function(term) return not scale.of(term).is_public end)
  local roots = list.map(private, function(term) return term.log_likelihood end)
  if list.find(list.join(Expression.find(roots, "D_M"), Expression.find(roots, "D_H")), is_true_distance) then
    fail('VELA_BLIND is set, and blinds D_M and H only at the redshifts of a table: give the likelihood its data, and '
      .. 'write vela.column "z" for the redshifts')
  end
  if list.find(Expression.find(model.joint.expressions, "modulus"), is_shifted) then
    fail("VELA_BLIND is set, but a derived modulus of a free cosmology would be the true one: derive it from "
      .. "cosmology:D_M, which follows the blinded parameters")
  end
  for _, term in ipairs(private) do
    if term.data and term.data.meta.is_shifted and term.name ~= "distances" and is_shifted(term.log_likelihood) then
      fail("this diagram is blinded already, and a %s likelihood would blind it twice: use distances", term.name)
    end
    local bare = bare_secret_of(term)
    if bare then
      fail("VELA_BLIND is set, but nothing blinds %s in this %s likelihood: take its distances from a vela.cosmology "
        .. "that holds that parameter", bare.name, term.name)
    end
  end
end

---@param model vela.Model
function blinding.check_model(model)
  if not (blinding.is_on() and model.terms[1]) then return end
  if model.terms[1].edition > 1 then check_shifts(model) end
  for _, name in ipairs(TRUE_DISTANCES) do
    if list.find(model.terms, function(term) return term:reads(name) end) then
      fail('VELA_BLIND is set, but column "%s" holds distances that are not blinded: use %s', name, BLINDERS)
    end
  end
  local scales = list.map(model.terms, scale.of)
  local has_free_H0 = list.find(scales, function(own) return Expression.of(own.H0 or own.anchored_H0 or 0).varies end)
  local name = has_free_H0 and "H0" or secret_of(model, SECRETS)
  if not name then return end
  if not list.find(scales, function(own) return own.is_calibrated or own.is_public end) then
    fail("VELA_BLIND is set, but nothing in this model blinds %s: anchor it by %s, or fix it", name, BLINDERS)
  end
  check_nothing_known(model)
end

---@param fit vela.Fit just opened
---@param path string
function blinding.check_loaded(fit, path)
  if not blinding.is_on() or marks.has(fit.marks, marks.BLINDED) then return end
  local name = secret_of(fit, SECRETS) or secret_of(fit, SHIFTED_SECRETS)
  if name then fail("VELA_BLIND is set, but the fit in %s was not blinded, and holds the true %s", path, name) end
end

---@param fit vela.Fit
---@param difference string between its model and the one that this run makes
---@return string
function blinding.explain_mismatch(fit, difference)
  if not marks.has(fit.marks, marks.BLINDED) then
    return blinding.is_on() and "the fit was not blinded, so it needs VELA_BLIND to be unset" or difference
  end
  if not blinding.is_on() then return "the fit is blinded, and needs its passphrase in VELA_BLIND" end
  return difference .. "; is VELA_BLIND the passphrase that blinded it?"
end

return blinding
