-- Keeping fits, and handing them to other programs.

local check = require "vela.base.check"
local output = require "vela.base.output"

---@class vela.Fit
local Fit = require "vela.fit.fit"

require "vela.store.provenance"

---Writes the fit to a folder that `vela.load` reopens and GetDist reads, all at once or not at all. It replaces a fit
---saved there before, and never a file of yours.
---@param folder string a relative path lies under `--out`
---@return string path where it went
function Fit:save(folder)
  check.instance(self, Fit, "what save is called on")
  local path = output.locate(folder)
  if not output.repeating then require("vela.store.saved").write(self, path) end
  return path
end

---Reopens a saved fit, with the very same draws, for summaries, tables and plots. It has no model.
---@param folder string as given to `fit:save`
---@return vela.Fit
local function load(folder) return require("vela.store.saved").read(output.locate(folder)) end

---@class vela.TabulateOptions
---@field [integer] { [1]: string, [2]: vela.Fit } each column's label and fit
---@field names? string[] the rows; by default every quantity but the host moduli
---@field interval? "sd"|"percentiles" mean ± sd, the default; or the median and the 16th and 84th percentiles

---Sets fits side by side, to print or to save as LaTeX or Markdown: `vela.tabulate { { "A", a }, { "B", b } }`.
---@param options vela.TabulateOptions
---@return vela.Tabulation
local function tabulate(options) return require("vela.store.tabulation")._new(options) end

return { load = load, tabulate = tabulate }
