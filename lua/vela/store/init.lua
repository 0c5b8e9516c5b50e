-- Keeping fits, and handing them to other programs. The work is loaded on first use.

local Fit = require "vela.fit.fit"
local Matrix = require "vela.table.matrix"
local Model = require "vela.model.model"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local output = require "vela.base.output"
local quantities = require "vela.model.quantities"
local sample = require "vela.fit.sample"

local store = {}

---Writes the fit, with its model and that model's tables, to a folder that `vela.load` reopens and GetDist reads, all
---at once or not at all. It replaces a fit saved there before, and never a file of yours.
---@param self vela.Fit
---@param folder string a relative path lies under `--out`
---@return string path where it went
function store.save(self, folder)
  check.instance(self, Fit, "what save is called on")
  local path = output.locate(folder)
  if not output.repeating then require("vela.store.saved").write(self, path) end
  return path
end

---Reopens a saved fit, with the very same draws and with its model, so that every method of a fit works.
---@param folder string as given to `fit:save`
---@param model? vela.Model for a fit saved without one, as with a likelihood written in Lua; refused if it is another
---@return vela.Fit
function store.load(folder, model)
  if model ~= nil then check.instance(model, Model, "the second argument of vela.load") end
  return require("vela.store.saved").read(output.locate(folder), model)
end

---@type vela.Keeper
local KEEPER = { save = store.save, checkpoint = function(...) return require("vela.store.checkpoint").open(...) end }

---Draws from the posterior until every quantity has R-hat < 1.01 and enough effective draws. At the prompt, Ctrl-C
---gives the draws so far.
---@param self vela.Model
---@param given? vela.SampleOptions
---@return vela.Fit
function store.sample(self, given) return (sample.start(self, given, KEEPER)) end

---Samples on, adding to this very fit. Without options, a fit that was interrupted or ran out of draws goes on
---towards its target, and one that has converged goes on to twice its `ess`.
---@param self vela.Fit
---@param given? vela.ExtendOptions
---@return vela.Fit self
function store.extend(self, given)
  return sample.extend(check.instance(self, Fit, "what extend is called on"), given, KEEPER)
end

---The posterior covariance of some quantities, in the order given: `fit:covariance { "w0", "wa" }`.
---@param self vela.Fit
---@param names string[] a vector's name stands for all its members
---@return vela.Matrix
function store.covariance(self, names)
  if not list.is_plain(names) or not names[1] then fail 'covariance takes a list of names, such as { "a", "b" }' end
  return Matrix._covariance(list.map(quantities.expand(self.quantities, names), function(n) return self:draws(n) end))
end

---The table that one of the fit's likelihoods was given, with its covariance and its facts.
---@param self vela.Fit
---@param index? integer the likelihood's place in `vela.model`; the first unless given
---@return vela.Table
function store.data(self, index)
  local terms = self:_need_model "data".terms
  local term = terms[check.count(index or 1, "the number of a likelihood", 1, #terms)]
  return term.data or fail("likelihood %d, %s, has no table", index or 1, term.name)
end

---@class vela.TabulateOptions
---@field [integer] { [1]: vela.Text, [2]: vela.Fit|table } each column's label, and its fit or published values. Those
---are given by name, each as `{ value, error }`, `{ value, above, below }`, a number, or text such as "70.50 ± 1.10"
---or "< 0.04"
---@field names? string[] the rows; by default those with a published value, or else all but host moduli and long
---vectors
---@field interval? "sd"|"percentiles" mean ± sd, the default; or the median and the 16th and 84th percentiles

---Sets fits and published values side by side, to print or to save as LaTeX or Markdown:
---`vela.tabulate { { "A", a }, { "B", b }, { "SH0ES", { H0 = { 73.04, 1.04 } } } }`. A blinded run hides published
---values.
---@param options vela.TabulateOptions
---@return vela.Tabulation
function store.tabulate(options) return require("vela.store.tabulation")._new(options) end

return store
