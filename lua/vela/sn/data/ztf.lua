-- ZTF DR2's volume-limited sample, from a public copy whose faults are mended here.

local File = require "vela.table.read.file"
local fail = require "vela.base.fail"
local reading = require "vela.table.read"
local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"

local RELEASE = releases.named "ztf_dr2"

-- Its zHD is heliocentric, and the error of that has no peculiar velocity in it.
local RENAMED = { zHD = "z_hel", zHDERR = "z_err", HOST_LOGMASS = "log_mass", HOST_LOGMASS_ERR = "log_mass_err",
  globalrestframe_gz = "host_colour", globalrestframe_gz_err = "host_colour_err",
  localrestframe_gz = "local_colour", localrestframe_gz_err = "local_colour_err" }
local MAY_BE_LOST = { sub_type = true, iau_name = true }

---Where a cell of text was empty, the copy has none, and the number that follows it stands in its place.
---@param text string with blanks between its cells
---@return string csv
local function mended(text)
  local header
  return (text:gsub("[^\n]+", function(line)
    local cells = {}
    for cell in line:gmatch "%S+" do
      if header and MAY_BE_LOST[header[#cells + 1]] and cell:find "^[%d.]+$" then cells[#cells + 1] = "" end
      cells[#cells + 1] = cell
    end
    header = header or cells
    return table.concat(cells, ",")
  end))
end

---Its mB keeps the zero point 10.502, which `:supernovae()` measures from x0.
---@return vela.Table rows
local function ztf_dr2()
  if settings.simulated then fail "ZTF DR2 has no stand-in: run `vela fetch ztf_dr2`, and leave out --simulated" end
  local file <close> = File.new(releases.find(RELEASE, RELEASE.files[1].name))
  file:load()
  if releases.blob_id(file.text) ~= RELEASE.files[1].blob then
    file:refuse "it is not the file that `vela fetch ztf_dr2` gives; read any other with vela.data.read"
  end
  file.text = mended(file.text)
  return reading.table_in(file, {}):rename(RENAMED)
    :with_meta { nature = { cuts = { c = { -0.2, 0.8 }, x1 = { -3, 3 } } } }
end

return ztf_dr2
