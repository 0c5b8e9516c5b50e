---@meta vela.core.chart

---A chart maps standard normal scores to coordinates, as src/infer/chart.h says. Lua holds it as a string.
---@class vela.core.chart
local chart = {}

---@param order integer[] the coordinate in each place
---@param shared integer how many of the first places are not members
---@return string identity
function chart.identity(order, shared) end

---@param self string
---@param scores number[]|vela.Column
---@return vela.Column coordinates
---@return number log_jacobian
function chart.point(self, scores) end

---@param self string
---@param coordinates number[]|vela.Column
---@return vela.Column scores
function chart.scores(self, coordinates) end

---@param self string
---@return integer shared
---@return number log_volume the sum of ln width
function chart.shape(self) end

---@param self string
---@return vela.Column widths of each coordinate, given those in earlier places
function chart.widths(self) end

---@param self string with no bend
---@return userdata node of the coordinates, from the scores
function chart.node(self) end

return chart
