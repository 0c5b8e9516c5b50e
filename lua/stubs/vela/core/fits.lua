---@meta vela.core.fits

---FITS files in memory. Their header and data units count from 1. A failure gives nil and the cause.
---@class vela.core.fits
local fits = {}

---@param bytes string
---@return userdata? file to be closed
---@return string? cause
function fits.open(bytes) end

---@param file userdata
---@param unit integer
---@return integer? bytes up to the end of the unit, by its header
---@return string? cause
function fits.unit_end(file, unit) end

---@param file userdata
---@param unit integer
---@return boolean? intact false if it has a DATASUM or a CHECKSUM that is wrong
---@return string? cause
function fits.is_intact(file, unit) end

---@param file userdata
---@param unit integer
---@param name string
---@return string? value nil if it is absent
function fits.keyword(file, unit, name) end

---@param file userdata
---@param unit integer
---@param column integer
---@return vela.ColumnKind? kind nil for bits, complex numbers and numbers in arrays of varying length
---@return integer count of its values in each row
---@return integer bytes of each
function fits.column(file, unit, column) end

---Integers are rounded to doubles, unless they are asked for as text.
---@param file userdata
---@param unit integer
---@param column integer 0 for an image
---@param count integer of all its values
---@param kind vela.ColumnKind
---@return vela.Column|string[]|nil values text as a list with holes
---@return string? cause
function fits.values(file, unit, column, count, kind) end

---@param names string[]
---@param forms string[] their TFORM
---@param columns vela.Column[]
---@param marks? string for the keyword VELAMARK
---@param facts? string for VELAFACT
---@return string? bytes of a file with one binary table
---@return string? cause
function fits.write(names, forms, columns, marks, facts) end

return fits
