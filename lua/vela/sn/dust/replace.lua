-- Taking one dust model's correction out of a ladder, and putting another's in.

local Dust = require "vela.sn.dust.model"
local cepheids = require "vela.sn.ladder.cepheids"
local check = require "vela.base.check"
local column = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local names = require "vela.sn.data.names"
local note = require "vela.base.note"
local rows = require "vela.sn.ladder.rows"
local subject = require "vela.base.subject"

---@class vela.ReplaceOptions
---@field from vela.Dust the model with which the rows are corrected now; `vela.dust.P23` in the release
---@field to vela.Dust the model to put in its place
---@field where? fun(row: table): any changes the supernovae whose every row passes; the calibrators

---@class (private) vela.DustChange by row; zero, or a ratio of 1, for the rows left alone
---@field shift number[] of the bias, in magnitudes
---@field ratio number[] of the floor's variance
---@field variance number[] what the covariance gains, the same for all of a supernova's rows

---`meta.dust` describes the model of each supernova that has been replaced. The rest have the release's.
---@return table<string, string> dust what it becomes
local function carried_after(ladder, supernovae, from, to)
  local before, after = names.finder(ladder.meta.dust or {}), list.merged(ladder.meta.dust)
  local known_as = names.finder(ladder.meta.catalogue or {})
  for _, supernova in ipairs(supernovae) do
    local name = known_as(supernova.name) or supernova.name
    local carried = before(name) or ladder.meta.release and Dust.P23:_describe()
    if carried and carried ~= from:_describe() then
      fail("`from` is not the dust model that %s carries, which is %s", supernova.name,
        carried == Dust.P23:_describe() and "vela.dust.P23" or carried)
    end
    after[name] = to:_describe()
  end
  return after
end

local is_code = subject.code_test "HOST_LOGMASS"

---@return number? log_mass nil where it is missing, or is a code for that
local function mass_of(ladder, row)
  local mass = ladder:column("HOST_LOGMASS")[row]
  return not is_code(mass) and mass or nil
end

---One amount for a supernova's whole block keeps its duplicates' differences as well measured as they were.
---@return vela.DustChange
local function find_change(ladder, supernovae, from, to)
  local change = { shift = list.filled(#ladder, 0.0), ratio = list.filled(#ladder, 1.0),
    variance = list.filled(#ladder, 0.0) }
  for _, supernova in ipairs(supernovae) do
    local gain = 0
    for _, i in ipairs(supernova.rows) do
      local colour, host = rows.number(ladder, "c", i), mass_of(ladder, i) or "low"
      local old, new = from:_predict(colour, host), to:_predict(colour, host)
      if old.scatter == 0 then fail "`from` predicts no scatter, so the floor cannot be rescaled from it" end
      change.shift[i], change.ratio[i] = new.shift - old.shift, (new.scatter / old.scatter) ^ 2
      gain = gain + rows.number(ladder, "biasCor_m_b_COVADD", i) * (change.ratio[i] - 1)
    end
    for _, i in ipairs(supernova.rows) do change.variance[i] = gain / #supernova.rows end
  end
  return change
end

---@param change vela.DustChange
local function changed_covariance(ladder, supernovae, change)
  local covariance = ladder:covariance():copy()
  for _, supernova in ipairs(supernovae) do
    for _, i in ipairs(supernova.rows) do
      for _, j in ipairs(supernova.rows) do covariance:set(i, j, covariance:get(i, j) + change.variance[i]) end
    end
  end
  return covariance
end

---Every column of the release that depends on the dust model, so that none is left stale.
---@param change vela.DustChange
local function changed_columns(ladder, change)
  local shift, variance, columns = column.new(change.shift), column.new(change.variance), {}
  local function update(name, rule)
    if ladder:has(name) then columns[name] = rule(ladder:column(name)) end
  end
  local function less_shift(values) return values - shift end
  local function widened(errors) return (errors ^ 2 + variance) ^ 0.5 end
  columns.m_b_corr = less_shift(ladder:column "m_b_corr")
  update("MU_SH0ES", less_shift)
  update("biasCor_m_b", function(biases) return biases + shift end)
  update("biasCor_m_b_COVADD", function(floors) return floors * column.new(change.ratio) end)
  update("m_b_corr_err_DIAG", widened)
  update("MU_SH0ES_ERR_DIAG", widened)
  return columns
end

---@return string[] names of the supernovae with a row whose host mass is missing, or is a code for that
local function without_mass(ladder, supernovae)
  return list.map(list.filter(supernovae, function(supernova)
    return list.find(supernova.rows, function(i) return not mass_of(ladder, i) end)
  end), function(supernova) return supernova.name end)
end

local noted = {} -- a script that tries many dust models hears of each missing mass once

---A ladder whose calibrators are corrected with another dust model: each row's magnitude at its own colour and host
---mass, and each supernova's floor in the covariance. A missing host mass counts as low, as in the release.
---@param ladder vela.Table
---@param options vela.ReplaceOptions
---@return vela.Table
local function replace(ladder, options)
  rows.check(ladder, "vela.dust.replace")
  options = check.options(options, { "from", "to", "where" }, "vela.dust.replace")
  local from, to = check.instance(options.from, Dust, "from"), check.instance(options.to, Dust, "to")
  local calibrator = rows.flags(ladder, "IS_CALIBRATOR")
  local supernovae = options.where and rows.chosen(ladder, options.where)
    or list.filter(rows.supernovae(ladder), function(supernova) return calibrator[supernova.rows[1]] end)
  if #supernovae == 0 then
    fail(options.where and "`where` chooses no supernova" or "the table has no calibrators; `where` chooses others")
  end
  local dust = carried_after(ladder, supernovae, from, to)
  local change = find_change(ladder, supernovae, from, to)
  local steps = { ("dust of %d supernovae replaced by: %s"):format(#supernovae, to:_describe()) }
  local massless = without_mass(ladder, supernovae)
  if #massless > 0 then
    steps[2] = "no host mass, so in the low bin as in the release: " .. list.some(massless)
    if not noted[steps[2]] then note("%s", steps[2]) end
    noted[steps[2]] = true
  end
  local covariance = changed_covariance(ladder, supernovae, change)
  return cepheids.carry(ladder, ladder:with(changed_columns(ladder, change)):with_covariance(covariance))
    :with_meta { dust = dust, history = list.join(ladder.meta.history or {}, steps) }
end

return replace
