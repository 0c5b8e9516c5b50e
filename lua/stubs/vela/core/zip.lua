---@meta vela.core.zip

---Zip archives in memory. A failure gives nil and the cause.
---@class vela.core.zip
local zip = {}

---@param bytes string
---@return userdata? archive to be closed
---@return string? cause
function zip.open(bytes) end

---@param archive userdata
---@param index integer from 1
---@return string? name nil past the last member
---@return number size after decompression, as the archive states it
function zip.member(archive, index) end

---Its checksum is tested only if the member ends before `enough`.
---@param archive userdata
---@param index integer
---@param enough integer bytes after which it may stop
---@return string? bytes
---@return string? cause
function zip.read(archive, index, enough) end

return zip
