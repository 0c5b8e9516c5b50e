-- The fuzz targets of photometry, kcor files and surfaces. An input is refused in words of vela's own, or it is fitted,
-- and a fit with no problem has a number for everything.
-- The harness has only the modules that read, so it lacks these, and the methods of tables.
package.loaded["vela.core.gsl"] = { chisq_Q = function() return 0.5 end }
package.loaded["vela.core.random"] = {}
local Table, access = require "vela.table.table", require "vela.table.row"
Table.row, Table.rows = access.row, access.rows

local Salt = require "vela.sn.photometry.salt"
local files = require "vela.core.files"
local photometry = require "vela.sn.photometry"
local settings = require "vela.base.settings"

local KCOR = settings.root .. "/tests/sn/photometry/files/kcor.fits"
local SNANA = "SNID: 07\nMWEBV: 0.1\nREDSHIFT_HELIO: 0.05 +- 0.01\nNOBS: 6\nVARLIST: MJD FLT FLUXCAL FLUXCALERR\n"
  .. "OBS: 1 g 40 9\nOBS: 2 r 60 9\nOBS: 15 g 90 9\nOBS: 16 r 130 9\nOBS: 35 g 50 9\nOBS: 36 r 60 9\nEND:\n"
local SNCOSMO = "@z 0.1\n@mwebv 0\ntime band flux fluxerr zp zpsys\n1 g 4 1 25 ab\n9 g 8 1 25 ab\n9 r 8 1 25 vega\n"
local MAGNITUDES = "name,z,mwebv,jd,filter,mag,dmag\na,0.1,0,2460001.5,g,19.5,0.1\nb,0.2,0,2460002.5,r,99,0.1\n"
local INFO = "RESTLAMBDA_RANGE: 2800 8000\nCOLORLAW_VERSION: 1\nCOLORCOR_PARAMS: 2800 8000 1 -0.2\n"
local PEAK = "-20 2000 0\n-20 9000 0\n0 2000 1\n0 9000 1\n20 2000 0.5\n20 9000 0.5\n"
local SLOPE = "-20 2000 0\n-20 9000 0\n0 2000 0\n0 9000 0\n20 2000 0.1\n20 9000 0.1\n"
local SMALL = "-20 2000 1e-4\n-20 9000 1e-4\n20 2000 1e-4\n20 9000 1e-4\n"
local PARTS = { "SALT3.INFO", "salt3_template_0.dat", "salt3_template_1.dat", "salt3_lc_variance_0.dat",
  "salt3_lc_covariance_01.dat", "salt3_lc_variance_1.dat", "salt3_color_dispersion.dat" }
-- One input holds all of a surface's files, with @ between them.
local SURFACE = table.concat({ INFO, PEAK, SLOPE, SMALL, SMALL, SMALL, "2000 0.02\n9000 0.02\n" }, "@")
local FAULTS = { "attempt to", "bad argument", "stack overflow", "not enough memory", "has no integer" }

return function(write, folder)
  local function surface(bytes)
    files.make_folders(folder .. ".surface")
    local texts = (bytes .. "@"):gmatch "([^@]*)@"
    for _, name in ipairs(PARTS) do write(folder .. ".surface/" .. name, texts() or "") end
    return Salt._new(Salt._read(folder .. ".surface"))
  end
  local usual_surface, usual_points = surface(SURFACE), write(folder .. ".points", SNANA)

  local function fit(points, filters, model)
    return photometry(points, { filters = filters }):fit { model = model }
  end
  assert(fit(usual_points, KCOR, usual_surface).mB[1], "the first inputs must reach the fitter")

  local function target(fit_of)
    return function(bytes)
      local succeeded, result = pcall(fit_of, bytes)
      for _, fault in ipairs(succeeded and {} or FAULTS) do
        assert(not result:find(fault, 1, true) or bytes:find(fault, 1, true), result) -- a message may quote the input
      end
      for _, row in ipairs(succeeded and result:column("FIT_PROBLEM"):count() == 0 and { result:row(1) } or {}) do
        assert((row.mB + row.x1 + row.c + row.mBERR + row.x1ERR + row.cERR) * 0 == 0, "a sound fit lacks a number")
      end
    end
  end
  local function input(bytes) return write(folder .. ".input", bytes) end
  local kcor <close> = assert(io.open(KCOR, "rb"))
  return {
    photometry = { run = target(function(bytes) return fit(input(bytes), KCOR, usual_surface) end),
      SNANA, SNCOSMO, MAGNITUDES },
    kcor = { run = target(function(bytes) return fit(usual_points, input(bytes), usual_surface) end), kcor:read "a" },
    surface = { run = target(function(bytes) return fit(usual_points, KCOR, surface(bytes)) end), SURFACE },
  }
end
