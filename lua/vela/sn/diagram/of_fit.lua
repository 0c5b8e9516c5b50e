-- The Hubble diagram of a fit of populations, as Rubin et al. make theirs in "Union Through UNITY". The cosmology is
-- held at the fit's, every modulus is freed by a broken line through some nodes, and all the rest is fitted again.

local Cosmology = require "vela.cosmology.cosmology"
local Draws = require "vela.checking.draws"
local Expression = require "vela.model.expression"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local blinding = require "vela.cosmology.blinding"
local build = require "vela.model.build"
local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local constants = require "vela.cosmology.constants"
local fail = require "vela.base.fail"
local functions = require "vela.model.functions"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"
local note = require "vela.base.note"
local parameter = require "vela.model.parameter"
local prior = require "vela.model.families"
local program = require "vela.core.program"
local scale = require "vela.cosmology.scale"

local of_fit = {}

local OWNER = "hubble_diagram"
local ROWS_A_NODE, FEWEST_NODES, USUAL_NODES = 40, 3, 20
local LEAST_WEIGHT = 0.25 -- of a node: one supernova halfway to the next
-- The priors, in mag. The second is of the supernovae's mean offset, which M_B can undo and `distances` integrates out.
local EACH_NODE, ALL_NODES = 1, 0.05
local STEP = 1e-4 -- mag

---@param z vela.Value
---@return vela.Value lookback 1 − a, in which two cosmologies' moduli differ nearly linearly
local function lookback(z) return z / (1 + z) end

---@param z vela.Value
---@param nodes vela.Column
---@param heights vela.Value
---@return vela.Value offsets at `z` of the broken line that has these heights at the nodes
local function line(z, nodes, heights) return functions.interpolate(lookback(z), lookback(nodes), heights) end

