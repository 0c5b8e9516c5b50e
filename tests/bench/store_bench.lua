-- What a batch and a saved fit cost.
local vela = require "vela"
local disk = require "vela.base.disk"
local now = require("vela.host.terminal").now

local folder = os.tmpname()
os.remove(folder)

local function time(label, action, per)
  local began = now()
  action()
  print(("%-52s %8.1f ms"):format(label, 1000 * (now() - began) / (per or 1)))
end

time("batch, an empty item, kept on disk", function() vela.batch(200, math.abs, { folder = folder }) end, 200)
disk.discard(folder)

local parameters = {}
for i = 1, 60 do parameters[i] = vela.parameter("x" .. i, vela.prior.normal(0, 1)) end
local fit = vela.model { parameters = parameters }:sample { ess = 4000, max_draws = 1000 }
local size = ("%d draws of %d parameters"):format(#fit:draws(), #parameters)
time("save " .. size, function() fit:save(folder) end)
time("load " .. size, function() vela.load(folder) end)
disk.discard(folder)
