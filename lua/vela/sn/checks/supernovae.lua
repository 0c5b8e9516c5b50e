-- The table of what a fit says about each supernova.

local Draws = require "vela.checking.draws"
local Mixture = require "vela.sn.population.mixture"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local latents = require "vela.model.latents"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"
local mocks = require "vela.checking.mocks"
local note = require "vela.base.note"
local outlier_scores = require "vela.sn.checks.outliers"
local scale = require "vela.cosmology.scale"
local vector = require "vela.model.vector"
local view_of = require "vela.sn.checks.view"

local AVERAGED_DRAWS, RUNS = 1000, 32
local GIVEN = { "z", "x1", "c", "log_mass" }
local MEASURES = { "E", "c_int", "mu", "residual" }

---@param draws vela.Draws
---@param view vela.View
---@return table<string, vela.Column> columns memberships, and each measure with its `_sd`
local function posterior_means(draws, view)
  local names, rows = list.keys(view.averaged), list.spaced(draws.count, AVERAGED_DRAWS)
  local size, sums, means = view.term.size, 0, {}
  local program = draws.model.joint:compile {
    vector.stack(list.map(names, function(name) return vector.filled(view.averaged[name], size) end)) }
  for _, row in ipairs(rows) do
    sums = sums + program:run(list.map(draws.columns, function(values) return values[row] end))[1]
  end
  for j, name in ipairs(names) do
    means[name] = sums:take(list.generate(size, function(i) return (j - 1) * size + i end)) / #rows
  end
  for _, name in ipairs(MEASURES) do
    local variances = means[name .. "_squared"] - means[name] ^ 2
    means[name .. "_sd"] = variances:map(function(variance) return math.sqrt(math.max(variance, 0)) end)
  end
  -- Less any published one, a distance would give the secret away.
  if marks.has(draws.marks, marks.BLINDED) and scale.is_calibrated(draws.model) then means.mu = means.mu * (0 / 0) end
  return means
end

---@param draws vela.Draws
---@param terms vela.Term[]
---@return vela.Expression[] log_likelihoods of each supernova, given all the others
local function left_out(draws, terms)
  local integrated, calibrators = draws:integrated(), 0
  return list.map(terms, function(term)
    if not (term.units.latents and integrated) then return term.pointwise end
    calibrators = calibrators + term.size
    return vector.slice(integrated.by_unit, calibrators - term.size + 1, term.size)
  end)
end

---@param draws vela.Draws
---@param terms vela.Term[]
---@param values vela.Column draws of the quantity
---@return table<string, number[]> columns `pull`, `pull_error` and `pareto_k`
local function pulls(draws, terms, values)
  local columns, deviations = { pull = {}, pull_error = {}, pareto_k = {} }, values - values:mean()
  local in_run = matrix.new(RUNS, draws.count)
  for row = 1, draws.count do in_run:set((row * RUNS - 1) // draws.count + 1, row, 1) end
  local function run_sums(by_draw) return linalg.times(in_run, by_draw) end
  local unweighted = run_sums(deviations) / draws.count
  for i, log_ratios in ipairs(draws:map { -vector.stack(left_out(draws, terms)) }) do
    local weights, k = draws:weights(log_ratios)
    local weighted = run_sums(weights * deviations)
    columns.pull[i], columns.pareto_k[i] = -weighted:sum(), k
    columns.pull_error[i] = (unweighted - weighted - columns.pull[i] * run_sums(weights)):sd() * math.sqrt(RUNS)
  end
  return columns
end

---@param draws vela.Draws
---@param views vela.View[]
---@return string[] names
---@return table<string, vela.Column> columns through all the views
local function described(draws, views)
  local names, parts = list.join({ "name", "likelihood" }, GIVEN), {}
  for i, view in ipairs(views) do
    local data, mixture = view.term.data, view.mixture ---@cast data -nil
    parts[i] = posterior_means(draws, view)
    parts[i].name = data:column "name"
    parts[i].likelihood = parts[i].name:map(function() return view.term.name end)
    for _, name in ipairs(GIVEN) do
      parts[i][name] = (data:has(name) and data:column(name) or 0 / 0) + parts[i].E * 0
    end
    local components = list.join(mixture.components)
    if mixture.outliers then table.insert(components, { name = "outlier" }) end
    for _, component in ipairs(components) do
      if not list.contains(names, "p_" .. component.name) then names[#names + 1] = "p_" .. component.name end
    end
  end
  for _, name in ipairs(MEASURES) do names = list.join(names, { name, name .. "_sd" }) end
  local columns = {}
  for _, name in ipairs(names) do
    columns[name] = column.concat(list.map(parts, function(part) return part[name] or part.E * 0 end))
  end
  return names, columns
end

---@class vela.EachSupernovaOptions
---@field pull? string the quantity whose pull is wanted; "H0" if the fit has it
---@field seed? integer for the mocks behind the outlier scores; `--seed` unless given

---A row for each supernova of the population likelihoods: its `z`, `x1`, `c` and `log_mass`; its probability of each
---population (`p_old` ...) and, if outliers are fitted, `p_outlier`; `E`, `c_int`, the standardised modulus `mu` and
---its `residual`, each with an `_sd`; an `outlier` score in sigmas; and its `pull` on H0, the posterior mean with it
---less that without it.
---@param self vela.Fit
---@param options? vela.EachSupernovaOptions
---@return vela.Table
local function supernovae(self, options)
  options = check.options(options, { "pull", "seed" }, "supernovae")
  local draws, stream = Draws.of(self, "the table of supernovae"), mocks.stream(options.seed)
  local model = draws.model
  local mixtures, terms = Mixture.among(model.terms)
  if #terms == 0 then
    fail "the table of supernovae needs a hubble_flow or calibrators likelihood; for others see fit:loo().pointwise"
  end
  local pulled = options.pull or self:draws():has "H0" and "H0"
  local values, conditionals = pulled and draws:quantity(pulled), latents.conditionals(model)
  local views = list.map(terms, function(term, i) return view_of(term, mixtures[i], conditionals) end)
  local names, columns = described(draws, views)
  local is_limited = list.find(mixtures, function(mixture) return (mixture.cuts or {}).magnitude end)
  local meta = { catalogue = terms[1].data.meta.catalogue, uncorrected = is_limited and "mu" or nil }
  local result = Table.new(names, columns, { marks = draws.marks, meta = meta })
    :with { outlier = outlier_scores(draws, views, conditionals, stream) }
  if not values then return result end
  local found = pulls(draws, terms, values)
  result = result:with { pull = found.pull }:with { pull_error = found.pull_error }:with { pareto_k = found.pareto_k }
  if result:column("pareto_k"):max() > Draws.WORST_K then
    note("Pareto k is above %g for %s: those pulls are probably too small", Draws.WORST_K,
      list.some(result:where(function(sn) return sn.pareto_k > Draws.WORST_K end):column("name"):list()))
  end
  return result
end

return supernovae
