---@meta vela.core.program

---Slots are named by integers; slot 0 is the input.
---@class vela.core.Program
local Program = {}

---@param values number[]|vela.Column
---@return integer slot
function Program:constant(values) end

---@param slot integer
---@param first integer
---@param length integer
---@return integer slot
function Program:slice(slot, first, length) end

---@param node userdata
---@param inputs integer[]
---@param length integer
---@return integer slot
function Program:step(node, inputs, length) end

---Nothing may be added after this, and only these slots may be asked for.
---@param slots integer[]
function Program:finish(slots) end

---@param input number[]|vela.Column
---@param slots integer[]
---@return any[] values a number for each slot of length 1, else a column
function Program:run(input, slots) end

---Runs once for each row of `inputs`.
---@param inputs vela.Column[] one for each element of the input
---@param slots integer[]
---@return vela.Column[] columns one for each element of each slot
function Program:map(inputs, slots) end

---@param slot integer a scalar
---@return userdata density
function Program:density(slot) end

---@class vela.core.program
---@field operations table<string, userdata> nodes by name
local program = {}

---@param dimension integer
---@return vela.core.Program
function program.new(dimension) end

---A density's gradient and value, as a sampler sees them.
---@param density userdata
---@param position number[]|vela.Column
---@param threads? integer
---@param repeats? integer evaluations, for timing
---@param way? "exact"|"estimate"|"value" the second is the stand-in, if there is one; the last leaves the gradient zero
---@return vela.Column gradient
---@return number value
function program.gradient(density, position, threads, repeats, way) end

return program
