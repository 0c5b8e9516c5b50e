-- A fit as plain data that can leave its process, and the way back to a fit with its model.

local Fit = require "vela.fit.fit"
local Model = require "vela.model.model"
local archive = require "vela.store.archive"
local blinded = require "vela.model.blinded"
local changes = require "vela.store.changes"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local provenance = require "vela.store.provenance"

local record = {}

local WITNESSES = 12 -- draws at which a model must give the fit's own ln posterior
-- That may differ by so much for each row of data, as the quadrature depends on the instruction set.
local TOLERANCE, LEAST_ROWS = 1e-5, 10

---@param fit vela.Fit
---@return vela.store.Archive? archive none without a model, or with one that holds Lua code
local function archive_of(fit)
  if fit._archive or not fit.model then return fit._archive end
  local is_data = true
  local packed = archive.pack(fit.model, function()
    is_data = false
    return ""
  end, fit.marks)
  return is_data and packed or nil
end

---@param fit vela.Fit
---@return table record as `fit:_record()` gives it, with an `archive` and the `provenance` in its `run`
function record.of(fit)
  return list.merged(fit:_record(),
    { archive = archive_of(fit), run = list.merged(fit.run, { provenance = provenance.of_fit(fit) }) })
end

---@param fit vela.Fit
---@param model vela.Model
---@return string? difference in words
local function difference_at_draws(fit, model)
  local rows, size = list.spaced(#fit:draws(), WITNESSES), LEAST_ROWS
  for _, term in ipairs(model.terms) do size = size + term.size end
  local columns = fit:_columns(model, rows)
  local now = model:_compile(list.join(model._expressions, { model._log_likelihood + model:_log_prior() })):map(columns)
  for j, row in ipairs(rows) do
    local values = {}
    for i, quantity in ipairs(model.quantities) do
      values[quantity.name] = now[i][j]
      local saved = quantity.derived and fit:draws(quantity.name)[row]
      if saved and math.abs(saved - (now[i][j] or math.huge)) > TOLERANCE * size * math.abs(saved) then
        return ("it derives %s in another way"):format(quantity.name)
      end
    end
    local saved = fit:draws("log_posterior")[row] or (0 / 0)
    local own = (now[#now][j] or (0 / 0)) + model:_called(values)
    -- A draw may have been rounded onto a bound at which its prior is infinite.
    local agrees = math.abs(own - saved) <= TOLERANCE * size or own == math.huge
    if not agrees then return "its likelihood or its priors give other values at the fit's draws" end
  end
end

---@param fit vela.Fit
---@param model vela.Model
---@return string? difference in words, if it is not the model that made the fit
function record.difference(fit, model)
  local hidden = list.filter(model.quantities, function(quantity) return quantity.hidden end)
  local strangers = list.filter(model.quantities, function(quantity)
    return not quantity.hidden and not fit:draws():has(quantity.name)
  end)
  local difference = changes(provenance.identity(fit.run.provenance), provenance.identity(provenance.of_model(model)))
    or strangers[1] and ("the fit has no quantity %s"):format(strangers[1].name)
    or #hidden ~= #fit._hidden and "the fit was saved without its blinded parameters" or difference_at_draws(fit, model)
  local was_blinded, is_blinded = marks.has(fit.marks, marks.BLINDED), blinded.is_run()
  if not difference or not (was_blinded or is_blinded) then return difference end
  if not is_blinded then return "the fit is blinded, and needs its passphrase in VELA_BLIND" end
  if not was_blinded then return "the fit was not blinded, so it needs VELA_BLIND to be unset" end
  return difference .. "; is VELA_BLIND the passphrase that blinded it?"
end

---@param fit vela.Fit
local function recall(fit)
  local model = archive.unpack(fit._archive)
  assert(getmetatable(model) == Model, "it holds no model")
  fit._lack = record.difference(fit, model)
  fit.model = not fit._lack and model or nil
end

---The model is made again only once it is wanted: a batch may return thousands.
---@param fields table from `record.of`
---@return vela.Fit
function record.make(fields)
  local fit = Fit.new(fields)
  fit._archive, fit._recall = fields.archive, fields.archive and recall
  fit._lack = "a likelihood written in Lua is not saved, and neither is any model in format 1. Build the model again, "
    .. "and open the saved fit with vela.load(folder, model)"
  return fit
end

return record
