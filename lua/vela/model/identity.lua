-- What makes a model this model, for provenance and for checkpoints.

local Expression = require "vela.model.expression"
local Model = require "vela.model.model" ---@class vela.Model
local digest = require "vela.core.digest"
local list = require "vela.base.list"

---A checksum of the graphs: every operation, name and number in them.
---@param roots vela.Expression[]
---@return string
local function structure_of(roots)
  local lines, line_of = {}, {}
  Expression.walk(roots, function(part)
    local value = part.value and (part.length > 1 and digest.sha256(part.value:pack()) or ("%a"):format(part.value))
    local args = list.map(part.args, function(argument) return line_of[argument] end)
    lines[#lines + 1] = ("%s %q %s %s %s"):format(part.op, part.name or "", part.first, value, table.concat(args, ","))
    line_of[part] = #lines
  end)
  return digest.sha256(table.concat(lines, "\n"))
end

---@class vela.Identity
---@field priors table<string, string>
---@field data table<string, string> each term's table, as a checksum
---@field history table<string, string[]> the cuts and repairs behind each term's table
---@field sources { path: string, sha256: string }[]
---@field structure string

---@return vela.Identity
function Model:_identity()
  local identity, labels, files = { priors = {}, data = {}, history = {}, sources = {} }, {}, {}
  for _, parameter in ipairs(self.parameters) do identity.priors[parameter.name] = tostring(parameter.prior) end
  for _, term in ipairs(self.terms) do
    labels[term.label] = (labels[term.label] or 0) + 1
    local label = labels[term.label] == 1 and term.label or ("%s %d"):format(term.label, labels[term.label])
    for name, data in pairs { [label] = term.data, [label .. " hosts"] = term.hosts } do
      identity.data[name], identity.history[name] = data:digest(), data.meta.history or {}
      for _, source in ipairs(data.meta.sources or {}) do files[source.sha256] = source end
    end
  end
  identity.sources = list.map(list.keys(files), function(checksum) return files[checksum] end)
  identity.structure = structure_of(list.join({ self._log_likelihood, self._log_prior }, self._expressions))
  return identity
end
