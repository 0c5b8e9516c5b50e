---@meta vela.host.terminal

---@class vela.host.terminal
local terminal = {}

---@param file file*
---@return boolean
function terminal.is_terminal(file) end

---Whether `file` is a terminal that shows colour, and `NO_COLOR` allows it.
---@param file file*
---@return boolean
function terminal.colour(file) end

---The size of standard output; 80 by 24 when it is no terminal.
---@return integer columns
---@return integer rows
function terminal.size() end

---@param code integer a Unicode character
---@return integer cells that it takes up
function terminal.cells(code) end

---@return number seconds on a clock that never steps back
function terminal.now() end

---@return integer bytes the most that this process has had resident
function terminal.peak_memory() end

return terminal
