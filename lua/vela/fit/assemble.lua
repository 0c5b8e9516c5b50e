-- Makes a fit of where a run has got to.

local Fit = require "vela.fit.fit"
local Table = require "vela.table.table"
local column = require "vela.core.column"
local convergence = require "vela.fit.convergence"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local verdict = require "vela.fit.verdict"

local QUADRATURE_DRAWS = 16

---Takes evenly spaced draws again under a finer quadrature.
---@return { typical: number, worst: number, supernova: string }? errors in ln L of each draw's worst supernova
local function check_quadrature(model, columns)
  local size, errors, worst, culprit = #columns[1], {}, -1, nil
  for i = 1, math.min(QUADRATURE_DRAWS, size) do
    if interrupt.pending() then return nil end
    local values, index = {}, (2 * i - 1) * size // (2 * math.min(QUADRATURE_DRAWS, size)) + 1
    for k, quantity in ipairs(model.quantities) do values[quantity.name] = columns[k][index] end
    local change, supernova = model:_quadrature_error(values)
    if not change then return nil end
    errors[i] = change
    if change > worst then worst, culprit = change, supernova end
  end
  table.sort(errors)
  return culprit and { typical = errors[(#errors + 1) // 2], worst = worst, supernova = culprit }
end

---@return table facts plain values
local function describe_run(run, leg, columns)
  local width = run.sampler:width()
  local facts = { draws = leg.harvest.steps * width, walkers = run.plan.method == "ensemble" and width or nil,
    ess = run.ess, max_draws = run.max_draws, divergences = leg.harvest.divergences, too_deep = leg.harvest.too_deep,
    evaluations = run.sampler:evaluations(), seconds = run.seconds, stopped = leg.stopped,
    quadrature = not leg.stopped and check_quadrature(run.model, columns) or nil }
  for name, value in pairs(run.plan) do facts[name] = value end
  return facts
end

---@return table<string, any> columns `chain` and `draw`
local function number_draws(chains, draws)
  local chain, draw = {}, {}
  for i = 1, chains * draws do chain[i], draw[i] = (i - 1) // draws + 1, (i - 1) % draws + 1 end
  return { chain = column.new(chain, { kind = "integer" }), draw = column.new(draw, { kind = "integer" }) }
end

---@param run vela.Run
---@param leg vela.Leg
---@return vela.Fit
local function assemble(run, leg)
  local model, statistics, columns = run.model, leg.statistics, leg.columns
  if not statistics or not columns then
    statistics, columns = convergence.describe(leg.harvest, list.map(model.quantities, function(_, i) return i end))
  end
  local facts = describe_run(run, leg, columns)
  local converged, problems = verdict.of(facts, model.quantities, columns, statistics)

  local names, by_name = { "chain", "draw", "log_posterior" }, number_draws(facts.chains, facts.draws)
  by_name.log_posterior = leg.harvest:gather "log_posterior"
  local shown, known, hidden = {}, {}, {}
  for i, quantity in ipairs(model.quantities) do
    local name = quantity.name
    if quantity.hidden then
      hidden[name] = columns[i]
    else
      shown[#shown + 1], names[#names + 1], by_name[name], known[name] = quantity, name, columns[i], statistics[i]
    end
  end
  local fit = Fit.new { quantities = shown, marks = model.marks, chains = facts.chains, converged = converged,
    problems = problems, run = facts, draws = Table.new(names, by_name, { marks = model.marks }) }
  fit.model, fit._source, fit._statistics, fit._hidden = model, run, known, hidden
  return fit
end

return assemble
