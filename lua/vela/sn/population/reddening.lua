local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population ---@class vela.Population
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local kernel = require "vela.sn.population.kernel"
local selection = require "vela.sn.population.selection"

---One colour is taken as a range this far to either side, in mag.
local HAIR = 1e-4

---@class vela.ReddeningOptions
---@field c number|number[] one observed colour, or a range `{ lo, hi }`
---@field error? number the measurement error of a colour; 0 unless given

---The mean E(B−V) of this population's supernovae of a given observed colour, as an expression
---for `derived` in `vela.model`.
---@param options vela.ReddeningOptions
---@return vela.Expression
function Population:mean_reddening(options)
  options = check.options(options, { "c", "error" }, "mean_reddening")
  local c = options.c
  local cuts = { c = type(c) == "table" and c or { check.number(c, "c") - HAIR, c + HAIR } }
  if check.number(cuts.c[1], "lo of c") >= check.number(cuts.c[2], "hi of c") then fail("c needs lo < hi") end
  local measured = { var_c = check.number(options.error or 0, "error") ^ 2 }
  local function log_chance(tau, gamma)
    local gate = selection.gate(cuts, measured,
      { weight = 1, tau = tau, gamma = gamma, c_int = self.c_int, sigma_c_int = self.sigma_c_int })
    for _, input in pairs(gate) do
      if Expression.of(input).unbound then fail("the mean reddening of %s differs between supernovae", self.name) end
    end
    return kernel.new("selection", {}, { gate }, { 1 }, cuts):total()
  end
  -- E times a gamma density is tau times the gamma density of the next shape and the same rate.
  local next_shape = self.gamma + 1
  return self.tau * functions.exp(log_chance(self.tau * next_shape / self.gamma, next_shape)
    - log_chance(self.tau, self.gamma))
end
