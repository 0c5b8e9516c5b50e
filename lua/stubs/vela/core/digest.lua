---@meta vela.core.digest

---@class vela.core.digest
local digest = {}

---@param text string
---@return string hex
function digest.sha1(text) end

---@param path string
---@return string? hex nil if it cannot be read
function digest.sha256_of_file(path) end

---@param text string
---@return string hex
function digest.sha256(text) end

return digest
