local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population ---@class vela.Population
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local kernel = require "vela.sn.population.kernel"
local selection = require "vela.sn.population.selection"
local vector = require "vela.model.vector"

---One colour is taken as a range this far to either side, in mag.
local HAIR = 1e-4

-- The arguments are tau, gamma, c_int and sigma_c_int; the detail is the range of colour, and a colour's error.
Expression._operations.mean_reddening = { arity = 4, lower = function(args, detail)
  local cuts = { c = { check.number(detail[1], "lo of c"), check.number(detail[2], "hi of c") } }
  if cuts.c[1] >= cuts.c[2] then fail("c needs lo < hi") end
  assert(Expression.common_length(args) == 1, "a slot is not a scalar")
  local tau, gamma, measured = args[1], vector.element(args[2], 1), { var_c = check.number(detail[3], "error") ^ 2 }
  local function log_chance(mean, shape)
    local gate = selection.gate(cuts, measured,
      { weight = 1, tau = mean, gamma = shape, c_int = args[3], sigma_c_int = args[4] })
    return kernel.new("selection", {}, { gate }, { 1 }, cuts):total()
  end
  -- E times a gamma density is tau times the gamma density of the next shape and the same rate.
  return tau * functions.exp(log_chance(tau * (gamma + 1) / gamma, gamma + 1) - log_chance(tau, gamma))
end }

---@class vela.ReddeningOptions
---@field c number|number[] one observed colour, or a range `{ lo, hi }`
---@field error? number the measurement error of a colour; 0 unless given

---The mean E(B−V) of this population's supernovae of a given observed colour, as an expression
---for `derived` in `vela.model`.
---@param options vela.ReddeningOptions
---@return vela.Expression
function Population:mean_reddening(options)
  options = check.options(options, { "c", "error" }, "mean_reddening")
  local c = type(options.c) == "table" and options.c or { check.number(options.c, "c") - HAIR, options.c + HAIR }
  local slots = { self.tau, self.gamma, self.c_int, self.sigma_c_int }
  for _, slot in ipairs(slots) do
    if Expression.is(slot) and (slot.unbound or slot.length > 1) then
      fail("the mean reddening of %s differs between supernovae", self.name)
    end
  end
  return Expression.make("mean_reddening", slots, { c[1], c[2], options.error or 0 })
end
