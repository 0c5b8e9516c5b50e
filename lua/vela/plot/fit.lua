-- The methods of a fit that plot it.

local Samples = require "vela.plot.samples"
local corner = require "vela.plot.corner"
local trace = require "vela.plot.trace"

local methods = {}

---A corner plot: each parameter's density, and the 68 and 95 % contours of each pair. `fit:corner { "H0", "f_old" }`,
---or with populations overlaid, `fit:corner({ "M_B", "R_B" }, { populations = { "old", "young" } })`.
---@param self vela.Fit
---@param names? string[] by default, all but the host moduli and long vectors
---@param options? vela.CornerOptions these may also stand among the names
---@return vela.Plot
function methods.corner(self, names, options)
  options = Samples._arguments(names, options, corner.OPTIONS, "corner")
  options[1] = self
  return (corner.corner(options))
end

---Each chain's draws in order, beside each chain's density, to see how well they mix.
---@param self vela.Fit
---@param names? string[] by default, all but the host moduli and long vectors
---@param options? vela.FigureOptions
---@return vela.Plot
function methods.trace(self, names, options)
  return (trace(self, Samples._arguments(names, options, { "names", "title", "size", "marks" }, "trace")))
end

return methods
