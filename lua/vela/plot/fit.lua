-- The methods of a fit that plot it.

---@class vela.Fit
local Fit = require "vela.fit.fit"
local Samples = require "vela.plot.samples"
local corner = require "vela.plot.corner"
local trace = require "vela.plot.trace"

---A corner plot: each parameter's density, and the 68 and 95 % contours of each pair. `fit:corner { "H0", "f_old" }`,
---or with populations overlaid, `fit:corner({ "M_B", "R_B" }, { populations = { "old", "young" } })`.
---@param names? string[] by default, all but the host moduli
---@param options? vela.CornerOptions these may also stand among the names
---@return vela.Plot
function Fit:corner(names, options)
  options = Samples._arguments(names, options, corner.OPTIONS, "corner")
  options[1] = self
  return corner.corner(options)
end

---Each chain's draws in order, beside each chain's density, to see how well they mix.
---@param names? string[] by default, all but the host moduli
---@param options? vela.FigureOptions
---@return vela.Plot
function Fit:trace(names, options)
  return trace(self, Samples._arguments(names, options, { "names", "title", "size", "marks" }, "trace"))
end
