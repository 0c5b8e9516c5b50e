-- Which supernovae the stand-in has: their names, places, hosts, populations and errors.

local LIGHT_SPEED = require("vela.cosmology.constants").LIGHT_SPEED
local hosts = require "vela.sn.data.hosts"
local list = require "vela.base.list"
local truth = require "vela.sn.data.stand_in.truth"

local survey = {}

local SOLAR_SPEED, PECULIAR_SPEED = 370, 250 -- km/s
-- Counts and ranges of redshift, roughly as in Pantheon+; each is uniform in log z.
local SAMPLES = { { 40, 0.006, 0.0149 }, { 371, 0.0151, 0.045 }, { 170, 0.045, 0.149 }, { 120, 0.151, 0.8 } }
local FIRST_OF_FLOW = SAMPLES[1][1] + 1
-- Examples cut these by name. The numbers are how far they are moved in mB.
local OUTLIERS = { { "2010ai", 0.9 }, { "2009dc", -0.95 }, { "2007ci", 0.9 }, { "1998ab", -0.9 }, { "2006cz", -1 } }
-- The release's faults among the calibrators: a missing mass, and siblings on both sides of the mass step.
local MASSES = { ["2021pit"] = -9, ["2001el"] = 10.9, ["2021hpr"] = 8.1, ["1997bq"] = 11.2, ["2008fv_comb"] = 9.3 }
-- Siblings' rows share their host's variance twice; more than this and the matrix would not be positive definite.
local SIBLING_SIGMA = 0.05

---The real hosts' names and errors, so that scripts which name them run, at distances of their own.
---@param random vela.core.Random
---@return table[] hosts with the true modulus as `distance`, the measured one as `mu`, and its own error as `sigma`
function survey.hosts(random)
  local published, common = hosts.published(), random:normal()
  return list.map(published:column "host", function(name, i)
    local real = published:row(i)
    local names = hosts.split(real.supernovae)
    local sigma = math.min(math.sqrt(real.sigma ^ 2 - truth.SHARED_ERROR ^ 2), #names > 1 and SIBLING_SIGMA or 1)
    local distance = real.mu + 0.3 * random:normal()
    local deviation = truth.SHARED_ERROR * common + sigma * random:normal()
    return { host = name, supernovae = real.supernovae, names = names, sigma = sigma, distance = distance,
      mu = math.floor((distance + deviation) * 1000 + 0.5) / 1000, log_mass = 10.25 + 0.55 * random:normal() }
  end)
end

---@param random vela.core.Random
---@param name string
---@param z number
---@param duplicated number the chance that another survey measured it too
---@return table supernova
local function observe(random, name, z, duplicated)
  local depth = math.sqrt(1 + (z / 0.3) ^ 2)
  local function around(typical, spread) return typical * depth * math.exp(spread * random:normal()) end
  local sn = { name = name, z = z, ra = 360 * random:uniform(), peak = 51000 + 8000 * random:uniform(), rows = 1 }
  local sine = 2 * random:uniform() - 1
  sn.dec, sn.z_hel = math.deg(math.asin(sine)), z + math.min(SOLAR_SPEED / LIGHT_SPEED, z / 2) * sine
  sn.errors = { around(0.042, 0.15), around(0.125, 0.45), around(0.03, 0.15) }
  while sn.rows < 3 and random:uniform() < duplicated do sn.rows = sn.rows + 1 end
  return sn
end

---@param random vela.core.Random
---@param galaxies table[]
---@return table[]
function survey.calibrators(random, galaxies)
  local calibrators = {}
  for _, host in ipairs(galaxies) do
    local speed = truth.H0 * 10 ^ (host.distance / 5 - 5)
    local z = math.max(speed + PECULIAR_SPEED * random:normal(), speed / 2) / LIGHT_SPEED
    for _, name in ipairs(host.names) do
      local sn = observe(random, name, z, 0.55)
      sn.host, sn.population, sn.log_mass = host, "calibrator", MASSES[name] or host.log_mass
      calibrators[#calibrators + 1] = sn
    end
  end
  return calibrators
end

---@param random vela.core.Random
---@param is_old boolean
---@return number log_mass above 10 for four in five old supernovae, and for half of the young
local function host_mass(random, is_old)
  if random:uniform() < (is_old and 0.02 or 0.12) then return 7 end
  return is_old and 10.55 + 0.6 * random:normal() or 10.05 + 0.7 * random:normal()
end

---@param random vela.core.Random
---@return table[] supernovae all but the calibrators
function survey.others(random)
  local others = {}
  for _, sample in ipairs(SAMPLES) do
    local count, low, high = table.unpack(sample)
    for _ = 1, count do
      local z = low * (high / low) ^ random:uniform()
      local sn = observe(random, ("sim%03d"):format(#others + 1), z, z < 0.045 and 0.18 or 0.02)
      sn.population = random:uniform() < truth.f_old and "old" or "young"
      sn.log_mass = host_mass(random, sn.population == "old")
      sn.alias = sn.rows > 1 and random:uniform() < 0.1 and ("alias%03d"):format(#others + 1) or nil
      others[#others + 1] = sn
    end
  end
  for i, outlier in ipairs(OUTLIERS) do
    local sn = others[FIRST_OF_FLOW + i]
    sn.name, sn.excess = outlier[1], outlier[2]
  end
  return others
end

return survey
