-- Dark energy and Union3 beside their independent implementations in NumPyro, one after another.
-- The arguments are a Python that has NumPyro, and the folder of dark_energy.py and union3.py. With a third, "fit", it
-- also samples Union3 in both, which takes about ten minutes.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local dark_energy = require "support.dark_energy"
local process = require "vela.host.process"
local timing = require "support.timing"
local union3 = require "support.union3"

local function ask(cores, script, ...)
  local run = assert(process.run { "taskset", "-c", cores, arg[1], "-B", arg[2] .. "/" .. script, ... })
  return run.status == 0 and run.out or error(run.err)
end

local function compare(what, unit, ours, theirs, ratio)
  print(("%s: vela %.4g, NumPyro %.4g %s; vela leads by %.1f"):format(what, ours, theirs, unit, ratio))
  io.stdout:flush()
end

local function race(what, model, theirs)
  local seconds, ess = timing.fit(model, settings.seed)
  compare(what, "effective draws a second", ess / seconds, theirs, ess / seconds / theirs)
end

-- The peer's time holds its compiling. Two runs of different lengths leave that out, and its warm-up too.
local function dark_energy_run(draws)
  local out, least = ask("0,1", "dark_energy.py", "w0wa", "sn+bao+cmb", draws), math.huge
  for ess in out:gmatch "ess%s+(%d+)" do least = math.min(least, tonumber(ess)) end
  return tonumber(out:match "wall (%d+) s"), least
end
local short, short_ess = dark_energy_run "1000"
local long, long_ess = dark_energy_run "30000"
local theirs_warm = (long_ess - short_ess) / (long - short)
local function w0wa() return dark_energy.model("w0wacdm", "bao+cmb+union3") end
race("w0wa from DESI, the CMB and Union3, with vela's search and warm-up", w0wa(), theirs_warm)
short, short_ess = timing.fit(w0wa(), settings.seed)
long, long_ess = timing.fit(w0wa(), settings.seed, 30000)
local ours_warm = (long_ess - short_ess) / (long - short)
compare("the same, with both warmed up", "effective draws a second", ours_warm, theirs_warm, ours_warm / theirs_warm)

local model = union3.model(union3.released(), { c = false })
local ours, theirs = 1e6 * timing.gradient(model, union3.POINT), tonumber(ask("0", "union3.py", "gradient"):match "%d+")
compare("a gradient of Union3 on one core", "µs", ours, theirs, theirs / ours)
if arg[3] == "fit" then
  race("two populations on Union3", model,
    tonumber(ask("0,1", "union3.py", "sample", "draws=500"):match "least ESS (%S+)"))
end
