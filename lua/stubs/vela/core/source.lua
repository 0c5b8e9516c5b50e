---@meta vela.core.source

---Reads whole files, gzipped or not, within the limits. Of a FITS, NumPy or zip file, both functions give the bytes.
---@class vela.core.source
---@field MOST_ROWS integer
---@field MOST_COLUMNS integer
---@field MOST_LINE_BYTES integer
---@field MOST_GIBIBYTES integer
---@field MOST_COVARIANCE_ROWS integer
local source = {}

---@param path string
---@return string? text every line ending in LF, with no byte-order mark; nil on failure
---@return string sha256_or_cause the checksum is of the bytes after decompression
---@return integer? unterminated the number of the last line, if the file did not end it
function source.text(path) end

---@param path string
---@return string? bytes after decompression; nil on failure
---@return string sha256_or_cause
function source.bytes(path) end

---@param path string
---@return vela.Matrix|string|nil matrix nil on failure
---@return string sha256_or_cause
---@return integer? unterminated
---@return boolean? looks_cut whether the last number is shorter than the others
function source.covariance(path) end

return source
