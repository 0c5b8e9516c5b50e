---@meta vela.core.catalogue

---A measurement is nine columns: mB, x1, c, var_mB, var_x1, var_c, cov_mB_x1, cov_mB_c, cov_x1_c.
---@class vela.core.catalogue
local catalogue = {}

---Links the rows that agree in position, peak date and redshift; a row that lacks one is left alone.
---@param ra vela.Column degrees
---@param dec vela.Column degrees
---@param peak vela.Column days
---@param z vela.Column
---@param arcseconds number
---@param days number
---@param redshift number
---@return table<integer, integer> earliest for each linked row but the earliest of its set, that one
---@return integer crowded how many rows were skipped because dozens share their position
function catalogue.coincident(ra, dec, peak, z, arcseconds, days, redshift) end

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
