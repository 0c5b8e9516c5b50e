-- Draws from a posterior, and what can be asked of them.

local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local diagnostics = require "vela.core.diagnostics"
local errors = require "vela.base.errors"
local fail = require "vela.base.fail"
local failures = require "vela.base.failures"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local quantities = require "vela.model.quantities"
local report = require "vela.fit.report"
local settings = require "vela.base.settings"

---What a fit's draws say of one quantity. A figure that they do not define is nil.
---@class vela.Statistics
---@field mean number
---@field sd number
---@field p16 number the 16th percentile
---@field median number
---@field p84 number the 84th percentile
---@field ess_bulk number the effective sample size for the centre of the distribution
---@field ess_tail number that for its 5 and 95 % points
---@field rhat number rank-normalised split R-hat; near 1 when the chains agree

---Draws from a posterior, with their diagnostics. `fit.H0` is `fit:summary().H0`, unless a field has that name.
---@class vela.Fit
---@field converged boolean whether every quantity met the targets for R-hat and effective sample size. If not,
---the script ends with status 1 unless it reads this field or `problems`
---@field problems string[] all that may be wrong with the fit, and what to try; empty if nothing is
---@field modes vela.FitMode[] those that hold at least 1 % of the draws, heaviest first
---@field chains integer
---@field quantities table[] the parameters, then the derived quantities; each has a `name`
---@field run table how it went: `method`, `seed`, `warmup`, `draws` a chain, `divergences`, `evaluations`,
---`seconds`, and `chi2`, a list with the `term`, `chi2` and `rows` of each Gaussian likelihood whose errors are fixed
---@field marks string[]
---@field model vela.Model? nil for a fit that was loaded without one
---@field _draws vela.Table
---@field _statistics table<string, vela.Statistics> those worked out so far
---@field _hidden vela.Column[] the draws of hidden parameters, less the centres of their priors
---@field _derivations { name: string, compute: function }[]
---@field _source vela.Run? the run that made it, in this process
---@field _archive vela.store.Archive? the model as it was saved
---@field _recall? fun(fit: vela.Fit) sets `model` or `_lack`, once either is wanted
---@field _lack string? why it has no model
local Fit = { __name = "vela.Fit", __tostring = report }

function Fit:__index(key)
  if key == "modes" then return { { weight = 1, means = self:means() } } end
  local recall = key == "model" and rawget(self, "_recall")
  if recall then
    self._recall = nil
    recall(self)
    return self.model
  end
  local found = Fit[key] or failures.read(self, key)
  if found ~= nil or type(key) ~= "string" or key == "model" or key:find "^_" then return found end
  if self._draws:has(key) then return self:summary()[key] end
  return errors.is_users(2) and self:draws(key) or nil -- which says what it might be
end

local RECORD = { "quantities", "marks", "chains", "converged", "problems", "run", "modes" }

---A fit with no model.
---@param record table as `fit:_record()` gives it
---@return vela.Fit
function Fit.new(record)
  local fit = { _draws = record.draws, _statistics = {}, _hidden = record.hidden or {}, _derivations = {} }
  for _, field in ipairs(RECORD) do fit[field] = record[field] end
  if not record.converged then
    fit.marks = marks.union(fit.marks, { marks.UNCONVERGED })
    fit._draws = record.draws:with_meta({}, fit.marks)
    failures.watch(fit, "a fit did not converge. If that is expected, read fit.converged, or give sample may_fail = "
      .. "true. " .. (record.problems[1] or ""), { "converged", "problems" })
  end
  return setmetatable(fit, Fit)
end

---@return table record plain values, the table `draws` and the columns `hidden`; making it is no look at a failure
function Fit:_record()
  local record = { draws = self._draws, hidden = self._hidden }
  for _, field in ipairs(RECORD) do record[field] = failures.peek(self, field) end
  return record
end

---@return string[]
function Fit:__names() return quantities.names(self.quantities) end

---Statistics of any columns that have a value for each of this fit's draws.
---@param columns any[]
---@return vela.Statistics[]
function Fit:_describe(columns)
  return diagnostics.describe(columns, self.chains, self.run.walkers or 1, settings.threads)
end

---@param action string
---@return vela.Model
function Fit:_need_model(action)
  check.instance(self, Fit, ("what %s works on"):format(action))
  return self.model or fail("%s needs the model, which this fit does not have: %s", action,
    self._lack or "give it one with vela.load(folder, model)")
end

