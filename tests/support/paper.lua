-- The two-population paper's analyses of the real catalogue. Each is sampled once a run, by the first spec to ask.
local files = require "vela.core.files"
local posteriors = require "support.posteriors"
local support = require "support"
local vela = require "vela"

local paper = setmetatable({}, { __index = function(_, name)
  return posteriors.with_settings({ quiet = true }, function() return require("lib.two_population")[name] end)
end })

local ESS = 8000

local function slow_decliners() return paper.calibrators:where(function(sn) return sn.x1 >= -0.8 end) end

local OPTIONS = {
  hubble_flow = function() return {} end,
  model_a = function() return { cal = paper.A() } end,
  model_b = function() return { cal = paper.B() } end,
  model_a_no_fast_decliners = function() return { cal = paper.A(), calibrators = slow_decliners() } end,
  model_b_no_fast_decliners = function() return { cal = paper.B(), calibrators = slow_decliners() } end,
  mixture_hubble_flow = function() return { populations = paper.appendix_b() } end,
  mixture_model_a = function() return { cal = paper.A(), populations = paper.appendix_b() } end,
}

function paper.fit(name)
  local kept = (os.getenv "VELA_SHARED_FITS" or support.folder()) .. "/" .. name
  if files.kind(kept) then return vela.load(kept) end
  local fit = paper.model(OPTIONS[name]()):sample { ess = ESS }
  os.rename(fit:save(support.folder() .. "/fit"), kept) -- fails, harmlessly, if another process was quicker
  return fit
end

return paper
