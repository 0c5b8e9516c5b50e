local random = require "vela.core.random"
local records = require "vela.core.records"

describe("a number that is written", function()
  it("is printf's with the fewest digits from 15 on that give it back, and is no integer", function()
    local stream, values = random.new(1), { 0.0, -0.0, 1e15, 1e-5, 1e-4, 1e14, 1e22, 1e-22, 5e-324, 1.7e308, 0.1 + 0.2 }
    for i = 1, 20000 do
      values[#values + 1] = tonumber(("%%.%de"):format(i % 17):format(stream:normal() * 10 ^ (stream:integer(50) - 28)))
    end
    for _, value in ipairs(values) do
      local expected
      for digits = 17, 15, -1 do
        local text = ("%%.%dg"):format(digits):format(value)
        expected = tonumber(text) == value and text or expected
      end
      local found = records.exact(value)
      assert(found == (expected:find "[.e]" and expected or expected .. ".0"), expected .. " is written as " .. found)
    end
  end)
end)
