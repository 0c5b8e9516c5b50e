-- Several fits of the same data, side by side.

local Draws = require "vela.checking.draws"
local Evidence = require "vela.checking.evidence"
local Fit = require "vela.fit.fit"
local Loo = require "vela.checking.loo"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local observations = require "vela.checking.observations"
local printout = require "vela.checking.printout"

local FIGURES = { "parameters", "elpd", "elpd_error", "d_elpd", "d_elpd_error", "p_loo", "worst_k", "log_evidence",
  "log_evidence_error", "sensitivity", "d_log_evidence", "d_log_evidence_error", "d_log_evidence_halved", "bic",
  "d_bic" }

---Fits side by side. Each `d_` column is the difference from the best fit by that measure.
---@class vela.Comparison
---@field table vela.Table a row a fit: `name`, `parameters`, `elpd`, `log_evidence`, `bic`, errors and differences
---@field loo table<string, vela.Loo> by name; empty where LOO is not possible
---@field evidence table<string, vela.Evidence> by name, for the fits that have one
---@field problems string[]
---@field marks string[]
local Comparison = { __name = "vela.Comparison" }
Comparison.__index = Comparison

---@param format string
---@param value number?
---@param error number?
---@return string
local function cell(format, value, error)
  if not value then return "–" end
  return value == 0 and error == 0 and "best" or format:format(value, error)
end

