-- Every release that vela knows: whom to credit, where it is pinned, and where its files are found on this machine.

local check = require "vela.base.check"
local digest = require "vela.core.digest"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local list = require "vela.base.list"

---@class (private) vela.Release
---@field name string also that of its folder, in VELA_DATA and in the cache
---@field title string
---@field credit string
---@field repository string on GitHub
---@field commit string
---@field folder string within the repository, with a slash before each part
---@field files { name: string, blob: string, remote: string? }[] with their git blob ids, and other names there

local releases = {}

---@type vela.Release[]
releases.ALL = {
  { name = "pantheon_plus", title = "Pantheon+",
    credit = "Scolnic et al. 2022; Brout et al. 2022; Riess et al. 2022",
    repository = "PantheonPlusSH0ES/DataRelease", commit = "c447f0fea703fcd0fff57de5000947b5ca81286b",
    folder = "/Pantheon+_Data/4_DISTANCES_AND_COVAR",
    files = { { name = "Pantheon+SH0ES.dat", blob = "cce857db0c15e9ce7a0e0ce77452b6ff62af969a" },
      { name = "Pantheon+SH0ES_STAT+SYS.cov", blob = "d1a1498154e7ba826df14bdbef35ebcb7f5efba1" } } },
  { name = "union3", title = "Union3", credit = "Rubin et al. 2023",
    repository = "rubind/union3_release", commit = "c9436b5faea7131ef32d34ee55b689976cfb9650", folder = "",
    files = { { name = "inputs.pickle", blob = "19c4a89fb3bf15a5a65e1e6fd3bb1781677d5756",
      remote = "inputs_Amanullah10_CNIa02_CSP_CalanTololo_CfA1_CfA2_CfA3_CfA4_DES3_Deep_DES3_Shallow_ESSENCE_"
        .. "Foundation_LOSS_MCT_NB99_Pan-STARRS_Riess07_SDSS_SNLS_SuzukiRubin_Tonry03_LSQ+LCO_LSQ_knop03_"
        .. "Krisciunas.pickle" } } },
}

---@param name string
---@return vela.Release
function releases.named(name)
  local names = list.map(releases.ALL, function(release) return release.name end)
  return releases.ALL[list.positions(names)[name]] or check.unknown("release", name, names)
end

---@param bytes string
---@return string id the one that git gives a file
function releases.blob_id(bytes) return digest.sha1(("blob %d\0"):format(#bytes) .. bytes) end

---@param name string
---@return string? value nil when empty
local function environment(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@param release vela.Release
---@return string? folder where `vela fetch` puts it; nil for a user with no home
function releases.cache(release)
  local home = environment "HOME"
  local cache = (environment "XDG_CACHE_HOME" or ""):match "^/.*" or home and home .. "/.cache"
  return cache and cache .. "/vela/" .. release.name
end

---@param release vela.Release
---@param ... string the names of files that would each serve, best first
---@return string path
function releases.find(release, ...)
  local folders = { environment "VELA_DATA" and environment "VELA_DATA" .. "/" .. release.name }
  folders[#folders + 1] = releases.cache(release)
  for _, folder in ipairs(folders) do
    for _, name in ipairs { ... } do
      if files.kind(folder .. "/" .. name) == "file" then return folder .. "/" .. name end
    end
  end
  local is_first = release == releases.ALL[1]
  return fail("the %s file %s is missing (looked in %s). Run `vela fetch%s` to download it, or set VELA_DATA to a "
    .. "folder that holds %s/%s%s", release.title, ...,
    #folders > 0 and table.concat(folders, " and ") or "no folder: neither VELA_DATA nor HOME is set",
    is_first and "" or " " .. release.name, release.name, ...,
    is_first and "; or run with --simulated to use a stand-in" or "")
end

return releases
