local examples = require "support.examples"
local list = require "vela.base.list"
local values = require "examples.values"

-- The specs of dark energy's plots and of photometry run the examples of these folders on the stand-in.
local ELSEWHERE = { dark_energy = true, light_curves = true }

describe("on the stand-in", function()
  for _, name in ipairs(list.keys(values)) do
    local value = values[name]
    if not (value.simulated or value.stand_in == false or ELSEWHERE[name:match "^[^/]*"]) then
      it(("%s runs, and says SIMULATED %s"):format(name, value.stand_in or "#slow"), function()
        assert.matches("SIMULATED", examples.run(name, { simulated = true, arguments = value.arguments }).out)
      end)
    end
  end
end)
