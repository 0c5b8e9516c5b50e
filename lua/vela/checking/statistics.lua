-- The statistics on which data and mocks are compared.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local statistics = {}

local LEAST_ROWS = 8 -- for anything but a mean

---@alias vela.Statistic { name: string, of: fun(rows: vela.Table): number }

---@param values vela.Column
---@return vela.Column
local function scores(values) return (values - values:mean()) / values:sd() end

local SHAPES = {
  { "mean", function(values) return values:mean() end },
  { "sd", function(values) return values:sd() end },
  { "skewness", function(values)
    local own = scores(values)
    return (own ^ 2 * own):mean()
  end },
  { "kurtosis", function(values) return ((scores(values) ^ 2) ^ 2):mean() end },
}

---A residual may bend with a covariate, or scatter more at one end of it; dust does both with colour.
---@param name string
---@return vela.Statistic[]
local function trends(name)
  return {
    { name = ("correlation of residual with %s²"):format(name), of = function(rows)
      return (scores(rows:column "residual") * scores(scores(rows:column(name)) ^ 2)):mean()
    end },
    { name = "correlation of residual² with " .. name, of = function(rows)
      return (scores(scores(rows:column "residual") ^ 2) * scores(rows:column(name))):mean()
    end },
  }
end

---@param given any
---@return vela.Statistic[]
function statistics.of_user(given)
  if type(given) ~= "table" or getmetatable(given) then fail "statistics are given as { name = function }" end
  return list.map(list.keys(given), function(name)
    if type(given[check.text(name, "the name of a statistic")]) ~= "function" then
      fail('statistic "%s" must be a function of a table, not %s', name, check.describe(given[name]))
    end
    local what = ('statistic "%s"'):format(name)
    return { name = name, of = function(rows) return check.number(given[name](rows), what) end }
  end)
end

---@param replicas vela.Replicas
---@return vela.Statistic[]
function statistics.usual(replicas)
  local found = {}
  local function has_shape(name) return #replicas.observed >= LEAST_ROWS and replicas.observed:column(name):sd() > 0 end
  for _, name in ipairs(replicas.columns) do
    for _, shape in ipairs(has_shape(name) and SHAPES or { SHAPES[1] }) do
      local label, measure = shape[1], shape[2]
      found[#found + 1] = { name = label .. " of " .. name, of = function(rows) return measure(rows:column(name)) end }
    end
  end
  local last = replicas.covariates[#replicas.covariates]
  return list.join(found, last and has_shape(last) and trends(last) or {})
end

return statistics
