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

---Makes a failed result a failure until the script reads one of the fields that tell of it. They leave the object, and
---the `__index` of its class gives them through `failures.read`.
---@param object table
---@param message string
---@param names string[]
function failures.watch(object, message, names)
  object._unread = { failure = failures.record(message), fields = {} }
  for _, name in ipairs(names) do
    object._unread.fields[name] = object[name]
    object[name] = nil
  end
end

---@param object table
---@param name any
---@return any value of a watched field, which the script has now looked at
function failures.read(object, name)
  local value = failures.peek(object, name)
  if value ~= nil then object._unread.failure:acknowledge() end
  return value
end

---@param object table
---@param name any
---@return any value of a field, for vela's own use
function failures.peek(object, name)
  local unread = rawget(object, "_unread")
  if unread and unread.fields[name] ~= nil then return unread.fields[name] end
  return rawget(object, name)
end

---@param object table
function failures.excuse(object)
  if rawget(object, "_unread") then object._unread.failure:acknowledge() end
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
