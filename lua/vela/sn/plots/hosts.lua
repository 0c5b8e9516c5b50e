-- The populations of hosts, in the plane of two of their traits.

local Draws = require "vela.checking.draws"
local HostPopulation = require("vela.sn.population.host").HostPopulation
local Mixture = require "vela.sn.population.mixture"
local Plot = require "vela.plot.plot"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local series = require "vela.plot.series"
local style = require "vela.plot.style"

local DRAWS, POINTS, LEVELS = 200, 120, { { mass = 0.68 }, { mass = 0.95, dash = "dashed" } }

---@param draws vela.Draws
---@param value vela.Value
---@return vela.Column means of each of its elements
local function means_of(draws, value)
  return column.new(list.map(draws:map { value }, function(values) return values:mean() end))
end

---@param draws vela.Draws
---@param component table<string, any>
---@param axes string[] two of its host's traits
---@param colour string
---@return vela.Layer[] ellipses
local function ellipses(draws, component, axes, colour)
  local function slot(name) return means_of(draws, component["host." .. name]):mean() end
  local places = list.positions(component.host._traits)
  local lag = math.acos(slot(HostPopulation._rho(component.host._traits, places[axes[1]], places[axes[2]])))
  local turn = column.new(list.even_edges(0, 2 * math.pi, POINTS))
  return list.map(LEVELS, function(level)
    local function along(name, angles)
      return slot(name) + slot("sigma_" .. name) * math.sqrt(-2 * math.log(1 - level.mass)) * angles:map(math.cos)
    end
    return series.line { x = along(axes[1], turn), y = along(axes[2], turn + lag), colour = colour, dash = level.dash }
  end)
end

---Each supernova's host, coloured by its most probable host population, under the ellipses that hold 68 and 95 % of
---each population's true traits. Hosts that lack either trait are left out.
---@param fit vela.Fit of which the first likelihood with hosts is shown
---@param options? { x: string?, y: string? } the traits; the last and the first in alphabetical order unless given
---@return vela.Plot
local function hosts(fit, options)
  options = check.options(options, { "x", "y" }, "plot.hosts")
  local draws = Draws.of(fit, "plot.hosts", DRAWS)
  local mixture = list.find(Mixture.among(draws.model.terms), function(own) return own.traits end)
    or fail "plot.hosts needs a fit whose populations have a host"
  local names, details = mixture.traits.names, mixture:details(0)
  local others = list.filter(names, function(name) return name ~= options.x and name ~= options.y end)
  local axes = { options.x or table.remove(others), options.y or others[1] }
  if not (axes[1] and axes[2]) or axes[1] == axes[2] then
    fail("plot.hosts needs two traits, and these hosts have %s", table.concat(names, ", "))
  end
  for _, name in ipairs(axes) do
    if not list.contains(names, name) then check.unknown("trait", name, names) end
  end
  local groups = list.grouped(list.numbers(#mixture.components), function(k) return mixture.components[k].host.name end)
  local chances = list.map(groups, function(group)
    return means_of(draws, list.sum(group, function(k) return details[k] end))
  end)
  local x, y, points, lines = mixture.data:column(axes[1]), mixture.data:column(axes[2]), {}, {}
  for i, group in ipairs(groups) do
    local component = mixture.components[group[1]]
    local colour = style.is_colour(component.host.name) and component.host.name or style.nth(style.CYCLE, i)
    local rows = list.filter(list.numbers(#x), function(row)
      return x[row] and y[row] and not list.find(chances, function(other) return other[row] > chances[i][row] end)
    end)
    points[i] = series.points { x = x:take(rows), y = y:take(rows), colour = colour, label = component.host.name }
    lines[i] = ellipses(draws, component, axes, colour)
  end
  return Plot._new { points, lines, x = axes[1], y = axes[2], marks = fit.marks }
end

return hosts
