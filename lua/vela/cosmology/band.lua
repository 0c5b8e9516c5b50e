-- A fit's uncertainty in a function of redshift, for plots.

local Draws = require "vela.checking.draws"
local Fit = require "vela.fit.fit"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local series = require "vela.plot.series"

local band = {}

local DRAWS, POINTS = 1000, 80

---@param options any a plot's, or just its table or its fit
---@param known string[] besides `data` and `fit`
---@param owner string
---@return table options with those two by name
function band.options(options, known, owner)
  options = list.merged(check.options(getmetatable(options) and { options } or options,
    list.join({ "data", "fit" }, known), owner))
  if options[1] then options[getmetatable(options[1]) == Fit and "fit" or "data"] = options[1] end
  if options.fit then check.instance(options.fit, Fit, "the fit of " .. owner) end
  return options
end

---@param fit vela.Fit
---@param owner string
---@param is_wanted fun(term: vela.Term): any
---@param what string
---@return vela.Term term the first such
function band.term_of(fit, owner, is_wanted, what)
  return list.find(fit:_need_model(owner).terms, is_wanted) or fail("the fit of %s has no %s", owner, what)
end

---@param z vela.Column
---@return number[] redshifts across those, even in their logarithm
function band.grid(z)
  return list.generate(POINTS, function(i)
    return math.min(z:max(), z:min() * (z:max() / z:min()) ^ ((i - 1) / (POINTS - 1)))
  end)
end

---@param fit vela.Fit
---@param z number[]
---@param values vela.Expression one for each
---@param owner string
---@return vela.Layer[] layers the median, and the central 68 and 95 %
function band.layers(fit, z, values, owner)
  local columns = Draws.of(fit, owner, DRAWS):map { values }
  local function level(share) return list.map(columns, function(draws) return draws:quantile(share) end) end
  return { series.band { x = z, lower = level(0.025), upper = level(0.975), colour = "orange", opacity = 0.2 },
    series.band { x = z, lower = level(0.16), upper = level(0.84), colour = "orange", opacity = 0.35 },
    series.line { x = z, y = level(0.5), colour = "orange", width = 1.2, label = "fit" } }
end

return band
