---@meta vela.core.catalogue

---A measurement is nine columns: mB, x1, c, var_mB, var_x1, var_c, cov_mB_x1, cov_mB_c, cov_x1_c.
---@class vela.core.catalogue
local catalogue = {}

---@param ra vela.Column degrees; a row with no position has no neighbours
---@param dec vela.Column degrees
---@param arcseconds number
---@param crowd integer
---@return table<integer, integer[]> neighbours of each row that has any; an empty list if it has `crowd` or more
function catalogue.neighbours(ra, dec, arcseconds, crowd) end

---Makes every covariance positive definite.
---@param ... vela.Column a measurement's columns
---@return vela.Column[] columns
---@return integer[] repaired the rows that changed
function catalogue.repair(...) end

---Merges runs of neighbouring rows.
---@param ... vela.Column|integer[] a measurement's columns, then the length of each run
---@return vela.Column[] columns one row a run
---@return vela.Column[] scatter the extra scatter in mB, x1 and c
function catalogue.merge(...) end

return catalogue
