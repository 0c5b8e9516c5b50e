---@meta vela.core.linalg

---Linear algebra on square matrices. No function changes its arguments.
---@class vela.core.linalg
local linalg = {}

---@param covariance vela.Matrix symmetric
---@return vela.Matrix? factor lower triangular; nil unless positive definite beyond rounding
function linalg.cholesky(covariance) end

---@param covariance vela.Matrix symmetric
---@return vela.Matrix? inverse nil unless positive definite beyond rounding
---@return number ln_det
function linalg.invert(covariance) end

---@param matrix vela.Matrix not singular
---@return vela.Matrix inverse
---@return number ln_det of the determinant's absolute value
function linalg.invert_indefinite(matrix) end

---@param matrix vela.Matrix not singular
---@param vector vela.Column|number[]
---@return vela.Column solution
function linalg.solve(matrix, vector) end

---@param matrix vela.Matrix of any shape
---@param vector vela.Column|number[]
---@return vela.Column product
function linalg.times(matrix, vector) end

---@param lower vela.Matrix of which only the lower triangle is read
---@param vector vela.Column|number[]
---@return vela.Column product
function linalg.times_lower(lower, vector) end

---@param lower vela.Matrix the Cholesky factor of a matrix
---@param vector vela.Column|number[]
---@return vela.Column solution for that matrix
function linalg.solve_factored(lower, vector) end

---@param lower vela.Matrix? the Cholesky factor of a covariance C; 1 if nil
---@param vectors vela.Matrix whose rows are the columns of X; no taller than wide
---@return vela.Matrix triangle R, with R′ R = X′ C⁻¹ X
function linalg.whitened_triangle(lower, vectors) end

---@param left vela.Matrix
---@param right vela.Matrix as wide
---@return vela.Matrix products of each row of `left` with each row of `right`
function linalg.cross(left, right) end

---@param matrix vela.Matrix
---@return vela.Matrix
function linalg.transpose(matrix) end

---@param covariance vela.Matrix symmetric and finite
---@return vela.Column eigenvalues ascending
---@return vela.Column[] eigenvectors of unit length
function linalg.spectrum(covariance) end

---@param matrix vela.Matrix symmetric and finite
---@param base vela.Matrix positive definite
---@return vela.Column eigenvalues the diagonal of W matrix W′, which has nothing else
---@return vela.Matrix W for which W base W′ = 1
function linalg.joint_spectrum(matrix, base) end

---@param factor number
---@param left vela.Matrix
---@param right vela.Matrix of the same shape
---@return vela.Matrix sum factor × left + right
function linalg.add(factor, left, right) end

---The unit vectors along which a matrix, scaled to a unit diagonal, has a negative variance or none.
---@param covariance vela.Matrix symmetric and finite
---@return { direction: vela.Column, singular: boolean }[] defects the most negative first
function linalg.defects(covariance) end

---@param precision vela.Matrix symmetric
---@return userdata node that gives r′ P r of its one input r
function linalg.quadratic_node(precision) end

---@param matrix vela.Matrix of any shape
---@return userdata node that gives the matrix times its one input
function linalg.product_node(matrix) end

---@return userdata node that src/model/solver.h describes
function linalg.solver_node() end

return linalg
