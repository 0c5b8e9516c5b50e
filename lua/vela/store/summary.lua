-- The summary of a saved fit: written from a record, and checked when it is read.

local list = require "vela.base.list"

local summary = { KIND = "vela fit", FORMAT = 2 }

-- A list stands for a list of such items, "count" for a whole number from 0, and "?" for what may be left out.
local SHAPE = {
  marks = { "string" },
  verdict = { converged = "boolean", problems = { "string" } },
  quantities = { { name = "string", derived = "boolean", label = "label?", vector = "string?", group = "string?",
    prior = "string?", lower = "number?", upper = "number?" } },
  draws = { chains = "count", rows = "count", columns = { "string" }, hidden = "count?" },
  run = { method = "string", seed = "count", draws = "count", walkers = "count?", divergences = "count",
    too_deep = "count?", ess = "number?", max_draws = "count?", evaluations = "count?", seconds = "number?" },
  modes = { { weight = "number", means = "table" } },
  chi2 = { { term = "string", chi2 = "number", rows = "count" } },
  provenance = "table",
}

---@param value any
---@param shape any
---@param place string
---@return string? place of the first part that does not have its shape
local function misshapen(value, shape, place)
  if type(shape) == "string" then
    local kind, optional = shape:match "(%a+)(%??)"
    local fits = kind == type(value) or kind == "count" and math.type(value) == "integer" and value >= 0
      or kind == "label" and type(type(value) == "table" and value.markup or value) == "string"
    return not (fits or value == nil and optional == "?") and place or nil
  end
  if type(value) ~= "table" then return place end
  local keys = list.keys(shape[1] and value or shape)
  if shape[1] and not list.equal(keys, list.numbers(#keys)) then return place end
  for _, key in ipairs(keys) do
    local fault = misshapen(value[key], shape[1] or shape[key], ("%s/%s"):format(place, key))
    if fault then return fault end
  end
end

---@param read table
---@return string? fault
function summary.fault(read)
  local chi2 = type(read.run) == "table" and read.run.chi2 or {}
  local place = misshapen(list.merged({ modes = {} }, read, { chi2 = chi2 }), SHAPE, "")
  if place then return ("%s is missing or malformed"):format(place:sub(2)) end
  local draws, run, names = read.draws, read.run, { "chain", "draw", "log_posterior" }
  for _, quantity in ipairs(read.quantities) do names[#names + 1] = quantity.name end
  if not list.equal(names, draws.columns) then return "its quantities are not its columns" end
  local fills_chains = draws.chains > 0 and draws.chains <= 1024 and draws.rows == 1.0 * draws.chains * run.draws
  local fills_walkers = run.walkers ~= 0 and run.draws % (run.walkers or 1) == 0
  local suits_method = (run.walkers ~= nil) == (run.method == "ensemble")
  if not (fills_chains and fills_walkers and suits_method) then return "its chains do not add up to its draws" end
end

---@param fit vela.Fit
---@param record table from `record.of`
---@return table
function summary.of(fit, record)
  local run = list.merged(record.run)
  run.provenance = nil
  return {
    kind = summary.KIND,
    format = summary.FORMAT,
    marks = record.marks,
    verdict = { converged = record.converged, problems = record.problems },
    statistics = fit:summary(),
    provenance = record.run.provenance,
    quantities = record.quantities,
    run = run,
    modes = record.modes,
    draws = { chains = record.chains, rows = #record.draws, columns = record.draws:names(), hidden = #record.hidden },
    has_model = record.archive ~= nil,
  }
end

return summary
