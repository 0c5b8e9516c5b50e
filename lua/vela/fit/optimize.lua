-- The best mode in the user's parameters, with its errors and its rivals.

local Mode = require "vela.fit.mode"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local errors_of = require "vela.fit.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local misfit = require "vela.fit.misfit"
local summit = require "vela.fit.summit"

local FURTHEST_RIVAL = 10 -- in ln p below the best
local LEAST_NARROWING = 3 -- of a member's prior by the data, which then give nine tenths of its precision
local SHORT_VECTOR, LEAST_ROWS = 10, 5 -- members; and rows for each member of a longer one

---BIC charges ln n for each parameter, which is right only where many rows measure it and its prior hardly does.
---@param model vela.Model
---@param best vela.Summit
---@return string? obstacle why there is no BIC
local function bic_obstacle(model, best)
  local function has_no_size(term) return term:is_in_lua() and not term.data end
  if #model.terms == 0 or list.find(model.terms, has_no_size) then return "the number of data is not known" end
  local function is_held_by_prior(member)
    local spread, error = member.prior.spread, best.errors[member.name]
    return spread and (not error or LEAST_NARROWING * error > model.joint:evaluate(spread, best.values))
  end
  for _, parameter in ipairs(list.filter(model.joint.declared, function(whole) return not whole.latent end)) do
    if parameter.is_own or parameter.length > 1 and list.find(parameter.members, is_held_by_prior) then
      return ('"%s" is measured by its prior, and not by the data alone'):format(parameter.name)
    elseif parameter.length > SHORT_VECTOR and LEAST_ROWS * parameter.length > model.size then
      return ('"%s" has a member for every few rows'):format(parameter.name)
    end
  end
  return #model.joint:free() >= model.size and "there are no more data than parameters" or nil
end

---@param tops vela.Top[]
---@return vela.Rival[] rivals
local function rivals_among(tops)
  local distinct = { tops[1] }
  for _, top in ipairs(tops) do
    local function is_same(other) return top == other or errors_of.coincide(top, other) end
    if tops[1].log_density - top.log_density < FURTHEST_RIVAL and not list.find(distinct, is_same) then
      distinct[#distinct + 1] = top
    end
  end
  return list.map(list.slice(distinct, 2), function(top)
    return { values = top.model.space:values(top.coordinates), log_likelihood = top.log_likelihood,
      deficit = tops[1].log_density - top.log_density }
  end)
end

---Finds the highest point of likelihood times prior, in the parameters as you wrote them and with host moduli
---integrated out. With flat priors that is the maximum of the likelihood. It searches from many starts, and names any
---other mode that comes close.
---@param self vela.Model
---@param none? nil it takes no options; a parameter can be given a `start`
---@return vela.Mode
local function optimize(self, none)
  check.instance(self, Model, "what optimize is called on")
  if none ~= nil and (type(none) ~= "table" or next(none)) then
    fail "optimize takes no options; to add a search from elsewhere, give a parameter a `start`"
  end
  local best = summit(self)
  local no_bic = bic_obstacle(self, best)
  local at_best = { at_some = function(value) return { self.joint:evaluate(value, best.values) } end }
  local _, problems = misfit.of(self, at_best, self.dimension)
  return Mode.new(self.quantities, {
    values = best.values,
    errors = best.errors,
    on_bound = best.on_bound,
    rivals = rivals_among(best.tops),
    log_likelihood = best.log_likelihood,
    chi2 = self:chi2(best.values),
    bic = not no_bic and #self.joint:free() * math.log(self.size) - 2 * best.log_likelihood or nil,
    converged = best.converged,
    determined = best.determined,
    problems = problems,
    marks = marks.union(self.marks, { problems[1] and marks.MISFIT }),
    _no_bic = no_bic,
  })
end

return optimize
