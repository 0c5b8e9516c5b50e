---@meta vela.core.digest

---@class vela.core.digest
local digest = {}

---@param text string
---@return string hex
function digest.sha1(text) end

---@param text string
---@return string hex
function digest.sha256(text) end

return digest
