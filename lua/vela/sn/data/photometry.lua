-- The ways in to light curves. The work is loaded on first use.

local check = require "vela.base.check"
local releases = require "vela.sn.data.releases"
local settings = require "vela.base.settings"

local entries = {}

---@return table release of Pantheon+'s light curves, or its stand-in
local function pantheon()
  if settings.simulated then return (require "vela.sn.data.stand_in.photometry") end
  return (require "vela.sn.data.pantheon_photometry")
end

---A trained SALT2 or SALT3 surface. "pantheon_plus" is that release's SALT2, with its nine retrainings, and "salt3" is
---DES-Dovekie's; `vela fetch pantheon_plus_photometry` and `vela fetch salt3` download them.
---@param folder string in SNANA's layout, or one of those names
---@return vela.Salt
function entries.salt(folder)
  if check.text(folder, "the folder of a surface") == "pantheon_plus" then return pantheon().salt() end
  if folder == "salt3" then folder = releases.find(releases.named(folder), "SALT3.INFO"):match "^(.*)/" end
  local Salt = require "vela.sn.photometry.salt"
  return Salt._new(Salt._read(folder))
end

---@class vela.PhotometryOptions: vela.SurveySettings
---@field filters? string|table<string, string|vela.Table|vela.Filter> the path of SNANA's kcor file; or for each band
---its transmission, as a file or a table of two columns
---@field catalogue? string|vela.Table a row for each supernova, with `name`, `z`, `mwebv`, `ra` and so on. It outranks
---the files, and light curves that it lacks are left out
---@field name? string of a lone supernova
---@field z? number its heliocentric redshift
---@field mwebv? number the Milky Way's E(B−V); 0 if the fluxes are corrected for it
---@field zero_point? number of fluxes that have no column for it
---@field survey? string a name for the survey
---@field surveys? table<integer, vela.SurveySettings> for "pantheon_plus" only: changes to the settings, by `IDSURVEY`

---Light curves, to `:fit`. "pantheon_plus" gives those of the release, after `vela fetch pantheon_plus_photometry`.
---Otherwise they are in a table or a file of dates, bands, and fluxes or magnitudes; in SNANA's text file or HEAD FITS
---file; in a folder with a LIST; or in a list of those. A list of photometry is joined.
---@param source string|vela.Table|(string|vela.Table|vela.Photometry)[]
---@param options? vela.PhotometryOptions
---@return vela.Photometry
function entries.photometry(source, options)
  if source == "pantheon_plus" then return pantheon().photometry(options) end
  return require "vela.sn.photometry"(source, options, function() return entries.salt "pantheon_plus" end)
end

---One light curve and its fit, with a panel for each band. The shade is the model's error, and a pull is a residual
---over that and the point's own together. Open points were not fitted.
---@param photometry vela.Photometry
---@param name? string the supernova, unless there is only one
---@param options? vela.LightCurvePlotOptions
---@return vela.Plot
function entries.light_curve(photometry, name, options)
  return require "vela.sn.photometry.plot"(photometry, name, options)
end

return entries
