-- What the printouts of fits and modes share.

local format = {}

---@param value number?
---@param error number? sets the last digit shown: its own third, or second from 3 upwards
---@return string
function format.number(value, error)
  if not value then return "-" end
  if not error or error <= 0 or error == math.huge then return ("%.6g"):format(value) end
  local decimals = 1 - math.floor(math.log(error / 3, 10))
  if decimals > 8 or decimals < -4 then
    local digits = math.floor(math.log(math.max(math.abs(value), error), 10)) + decimals
    return ("%%.%de"):format(math.min(digits, 16)):format(value)
  end
  return ("%%.%df"):format(math.max(decimals, 0)):format(value)
end

---@param rhat number?
---@return string
function format.rhat(rhat) return rhat and (rhat < 100 and "%.3f" or "%.2g"):format(rhat) or "-" end

---Sets apart the quantities that belong to a group, such as the host moduli.
---@param quantities table[]
---@return table[] shown
---@return table[] groups lists of quantities, each with its `label`
function format.fold(quantities)
  local shown, groups, by_label = {}, {}, {}
  for _, quantity in ipairs(quantities) do
    local label = quantity.group
    if label and not by_label[label] then
      by_label[label] = { label = label }
      groups[#groups + 1] = by_label[label]
    end
    table.insert(label and by_label[label] or shown, quantity)
  end
  return shown, groups
end

return format