---@param model vela.Model
---@param rows? integer[]|vela.Column all unless given
---@return vela.Column[] columns the draws of each of its parameters, hidden ones too
function Fit:_columns(model, rows)
  local hidden = 0
  return list.map(model.parameters, function(parameter, i)
    local draws
    if model.quantities[i].hidden then
      hidden = hidden + 1
      draws = self._hidden[hidden] + compile.evaluate(parameter.prior.centre)
    else
      draws = self._draws:column(parameter.name)
    end
    return rows and draws:take(rows) or draws
  end)
end

---@param name string
---@return boolean
function Fit:_hides(name)
  return self._hidden[1] ~= nil and self.model ~= nil and list.contains(self.model:__names(), name)
end

---The draws as a table: `chain`, `draw`, `log_posterior` and a column for each quantity. Given a name, that column.
---@param name? string
---@return any
function Fit:draws(name)
  if name == nil then return self._draws end
  if self._draws:has(check.text(name, "a quantity's name")) then return self._draws:column(name) end
  if self:_hides(name) then fail("%s is hidden in a fit marked %s", name, list.some(self.marks)) end
  local members = quantities.expand(self.quantities, { name })
  if members[1] ~= name then fail('"%s" is a vector: name one of its members, such as "%s"', name, members[1]) end
  return check.unknown("quantity", name, self:__names())
end

---Mean, standard deviation, percentiles and diagnostics of every quantity, by name.
---@return table<string, vela.Statistics>
function Fit:summary()
  local names, summary = self:__names(), {}
  local fresh = list.filter(names, function(name) return not self._statistics[name] end)
  for i, statistics in ipairs(self:_describe(list.map(fresh, function(name) return self:draws(name) end))) do
    self._statistics[fresh[i]] = statistics
  end
  for _, name in ipairs(names) do summary[name] = list.merged(self._statistics[name]) end
  return summary
end

---The value below which a fraction `q` of a quantity's draws lie: `fit:quantile("tau", 0.95)` is an upper limit.
---@param name string
---@param q number from 0 to 1
---@return number
function Fit:quantile(name, q)
  local draws = self:draws(check.text(name, "a quantity's name"))
  if check.number(q, "q") < 0 or q > 1 then fail("q must be from 0 to 1, not %s", q) end
  if #draws == 0 then fail "this fit has no draws yet" end
  return draws:quantile(q)
end

---The posterior mean of every quantity, by name, as `model:log_likelihood` and `model:simulate` take values.
---@return table<string, number>
function Fit:means()
  if #self._draws == 0 then fail "this fit has no draws yet" end
  local means = {}
  for name, statistics in pairs(self:summary()) do means[name] = statistics.mean end
  return means
end

---@return any column
local function derived_column(fit, name, compute)
  local index, columns, results = 0, {}, {}
  local values = setmetatable({}, { __index = function(_, key)
    if not columns[key] then
      local members = quantities.expand(fit.quantities, { key })
      columns[key] = members[1] == key and fit:draws(key) or list.map(members, function(own) return fit:draws(own) end)
    end
    if type(columns[key]) ~= "table" then return columns[key][index] end
    return list.map(columns[key], function(draws) return draws[index] end)
  end })
  for i = 1, #fit._draws do
    index = i
    local result = compute(values)
    if type(result) == "boolean" then result = result and 1 or 0 end
    results[i] = check.number(result, ("%s, at draw %d,"):format(name, i))
  end
  return column.new(results, { kind = "number" })
end

---A fit with one more quantity, worked out for each draw: `fit:derive("ratio", function(v) return v.a / v.b end)`.
---True and false count as 1 and 0, so the mean of a condition is its probability. A vector is there as a list too.
---@param name string
---@param compute fun(values: table<string, any>): number|boolean
---@return vela.Fit
function Fit:derive(name, compute)
  if self._draws:has(check.text(name, "the name of a derived quantity")) or self:_hides(name) then
    fail('this fit already has a quantity "%s"', name)
  end
  if type(compute) ~= "function" then
    fail("derive takes a function of the values, not %s", check.describe(compute))
  end
  local fit = list.merged(self)
  fit._draws = self._draws:with { [name] = derived_column(self, name, compute) }
  fit._statistics = self:summary()
  fit._derivations = list.join(self._derivations, { { name = name, compute = compute } })
  fit.quantities = list.join(self.quantities, { { name = name, derived = true } })
  return setmetatable(fit, Fit)
end

return Fit
