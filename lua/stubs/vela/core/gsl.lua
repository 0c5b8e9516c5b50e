---@meta vela.core.gsl

---P is the chance of a value up to the one given, and Q of one above it. `root` needs f to change sign from a to b,
---and gives nil if it does not, or if it meets a value that is no finite number.
---@class vela.core.gsl
---@field gaussian_pdf fun(x: number, sigma: number): number
---@field gaussian_Q fun(x: number, sigma: number): number
---@field ugaussian_Qinv fun(chance: number): number the value that a unit Gaussian exceeds with that chance
---@field gamma_pdf fun(x: number, shape: number, scale: number): number
---@field chisq_Q fun(x: number, degrees: number): number
---@field binomial_P fun(successes: integer, chance: number, trials: integer): number
---@field root fun(f: (fun(x: number): number), a: number, b: number): number?
local gsl = {}

return gsl
