---@meta vela.core.source

---Reads whole files, gzipped or not, within the limits.
---@class vela.core.source
local source = {}

---@param path string
---@return string? text every line ending in LF, with no byte-order mark; nil on failure
---@return string sha256_or_cause the checksum is of the bytes after decompression
---@return integer? unterminated the number of the last line, if the file did not end it
function source.text(path) end

---@param path string
---@return vela.Matrix? matrix nil on failure
---@return string sha256_or_cause
---@return integer? unterminated
---@return boolean? looks_cut whether the last number is shorter than the others
function source.covariance(path) end

return source
