-- A model is plain data: each object in it is a class, and fields from which that class can make it again. Copying,
-- checksums and saving all go by this one register.

local Matrix = require "vela.table.matrix"

---@class (private) vela.Describable
---@field name string as saved
---@field class table its metatable
---@field open fun(object: any): table its fields: plain values, and other such objects
---@field make fun(fields: table): any checks them as it would a user's
---@field is_copied? boolean whether it holds expressions that a likelihood binds to its table

local description = { by_name = {}, by_class = {} } ---@type table<string, any>

---A saved model keeps the likelihood that made it. So an object whose defaults, numbers or refusals may change is saved
---with its edition, and made again by that edition's rules. One that was saved with none is of edition 1.
description.EDITION = 2

---@param describable vela.Describable
function description.register(describable)
  description.by_name[describable.name], description.by_class[describable.class] = describable, describable
end

---A copy that later changes to `value` cannot reach.
---@generic T
---@param value T
---@param transform? fun(part: any): any applied to each part that is not copied, such as an expression
---@return T
function description.copy(value, transform)
  local class = getmetatable(value)
  local describable = description.by_class[class]
  if class == Matrix then return Matrix.copy(value) end
  if describable and describable.is_copied then
    return describable.make(description.copy(describable.open(value), transform))
  end
  if class or type(value) ~= "table" then return transform and transform(value) or value end
  local copy = {}
  for key, member in pairs(value) do copy[key] = description.copy(member, transform) end
  return copy
end

return description