function Comparison:__tostring()
  local rows = {}
  for i, row in self.table:rows() do
    rows[i] = { row.name, tostring(row.parameters), cell("%.1f ± %.1f", row.d_elpd, row.d_elpd_error),
      cell("%.2f", row.worst_k), cell("%.2f ± %.2f", row.d_log_evidence, row.d_log_evidence_error),
      cell("%+.1f", row.d_log_evidence_halved), cell("%+.1f", row.d_bic, 0) }
  end
  return printout.of(self, { headline = ("Comparison of %d fits"):format(#rows), rows = rows, align = "lrrrrrr",
    header = { "", "parameters", "Δelpd", "Pareto k", "Δln Z", "priors halved", "ΔBIC" },
    legend = 'Higher elpd and ln Z are better, and lower BIC. "Priors halved" is Δln Z with all priors half as wide.' })
end

---@class (private) vela.Entry
---@field name string
---@field fit vela.Fit
---@field model vela.Model
---@field draws vela.Draws
---@field [string] any the figures

---@param given any
---@return vela.Entry[]
local function entries_of(given)
  local keys = list.is_plain(given) and list.keys(given) or {}
  if #keys < 2 then fail "compare takes two or more fits, as in vela.compare { A = first, B = second }" end
  local seen = {}
  return list.map(keys, function(key)
    local label, fit = math.type(key) and "fit " .. key or key, given[key]
    if list.is_plain(fit) then label, fit = fit[1], fit[2] end
    if seen[check.text(label, "the name of a fit")] then fail('two fits are named "%s"', label) end
    seen[label] = true
    local draws = Draws.of(check.instance(fit, Fit, label), "comparing " .. label)
    return { name = label, fit = fit, model = draws.model, draws = draws, parameters = #draws.model.joint:free() }
  end)
end

---@param entries vela.Entry[]
---@param merit fun(entry: vela.Entry): number
---@return vela.Entry
local function best_of(entries, merit) return list.sorted_by(entries, function(entry) return -merit(entry) end)[1] end

---@param label string
---@param problems string[]
function Comparison:_remark(label, problems)
  for _, problem in ipairs(problems) do table.insert(self.problems, ("%s: %s"):format(label, problem)) end
end

---@param loo vela.Loo
---@return vela.Column elpd of each unit, in an order that all fits share
---@return string units what they hold
local function aligned(loo)
  local keys = column.new(loo._keys)
  local order = keys:_order()
  return loo.pointwise:column("elpd"):take(order), keys:take(order):pack()
end

---@param entries vela.Entry[]
function Comparison:_add_loo(entries)
  for _, entry in ipairs(entries) do
    local obstacle = Loo._obstacle(entry.model)
    if obstacle then return self:_remark("No LOO", { ("in %s, %s."):format(entry.name, obstacle) }) end
  end
  local loos = {}
  for i, entry in ipairs(entries) do
    local loo, obstacle = Loo._attempt(entry.draws)
    if not loo then return self:_remark("No LOO", { ("in %s, %s."):format(entry.name, obstacle) }) end
    loos[i], entry.pointwise, entry.units = loo, aligned(loo)
    if entry.units ~= entries[1].units then
      return self:_remark("No LOO", { ("%s and %s group their rows into different units."):format(
        entries[1].name, entry.name) })
    end
  end
  local best = best_of(entries, function(entry) return entry.pointwise:sum() end)
  for i, entry in ipairs(entries) do
    local loo, differences = loos[i], entry.pointwise - best.pointwise
    entry.elpd, entry.elpd_error, entry.p_loo, entry.worst_k = loo.elpd, loo.error, loo.p_loo, loo.worst_k
    entry.d_elpd, entry.d_elpd_error, self.loo[entry.name] = differences:sum(), Loo._error(differences), loo
    self:_remark(entry.name, loo.problems)
  end
end

---@param entries vela.Entry[]
function Comparison:_add_evidence(entries)
  local proper = list.filter(entries, function(entry)
    local obstacle = Evidence._obstacle(entry.draws)
    self:_remark(entry.name, { obstacle and ("There is no evidence, as %s."):format(obstacle) })
    return not obstacle
  end)
  for _, entry in ipairs(proper) do
    local evidence = entry.fit:evidence()
    entry.log_evidence, entry.log_evidence_error = evidence.log_evidence, evidence.error
    entry.sensitivity, self.evidence[entry.name] = evidence.sensitivity, evidence
    self:_remark(entry.name, evidence.problems)
  end
  if #proper < 2 then return end
  local best = best_of(proper, function(entry) return entry.log_evidence end)
  for _, entry in ipairs(proper) do
    entry.d_log_evidence = entry.log_evidence - best.log_evidence
    entry.d_log_evidence_error = entry == best and 0.0
      or math.sqrt(entry.log_evidence_error ^ 2 + best.log_evidence_error ^ 2)
    entry.d_log_evidence_halved = entry.d_log_evidence + entry.sensitivity - best.sensitivity
  end
end

---@param entries vela.Entry[]
function Comparison:_add_bic(entries)
  local found = list.filter(entries, function(entry)
    local is_found, mode = errors.try(entry.model.optimize, entry.model)
    entry.bic = is_found and mode.converged and mode.bic or nil
    local detail = is_found and "" or (" (%s)"):format(mode:gsub("^[^\n]-:%d+: ", ""))
    local cause = is_found and mode._no_bic or "the search for the mode failed" .. detail
    if not entry.bic then self:_remark(entry.name, { ("There is no BIC, as %s."):format(cause) }) end
    return entry.bic
  end)
  if #found < 2 then return end
  local best = best_of(found, function(entry) return -entry.bic end)
  for _, entry in ipairs(found) do entry.d_bic = entry.bic - best.bic end
end

---Compares fits by LOO, evidence and BIC: `vela.compare { A = first, B = second }`, or in an order of your own,
---`vela.compare { { "B", second }, { "A", first } }`. They must model the same observables of the same rows.
---@param fits table<string, vela.Fit>|{ [1]: string, [2]: vela.Fit }[]
---@return vela.Comparison
local function compare(fits)
  local entries = entries_of(fits)
  local self = setmetatable({ loo = {}, evidence = {}, problems = {}, marks = {} }, Comparison)
  for _, entry in ipairs(entries) do
    local difference = entry ~= entries[1] and observations.difference(entries[1], entry)
    if difference then fail("fits compare only if they model the same observables of the same rows: %s", difference) end
    self.marks = marks.union(self.marks, entry.draws.marks)
    self:_remark(entry.name, entry.fit:_record().problems)
  end
  self:_add_loo(entries)
  self:_add_evidence(entries)
  self:_add_bic(entries)
  self.table = Table._of_rows(list.join({ "name" }, FIGURES), entries, self.marks)
  return self
end

return compare
