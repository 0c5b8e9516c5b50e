-- The statistics on which data and mocks are compared.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"

local statistics = {}

local LEAST_ROWS = 8 -- for anything but a mean

---@alias vela.Statistic { name: string, of: fun(rows: vela.Table): number }

---Several statistics take the scores of one column.
local scores_of = setmetatable({}, { __mode = "k", __index = function(known, values)
  known[values] = values:_scores()
  return known[values]
end })

local SHAPES = {
  { "mean", function(values) return values:mean() end },
  { "sd", function(values) return values:sd() end },
  { "skewness", function(values) return (scores_of[values] ^ 2 * scores_of[values]):mean() end },
  { "kurtosis", function(values) return ((scores_of[values] ^ 2) ^ 2):mean() end },
}

---A residual may bend with a covariate, or scatter more at one end of it; dust does both with colour.
---@param name string
---@return vela.Statistic[]
local function trends(name)
  local function correlation(plain, squared) return (scores_of[plain] * (scores_of[squared] ^ 2):_scores()):mean() end
  return {
    { name = ("correlation of residual with %s²"):format(name),
      of = function(rows) return correlation(rows:column "residual", rows:column(name)) end },
    { name = "correlation of residual² with " .. name,
      of = function(rows) return correlation(rows:column(name), rows:column "residual") end },
  }
end

---@param given any
---@return vela.Statistic[]
function statistics.of_user(given)
  if not list.is_plain(given) then fail "statistics are given as { name = function }" end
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
  local function has_shape(name)
    local values = replicas.observed:column(name)
    return values:count() >= LEAST_ROWS and values:sd() > 0
  end
  for _, name in ipairs(replicas.columns) do
    local shapes = has_shape(name) and SHAPES or { SHAPES[1] }
    for _, shape in ipairs(shapes) do
      local label, measure = shape[1], shape[2]
      found[#found + 1] = { name = label .. " of " .. name, of = function(rows) return measure(rows:column(name)) end }
    end
  end
  local last = replicas.covariates[#replicas.covariates]
  return list.join(found, last and has_shape(last) and trends(last) or {})
end

return statistics
