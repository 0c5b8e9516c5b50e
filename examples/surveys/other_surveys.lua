-- The two-population model on the nearby supernovae of JLA (Betoule et al. 2014) and Foundation (Foley et al. 2018).
--   vela other_surveys.lua [jla_lcparams.txt Foundation_DR1.FITRES.TEXT]
-- Without arguments, the files are those in $VELA_DATA/other.
local vela = require "vela"
local settings = require "vela.base.settings"

local SURVEYS = {
  { name = "JLA", file = "jla_lcparams.txt" },
  { name = "Foundation", file = "Foundation_DR1.FITRES.TEXT" },
}

local function supernovae(index)
  if settings.simulated then -- each is half of the stand-in: on a third, chains often disagree
    local all = vela.data.pantheon_plus():supernovae():where(function(sn) return not sn.calibrator end)
    local row = 0
    return all:where(function() row = row + 1; return row % 2 == index - 1 end)
  end
  local folder = arg[index] or os.getenv "VELA_DATA" or error "give the two files as arguments, or set VELA_DATA"
  return vela.data.read(arg[index] or folder .. "/other/" .. SURVEYS[index].file):supernovae()
end

-- 200 supernovae cannot show that there are two populations, so the prior says that neither is rare.
local uniform, f_old = vela.prior.uniform, vela.parameter("f_old", vela.prior.beta(6, 6))
local old, young = vela.population("old", { X1 = uniform(-3, 0) }), vela.population("young", { X1 = uniform(0, 3) })

for index, survey in ipairs(SURVEYS) do
  local flow = supernovae(index):where(function(sn) return sn.z > 0.015 and sn.z < 0.15 end)
  local function fit(mixture)
    return vela.model(vela.likelihood.hubble_flow { data = flow, H0 = 70, mixture = mixture,
      plain = settings.simulated }) -- the stand-in does without its cuts, for speed
      :sample { ess = 400, max_draws = 30000 }
  end
  local two = fit { { f_old, old }, { 1 - f_old, young } }
  print(("%s, %d supernovae\n%s"):format(survey.name, #flow, two))
  print(("%s\n"):format(vela.compare { one = fit { { 1, vela.population "all" } }, two = two }))
end
