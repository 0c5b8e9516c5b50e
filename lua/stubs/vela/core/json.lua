---@meta vela.core.json

---@class vela.core.json
local json = {}

---Indented, with sorted keys and exact numbers; an empty table is an array.
---Raises an error for what JSON cannot hold: NaN, infinities, text that is not UTF-8.
---@param value any
---@param compact? boolean for one line of ASCII
---@return string
function json.encode(value, compact) end

---@param text string
---@return any value
---@return string? cause with the line, if `text` is not JSON
function json.decode(text) end

return json
