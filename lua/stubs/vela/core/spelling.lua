---@meta vela.core.spelling

---@class vela.core.spelling
local spelling = {}

---Case is ignored, and a swap of neighbours counts as one edit.
---@param name string
---@param known string[]
---@return string? nearest the first such; nil when nothing is known
---@return number edits
function spelling.nearest(name, known) end

return spelling
