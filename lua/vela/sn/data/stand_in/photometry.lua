-- The photometry and the surface that `--simulated` swaps in: the stand-in's rows, seen through four made-up filters.

local Salt = require "vela.sn.photometry.salt"
local Table = require "vela.table.table"
local core = require "vela.core.salt"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local nature = require "vela.sn.data.nature"
local photometry = require "vela.sn.photometry"
local random = require "vela.core.random"
local real = require "vela.sn.data.pantheon_photometry"
local rows_of = require("vela.sn.data.stand_in").release

local stand_in = {}

local SEED, RETRAININGS = 24, 9
local LAW = { 2800, 7000, -0.5, 0.75, -0.45, 0.08 }
local BANDS = { g = { 4000, 5500 }, r = { 5500, 6900 }, i = { 6900, 8200 }, z = { 8200, 9300 } }
-- So deep that it misses none of the stand-in's supernovae.
local LIMITS = { surveys = { "mock" }, depth = { 28 }, softness = { 0.5 } }

---A black body of 10,000 K, which rises in a fortnight and fades more slowly in the red.
---@param phase number
---@param wave number
---@return number
local function spectrum(phase, wave)
  local function bell(width) return math.exp(-0.5 * (phase / width) ^ 2) end
  local shape = phase < 0 and bell(7) or 0.85 * bell(wave / 450) + 0.15 * bell(35)
  return 13 * shape * (4400 / wave) ^ 5 / (math.exp(14388 / wave) - 1)
end

---@param value_at fun(phase: number, wave: number): number
---@return userdata
local function grid(value_at)
  local phases = list.generate(71 * 73, function(i) return (i - 1) // 73 - 20 end)
  local waves = list.generate(71 * 73, function(i) return 2000 + (i - 1) % 73 * 100 end)
  return assert(core.grid(phases, waves, list.map(phases, function(phase, i) return value_at(phase, waves[i]) end)))
end

local surface

---@return vela.Salt surface whose retrainings differ in their colour laws
function stand_in.salt()
  if surface then return surface end
  local parts = { name = "of the stand-in", law = LAW, range = { 2800, 8000 }, marks = { marks.SIMULATED },
    dispersion = { { 3000, 4500, 7000 }, { 0.03, 0.012, 0.015 } },
    templates = { grid(spectrum), grid(function(p, at) return spectrum(p / 1.04, at) - spectrum(p * 1.04, at) end) },
    errors = { grid(function(p, wave) return (0.015 * spectrum(p, wave) + 3e-4) ^ 2 end), grid(function() return 0 end),
      grid(function(p, wave) return (0.003 * spectrum(p, wave)) ^ 2 end) } }
  function parts.variants()
    local noise, found = random.new(SEED, 1), {}
    for k = 1, RETRAININGS do
      local law = list.map(LAW, function(value, i) return i > 2 and value + 0.02 * noise:normal() or value end)
      found["calibration." .. k] = { model = Salt._new(list.merged(parts, { law = law })), weight = 0.3,
        zero_point = { g = 0.005 * noise:normal(), r = 0.005 * noise:normal(), i = 0.005 * noise:normal() } }
    end
    return found
  end
  surface = Salt._new(parts)
  return surface
end

---@return table<string, vela.Table> filters with sloping edges, in AB
function stand_in.filters()
  local made = {}
  for band, edges in pairs(BANDS) do
    made[band] = Table.new({ "wavelength", "value" },
      { wavelength = { edges[1] - 100, edges[1] + 100, edges[2] - 100, edges[2] + 100 }, value = { 0, 1, 1, 0 } })
  end
  return made
end

---Each band every four rest-frame days, with errors that grow with the redshift.
---@param rows vela.Table
---@return vela.Table points with no fluxes yet
local function schedule(rows)
  local points = {}
  for i, sn in rows:rows() do
    local error = 10 ^ (0.4 * (27.5 - sn.mB)) * 0.01 * math.sqrt(1 + (sn.zHEL / 0.15) ^ 2)
    for phase = -12 + i % 4, 40, 4 do
      for _, band in ipairs(list.keys(BANDS)) do
        table.insert(points, { name = tostring(i), z = sn.zHEL, MJD = sn.PKMJD + phase * (1 + sn.zHEL), BAND = band,
          FLUXCAL = 0.0, FLUXCALERR = error, IDSURVEY = sn.IDSURVEY })
      end
    end
  end
  return Table._of_rows({ "name", "z", "MJD", "BAND", "FLUXCAL", "FLUXCALERR", "IDSURVEY" }, points)
end

---@param options? vela.PhotometryOptions of which only the settings of all surveys act
---@return vela.Photometry
function stand_in.photometry(options)
  real.changes(options)
  local rows = rows_of().rows:with { MWEBV = 0.03, survey = "mock", limit_offset = 0.0, limit_colour = 0.0 }
  local settings = list.merged(options, { filters = stand_in.filters(), mwebv = 0.03 })
  settings.surveys = nil
  local mock = photometry(schedule(rows), settings, stand_in.salt):simulate(rows:drop "CID", { seed = SEED })
  for i, row in rows:rows() do mock._curves[i].row = list.merged(row) end
  mock._origin.names = list.join(real.CARRIED, { "survey", "limit_offset", "limit_colour" })
  mock._origin.meta = list.merged(rows.meta, { sources = {}, placeholders = { HOST_LOGMASS = 7 },
    nature = list.merged(nature.of(rows), { limits = LIMITS }) })
  return mock
end

return stand_in
