-- Mock light curves from the stand-in's surface and filters.
local list = require "vela.base.list"
local random = require "vela.core.random"
local stand_in = require "vela.sn.data.stand_in.photometry"
local vela = require "vela"

local photometry = { MEASURED = { "mB", "x1", "c" }, model = stand_in.salt(), filters = stand_in.filters() }

-- True parameters, from z = 0.02 to 0.3.
function photometry.truths(count, seed)
  local stream = random.new(seed or 1)
  local z = list.generate(count, function() return 0.02 * 15 ^ stream:uniform() end)
  local function normal(mean, sd) return list.generate(count, function() return mean + sd * stream:normal() end) end
  return vela.table { CID = list.generate(count, function(i) return "sn" .. i end), z = z, PKMJD = normal(60000, 2),
    x1 = normal(0, 1), c = normal(0, 0.08), mB = list.map(z, function(own) return 24 + 5 * math.log(own, 10) end) }
end

-- A table of points in g, r and i on each of `days` from 60000, with errors of 3 % of the peak and no fluxes.
function photometry.schedule(truths, days)
  local points = { name = {}, z = {}, MJD = {}, BAND = {}, FLUXCALERR = {} }
  for _, sn in truths:rows() do
    for _, day in ipairs(days or { -11, -7, -3, 0, 3, 7, 11, 16, 22, 30 }) do
      for _, band in ipairs { "g", "r", "i" } do
        local i = #points.z + 1
        points.name[i], points.z[i], points.MJD[i], points.BAND[i] = sn.CID, sn.z, 60000 + day, band
        points.FLUXCALERR[i] = 0.03 * 10 ^ (0.4 * (27.5 - sn.mB))
      end
    end
  end
  points.FLUXCAL = list.filled(#points.z, 0.0)
  return vela.table(points)
end

function photometry.read(source, options)
  return vela.data.photometry(source, list.merged({ filters = photometry.filters, mwebv = 0.05 }, options))
end

function photometry.mock(truths, seed, days)
  return photometry.read(photometry.schedule(truths, days)):simulate(truths, { model = photometry.model, seed = seed })
end

-- The table of a schedule with the model's own fluxes, without noise.
function photometry.exact(truths, days)
  local schedule = photometry.schedule(truths, days)
  return schedule:with { FLUXCAL = photometry.read(schedule):points(truths, { model = photometry.model }).MODEL }
end

function photometry.fit(source, options, fit_options)
  return photometry.read(source, options):fit(list.merged({ model = photometry.model }, fit_options))
end

-- The mean and the width of the pulls of each parameter, among the fits that have no problem, and how many those are.
function photometry.pulls(fits, truths)
  local rows = list.filter(list.numbers(#fits), function(i) return not fits.FIT_PROBLEM[i] end)
  return list.map({ "PKMJD", "mB", "x1", "c" }, function(name)
    local pulls = ((fits[name] - truths[name]) / fits[name .. "ERR"]):take(rows)
    return { name = name, mean = pulls:mean(), width = pulls:sd() }
  end), #rows
end

function photometry.are_standard(pulls)
  return not list.find(pulls, function(own) return math.abs(own.mean) >= 0.1 or math.abs(own.width - 1) >= 0.05 end)
end

return photometry