---Half of the spacing goes by the number of supernovae, and half by their lookback.
---@param z vela.Column
---@return number[] nodes each the redshift of a supernova
local function usual_nodes(z)
  local count, sorted, nodes = math.min(USUAL_NODES, math.max(FEWEST_NODES, #z // ROWS_A_NODE)), z:_sorted(), {}
  local reaches = lookback(sorted) - lookback(z:min())
  for i = 1, #z do
    nodes[math.ceil((count - 1) * ((i - 1) / (#z - 1) + reaches[i] / reaches[#z]) / 2 - 1e-9) + 1] = sorted[i]
  end
  return list.distinct(list.map(list.keys(nodes), function(place) return nodes[place] end))
end

---@param nodes vela.Column
---@param z vela.Column of all the supernovae
---@return vela.Parameter heights of the line at the nodes, in mag
local function heights_of(nodes, z)
  if not (nodes[1] > 0 and nodes[1] <= z:min() and nodes[#nodes] >= z:max()) then
    fail("the nodes run from z = %g to %g, but must be above 0 and span the supernovae, which run from %g to %g",
      nodes[1], nodes[#nodes], z:min(), z:max())
  end
  local shares = list.map(nodes, function(node)
    local weights = compile.column(line(z, nodes, nodes:map(function(own) return own == node and 1 or 0 end)))
    if (weights ^ 2):sum() < LEAST_WEIGHT then fail("no supernova lies near the node at z = %g: leave it out", node) end
    return weights:mean()
  end)
  local precision = Matrix._tabulate(#nodes, function(i, j)
    return shares[i] * shares[j] / ALL_NODES ^ 2 + (i == j and 1 / EACH_NODE ^ 2 or 0)
  end)
  return parameter("height of node", prior.multivariate_normal(0, linalg.invert(precision) --[[@as vela.Matrix]]))
end

---@param model vela.Model
---@return vela.Term[] flows
local function flows_of(model) return (select(2, Term.states(model.terms, "hubble_flow"))) end

---@param fit vela.Fit
---@return vela.Model model with its cosmology and H0 at their means
local function held_at_means(fit)
  local options, values = flows_of(fit.model)[1].options, {}
  local cosmology = Cosmology.of(options.cosmology, OWNER)
  local H0 = Expression.of(options.H0 or cosmology.values.H0)
  for _, whole in ipairs(Expression.find({ cosmology:modulus(0.1, 0.1, H0.unbound and 1 or H0) }, "parameter")) do
    for _, member in ipairs(whole.members) do values[member.name] = fit:draws(member.name):mean() end
  end
  return fit.model:fix(values)
end

---@param flow vela.Term
---@param cosmology vela.Cosmology
---@param offset vela.Expression of each modulus, which is the same as one of M_B
---@return vela.Term
local function moved(flow, cosmology, offset)
  local mixture = list.map(flow.options.mixture or { { 1, flow.options.population } }, function(part)
    return { part[1], part[2]:with(part[2].name, { M_B = part[2].M_B + offset }) }
  end)
  return flow:with(list.merged({ cosmology = cosmology },
    flow.options.mixture and { mixture = mixture } or { population = mixture[1][2] }))
end

---The draws' own covariance is too noisy to invert. But with g the slopes of ln p in the heights h, and H the mean of
---its curvature there, h + H⁻¹ g has the same mean, and a covariance that is less by just H⁻¹. So only what the other
---parameters add to the errors is left to the draws.
---@param draws vela.Draws
---@param heights vela.Parameter
---@return vela.Column means
---@return vela.Matrix covariance
local function moments(draws, heights)
  local model, count = draws.model, heights.length
  local parts = list.map(flows_of(model), function(flow) return flow.log_likelihood end)
  local density = model.joint:compile { heights.prior:log_density(heights) + Expression.total(parts) }:density(1)
  local places = list.map(heights.members, function(member) return list.positions(model.parameters)[member] end)
  local curvatures, slopes = list.generate(count, function() return {} end), {}
  for i = 1, draws.count do
    local input, node = list.map(draws.columns, function(values) return values[i] end), i % count + 1
    slopes[i] = program.gradient(density, input):take(places)
    input[places[node]] = input[places[node]] + STEP
    table.insert(curvatures[node], (slopes[i] - program.gradient(density, input):take(places)) / STEP)
  end
  local curvature = matrix.from(list.map(curvatures, function(rows) return list.sum(rows) / #rows end))
  local inverse = linalg.invert((curvature + linalg.transpose(curvature)) / 2)
    or fail "the supernovae do not fix the distance at every node: use fewer nodes"
  local steps = list.map(slopes, function(own) return linalg.times(inverse, own) end)
  local centres = list.map(places, function(place, k)
    return draws.columns[place] + column.new(list.map(steps, function(step) return step[k] end))
  end)
  return column.new(list.map(centres, function(own) return own:mean() end)), inverse + Matrix._covariance(centres)
end

---@param fit vela.Fit with a Hubble flow
---@param options vela.FitDiagramOptions
---@return vela.Table
function of_fit.diagram(fit, options)
  local held = held_at_means(fit)
  local flows = flows_of(held)
  local z = column.new(list.flatten(list.map(flows, function(flow) return flow.data:column("z"):list() end)))
  local nodes = compile.column(Expression.of(options.z or usual_nodes(z), "z of " .. OWNER))
  local heights, cosmology = heights_of(nodes, z), Cosmology.of(flows[1].options.cosmology, OWNER)
  local offset = line(functions.column "z", nodes, heights)
  local terms = list.join(list.map(flows, function(flow) return moved(flow, cosmology, offset) end),
    list.filter(held.terms, function(term)
      return term.name ~= "hubble_flow" and term.log_likelihood.varies and not scale.of(term).is_public
    end))
  local again = build.model(terms):sample { ess = options.ess or fit.run.ess, seed = options.seed or fit.run.seed }
  local means, covariance = moments(Draws.of(again, OWNER), heights)
  for _, problem in ipairs(again:_record().problems) do note("%s: %s", OWNER, problem) end
  local moduli = compile.column(cosmology:modulus(nodes, nodes, constants.REFERENCE_H0) + means
    + blinding.shifts(Expression.of(nodes)))
  local is_statistical = not list.find(flows, function(flow) return flow:uses "shifts" end)
  return Table.new({ "z", "z_hel", "mu" }, { z = nodes, z_hel = nodes, mu = moduli }, {
    marks = marks.union(again.marks, marks.of_run(), { is_statistical and marks.STATISTICAL or nil }),
    meta = { diagram = "a fit's Hubble diagram", bins_of = "a fit's Hubble diagram", zero_point = "that of H0 = 70",
      is_shifted = blinding.is_on() or nil, sources = fit:provenance().sources },
  }):with_covariance(covariance)
end

---@class vela.FitDiagramOptions
---@field z? number[]|vela.Column the nodes, which rise and span the supernovae; up to 20 that suit them unless given
---@field ess? number of the new fit; this one's unless given
---@field seed? integer likewise

---The distance moduli at some nodes in redshift, with their covariance: a table that `distances` takes in place of the
---supernovae, with their selection, dust and systematics allowed for. It samples the model again, with those free.
---@param self vela.Fit of populations in the Hubble flow
---@param options? vela.FitDiagramOptions
---@return vela.Table diagram `z z_hel mu`, with an arbitrary zero point
function of_fit.hubble_diagram(self, options)
  local mixtures, flows = Term.states(self:_need_model(OWNER).terms, "hubble_flow")
  if not flows[1] then fail("%s needs a fit with a hubble_flow likelihood", OWNER) end
  for i, flow in ipairs(flows) do
    if not (flow.options.plain or (mixtures[i].cuts or {}).magnitude) then
      fail("the surveys' magnitude limits would bias a %s. State them in the selection of hubble_flow, or say "
        .. "plain = true if the sample is complete", OWNER)
    end
  end
  return of_fit.diagram(self, check.options(options, { "z", "ess", "seed" }, OWNER))
end

return of_fit
