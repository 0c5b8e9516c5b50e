-- Every release that vela knows: whom to credit, where it is pinned, and where its files are found on this machine.

local check = require "vela.base.check"
local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

---@class (private) vela.Release
---@field name string also that of its folder, in VELA_DATA and in the cache
---@field title string
---@field credit string
---@field repository string on GitHub
---@field commit string
---@field folder string within the repository, with a slash before each part
---@field files { name: string, blob: string, remote: string? }[] with their git blob ids, and other names there

local releases = {}

-- A release of many files has them listed in data/, which is read when they are first asked for.
local LISTED = { __index = function(release, key)
  if key ~= "files" then return nil end
  local found, folder = {}, nil
  for name, blob in assert(disk.read(settings.root .. "/data/light_curve_pins.txt")):gmatch "\n([^#%s]+) ?(%x*)" do
    if blob == "" then folder = name:match("^" .. release.name .. "/(.*)") end
    if blob ~= "" and folder then table.insert(found, { name = folder .. name, blob = blob }) end
  end
  release.files = found
  return found
end }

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
        .. "Krisciunas.pickle" },
      { name = "mu_mat_union3_cosmo=2_mu.fits", blob = "844074869f512b7edbb4038c7296927698f6cd69" } } },
  { name = "des_dovekie", title = "DES-Dovekie", credit = "Popovic et al. 2026; DES Collaboration 2024",
    repository = "des-science/DES-SN5YR", commit = "f694603d1d7039e333ab11f7b42f5ab4b046e3ba",
    folder = "/4_DISTANCES_COVMAT",
    files = { { name = "DES-Dovekie_HD.csv", blob = "f80ec4e2795edcbf3442f460c539bea56226027a" },
      { name = "STAT+SYS.npz", blob = "4289666487f427782ec81c327ae7f7741f0f5fe5" },
      { name = "STATONLY.npz", blob = "6d8b618da9871e55a05f1bdb84b149b2e0576e0c" } } },
  { name = "desi_dr2", title = "DESI DR2", credit = "DESI Collaboration 2025",
    repository = "CobayaSampler/bao_data", commit = "bb0c1c9009dc76d1391300e169e8df38fd1096db",
    folder = "/desi_bao_dr2",
    files = { { name = "desi_gaussian_bao_ALL_GCcomb_mean.txt", blob = "8aff444fdb42c0946342aa0011ab287eda097c4c" },
      { name = "desi_gaussian_bao_ALL_GCcomb_cov.txt", blob = "fd8e5697ab61379b07b52efb781ea6713417a4d9" } } },
  { name = "ztf_dr2", title = "ZTF DR2", credit = "Rigault et al. 2025, cut as by Ginolin et al. 2025",
    repository = "bap37/Stjornumal", commit = "c234549e82dc4123eb01008ff1fb15f338f8c921", folder = "/data_files",
    files = { { name = "ZTF_G25.csv", blob = "d279c1ee3213706c24baf0bfc20cb29890d44572" } } },
  setmetatable({ name = "pantheon_plus_photometry", title = "Pantheon+",
    credit = "Scolnic et al. 2022, and each survey that it credits; Brout et al. 2022; Guy et al. 2007",
    repository = "PantheonPlusSH0ES/DataRelease", commit = "c447f0fea703fcd0fff57de5000947b5ca81286b",
    folder = "/Pantheon+_Data" }, LISTED),
  setmetatable({ name = "salt3", title = "SALT3", credit = "Popovic et al. 2026; Kenworthy et al. 2021",
    repository = "des-science/DES-SN5YR", commit = "f694603d1d7039e333ab11f7b42f5ab4b046e3ba",
    folder = "/2_LCFIT_MODEL/SALT3.DOVEKIE" }, LISTED),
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
  local is_first, wanted = release == releases.ALL[1], ...
  local is_pinned = list.find(release.files, function(file) return file.name == wanted end)
  local searched = #folders > 0 and table.concat(folders, " and ") or "no folder: neither VELA_DATA nor HOME is set"
  local cure = is_pinned and ("Run `vela fetch%s` to download it"):format(is_first and "" or " " .. release.name)
    or ("Copy it there from %s on GitHub"):format(release.repository)
  return fail("the %s file %s is missing (looked in %s). %s, or set VELA_DATA to a folder that holds %s/%s%s",
    release.title, wanted, searched, cure, release.name, wanted,
    release.title == releases.ALL[1].title and "; or run with --simulated to use a stand-in" or "")
end

return releases
