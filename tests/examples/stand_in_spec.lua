local examples = require "support.examples"
local list = require "vela.base.list"
local values = require "examples.values"

-- The other examples have their values checked on the stand-in, or take minutes, or draw the plots of dark energy.
describe("on the stand-in #slow", function()
  for _, name in ipairs(list.keys(values)) do
    if not (values[name].simulated or values[name].is_long or name:find "^dark_energy/") then
      it(name .. " runs, and says SIMULATED", function()
        assert.matches("SIMULATED", examples.run(name, { simulated = true, arguments = values[name].arguments }).out)
      end)
    end
  end
end)
