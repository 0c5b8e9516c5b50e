-- Finds a sample that ends where its model expects more supernovae, as after a cut that it is not told of.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local functions = require "vela.model.functions"
local list = require "vela.base.list"

---Of right models, the share that is reported all the same. It is spread over the edges; the fit adapts to the sample,
---so that the true share is less.
local FALSE_ALARMS = 0.01

local EDGES = {
  { column = "c", side = "above" }, { column = "c", side = "below" },
  { column = "x1", side = "above" }, { column = "x1", side = "below" },
  { column = "mB", side = "above" },
}

---@param mixture vela.Mixture
---@param edge { column: string, side: string }
---@param value number
---@return vela.Selection? cuts that pass what lies beyond the value, and would be selected; nil if none can say so
local function beyond(mixture, edge, value)
  local cuts = list.merged(mixture.cuts)
  if edge.column == "mB" then
    if cuts.magnitude then return nil end
    cuts.magnitude = { cut = value, sigma = 0, x1 = 0, c = 0, keeps_faint = true }
    return cuts
  end
  local lo, hi = table.unpack(cuts[edge.column] or { value - 100, value + 100 })
  local inside = Expression.apply("min", Expression.apply("max", value, lo + 1e-6), hi - 1e-6)
  cuts[edge.column] = edge.side == "above" and { inside, hi } or { lo, inside }
  return cuts
end

---If the model is right, the chance that no supernova lies beyond the sample's last is uniform from 0 to 1.
---@param mixture vela.Mixture
---@param draws vela.Reviewed
---@return string[] problems
local function review_edges(mixture, draws)
  local found, least = {}, FALSE_ALARMS / #EDGES
  local function mean(value) return column.new(draws.at_some(value)):mean() or (0 / 0) end
  local selected = mixture.cuts and mixture:selection():roughly() or 0
  for _, edge in ipairs(EDGES) do
    local values = mixture.data:column(edge.column)
    local last = edge.side == "above" and values:max() or values:min()
    local cuts = beyond(mixture, edge, last)
    if cuts then
      local chances = Expression.apply("min", functions.exp(mixture:selection(cuts):roughly() - selected), 1)
      local of_none = functions.exp(functions.sum(Expression.apply("log1p", -chances)))
      local is_cleared = draws.at_some(of_none, true)[1] / draws.count > least -- by one draw, whatever the rest give
      if not is_cleared and mean(of_none) < least then
        found[#found + 1] = ("%s %s %.3g, where it expects %.0f"):format(edge.column, edge.side, last,
          mean(functions.sum(chances)))
      end
    end
  end
  return { found[1] and ("The sample of %s ends too soon for the model: no supernova has %s. If it was cut there, "
    .. "state the cut in `selection`, or the results are biased; if not, the populations do not fit it."):format(
    mixture.binder.owner, table.concat(found, "; nor ")) }
end

return review_edges
