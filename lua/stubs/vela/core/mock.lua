---@meta vela.core.mock

---src/sn/mock.h explains each name.
---@class vela.core.mock
---@field ROW_INPUTS string their names, between spaces
---@field POPULATION_INPUTS string
local mock = {}

---@param random vela.core.Random
---@param values vela.Column the row's inputs and then each population's, end to end: one value each, or one a row
---@param ends vela.Column where each input ends
---@param populations integer without that of the outliers
---@param rows integer[]|vela.Column on which the mocks are modelled
---@param moduli? vela.Column of the mocks, in place of their rows'
---@return table<string, vela.Column>? columns
---@return integer? row of which the selection passes none
function mock.draw(random, values, ends, populations, rows, moduli) end

return mock
