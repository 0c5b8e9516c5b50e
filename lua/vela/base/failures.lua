-- Failures that let the script go on. Any that it never acknowledges are reported when it ends, with exit status 1.

local failures = {}

---@class (private) vela.Failure
---@field message string
---@field acknowledged boolean?
local Failure = {}
Failure.__index = Failure

local recorded = {} ---@type vela.Failure[]

---Says that the script has looked at the failure, or expects it.
function Failure:acknowledge() self.acknowledged = true end

---@param message string what failed, and what to do about it
---@return vela.Failure
function failures.record(message)
  recorded[#recorded + 1] = setmetatable({ message = message }, Failure)
  return recorded[#recorded]
end

---Forgets every failure so far: the caller now answers for them.
---@return string[] messages of those not acknowledged, oldest first
function failures.take()
  local messages = {}
  for _, failure in ipairs(recorded) do
    if not failure.acknowledged then messages[#messages + 1] = failure.message end
  end
  recorded = {}
  return messages
end

return failures
