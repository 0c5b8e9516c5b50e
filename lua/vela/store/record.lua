-- A fit as plain data that can leave its process, and the way back to a fit with its model.

local Fit = require "vela.fit.fit"
local Model = require "vela.model.model"
local archive = require "vela.store.archive"
local list = require "vela.base.list"
local provenance = require "vela.store.provenance"
local subject = require "vela.base.subject"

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
  local joint, size = model.joint, LEAST_ROWS + model.size
  local rows = list.spaced(#fit:draws(), WITNESSES)
  local outputs = list.join(joint.expressions, { joint.log_likelihood + joint:log_prior() })
  local now = joint:compile(outputs):map(fit:_columns(model, rows))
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
    local own = (now[#now][j] or (0 / 0)) + model.joint:called(values)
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
  local stranger = list.find(model.quantities, function(quantity)
    return not quantity.hidden and not fit:draws():has(quantity.name)
  end)
  local saved, own = fit.run.provenance, provenance.of_model(model)
  local function changes(kind)
    return provenance.changes(provenance.identity(saved, kind), provenance.identity(own, kind))
  end
  local difference = changes "priors"
    or stranger and ("the fit has no quantity %s"):format(stranger.name)
    or #hidden ~= #fit._hidden and "the fit was saved without its hidden parameters"
    or difference_at_draws(fit, model)
  -- A table's checksum also covers columns that the model never reads, so it only explains a difference.
  if difference then difference = changes "data" or difference end
  return difference and subject.explain_mismatch(fit, difference)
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
