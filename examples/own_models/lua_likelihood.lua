-- A likelihood written as a plain Lua function, which the ensemble sampler takes: the calibrators' colours
-- as a Gaussian with a different width on each side.
local vela = require "vela"
local parameter, uniform = vela.parameter, vela.prior.uniform

local calibrators = vela.data.pantheon_plus():supernovae():where(function(sn) return sn.calibrator end)
local colours = calibrators:column "c":list()

local function log_likelihood(p)
  local sum = #colours * math.log(math.sqrt(2 / math.pi) / (p.blue + p.red))
  for _, c in ipairs(colours) do sum = sum - ((c - p.peak) / (c < p.peak and p.blue or p.red)) ^ 2 / 2 end
  return sum
end

print(vela.model {
  vela.likelihood.custom { data = calibrators, log_likelihood = log_likelihood, parameters = {
    parameter("peak", uniform(-0.3, 0.3)), parameter("blue", uniform(0, 0.3)), parameter("red", uniform(0, 0.3)) } },
}:sample())
