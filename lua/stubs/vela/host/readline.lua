---@meta vela.host.readline

---@class vela.host.readline
local readline = {}

---Reads an edited line, or a bracketed paste whole. Ctrl-C ends it early, and leaves the interrupt flag set.
---@param prompt string
---@param complete fun(before: string, word: string): string[] what may replace `word`, the end of `before`
---@return string? line nil at the end of input
function readline.read(prompt, complete) end

---Reads a history file, making it if need be and shortening it when it has grown long.
---@param path string
---@return true? done
---@return string? message
function readline.load_history(path) end

---Adds an entry to the history, and to the end of its file if a path is given.
---@param entry string
---@param path? string
---@return true? done
---@return string? message
function readline.remember(entry, path) end

return readline
