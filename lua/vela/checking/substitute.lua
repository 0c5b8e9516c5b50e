local Expression = require "vela.model.expression"
local list = require "vela.base.list"

---An expression with some of its parts replaced by others of the same length. What does not change stays shared.
---@param root vela.Expression
---@param replacements table<vela.Expression, vela.Expression>
---@return vela.Expression
local function substitute(root, replacements)
  local changed = setmetatable({}, { __index = replacements })
  Expression.walk({ root }, function(part)
    if changed[part] or #list.filter(part.args, function(argument) return changed[argument] end) == 0 then return end
    local fields = {}
    for name, value in pairs(part) do fields[name] = value end
    fields.args = list.map(part.args, function(argument) return changed[argument] or argument end)
    changed[part] = Expression.new(fields)
  end)
  return changed[root] or root
end

return substitute
