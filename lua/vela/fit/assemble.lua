-- Makes a fit of where a run has got to.

local Fit = require "vela.fit.fit"
local Table = require "vela.table.table"
local column = require "vela.core.column"
local conflict = require "vela.fit.conflict"
local convergence = require "vela.fit.convergence"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local misfit = require "vela.fit.misfit"
local modes = require "vela.fit.modes"
local verdict = require "vela.fit.verdict"

local REVIEWED_DRAWS = 16

---@param model vela.Model
---@param columns vela.Column[]
---@return vela.Reviewed draws
---@return number[][] inputs the parameters' values at a few evenly spaced ones
local function reviewed(model, columns)
  local inputs = list.map(list.spaced(#columns[1], REVIEWED_DRAWS), function(row)
    return list.generate(model.dimension, function(i) return columns[i][row] end)
  end)
  local draws = { count = #inputs }
  function draws.at_some(value, only_one)
    local program = model.joint:compile_once(value, function() return { value } end)
    return list.map(only_one and { inputs[1] } or inputs, function(input) return program:run(input)[1] end)
  end
  return draws, inputs
end

---Whether the model suits its data: what each likelihood finds wrong with itself, its χ², and its quarrel with others.
---@param landscape vela.Landscape
---@param columns vela.Column[]
---@return string[] problems
---@return string[] marks
---@return vela.Chi2[]
local function review(landscape, columns)
  local model = landscape.model
  local draws, inputs = reviewed(model, columns)
  local chi2, misfits = misfit.of(model, draws, 0)
  local quarrel = conflict(landscape, draws, inputs)
  local own = list.flatten(list.map(model.terms, function(term)
    return not interrupt.pending() and term:ask("review", draws) or {}
  end))
  local held = marks.union({ misfits[1] and marks.MISFIT }, { quarrel and marks.CONFLICT })
  return list.join(misfits, { quarrel }, own), held, chi2
end

---@return table facts plain values
local function describe_run(run, call)
  local before = run.earlier and run.earlier.run or {}
  local function count(flag) return math.tointeger(run:columns { flag }[1]:sum() or 0) end
  local evaluations = run.sampler and run.landscape.evaluations + run.sampler:evaluations() or 0
  return list.merged(run.plan, { draws = run:steps() * run.width, stopped = call.stopped,
    walkers = run.plan.method == "ensemble" and run.width or nil, ess = run.ess, max_draws = run.max_draws,
    divergences = (before.divergences or 0) + count "diverged", too_deep = (before.too_deep or 0) + count "too_deep",
    provenance = before.provenance, evaluations = (before.evaluations or 0) + evaluations,
    seconds = (before.seconds or 0) + run.seconds })
end

---@return table<string, any> columns `chain` and `draw`
local function number_draws(chains, draws)
  local chain, draw = {}, {}
  for i = 1, chains * draws do chain[i], draw[i] = (i - 1) // draws + 1, (i - 1) % draws + 1 end
  return { chain = column.new(chain, { kind = "integer" }), draw = column.new(draw, { kind = "integer" }) }
end

---@param run vela.Run
---@param call vela.SamplingCall
---@return vela.Fit
local function assemble(run, call)
  local model, statistics, columns = run.model, call.statistics, call.columns
  if not statistics or not columns then
    statistics, columns = convergence.describe(run, list.numbers(#model.quantities))
  end
  local facts = describe_run(run, call)
  local trouble_with_modes = not modes.are_settled(run) and "unsettled"
  if run.landscape and not run.landscape.is_complete then trouble_with_modes = "too many" end
  local converged, problems = verdict.of(facts, model.quantities, columns, statistics, trouble_with_modes)

  local held = model.marks
  if not call.stopped then
    local found, called_for, chi2 = review(run.landscape --[[@as vela.Landscape]], columns)
    problems, held, facts.chi2 = list.join(problems, found), marks.union(held, called_for), chi2[1] and chi2
  end
  local names, by_name = { "chain", "draw", "log_posterior" }, number_draws(facts.chains, facts.draws)
  by_name.log_posterior = run:columns { "log_posterior" }[1]
  local shown, known, hidden = {}, {}, {}
  for i, quantity in ipairs(model.quantities) do
    local name = quantity.name
    if quantity.hidden then
      hidden[#hidden + 1] = columns[i] - run.origins[i]
    else
      table.insert(shown, quantity)
      table.insert(names, name)
      by_name[name], known[name] = columns[i], statistics[i]
    end
  end
  local fit = Fit.new { quantities = shown, marks = held, chains = facts.chains, converged = converged,
    problems = problems, run = facts, modes = modes.of(run, columns),
    hidden = hidden, draws = Table.new(names, by_name, { marks = held }) }
  fit.model, fit._source, fit._statistics = model, run, known
  return fit
end

return assemble
