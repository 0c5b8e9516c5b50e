local support = require "support"

local PRELUDE = [[
t = vela.table { z = { 0.1, 0.3 }, rows = { 7, 8 } }
model = vela.model { parameters = { vela.parameter("H0", vela.prior.normal(70, 1e-6)) } }
]]

local function typed(line)
  local result = support.run({ "--quiet", "-i" }, { input = PRELUDE .. line .. "\n" })
  return result.out .. result.err
end

describe("a habit from Python", function()
  for line, answer in pairs {
    ["t.z:mean()"] = "0.2", ['t["z"][2]'] = "0.3", ['t:column "rows"[2]'] = "8",
    ["model:sample().H0"] = "ess_bulk", ['("%.1f"):format(model:sample().H0.mean)'] = "70.0",
    ['("%.1f"):format(model:optimize().H0)'] = "70.0",
    ["t.zz"] = 'unknown column or method "zz"; did you mean "z"?', ["t[1]"] = "use t:row(i)",
    ["t.z = t.z * 2"] = "t = t:with { z = ... }", ["model:sample().h0"] = 'did you mean "H0"?',
    ["t.supernovae()"] = "write x:supernovae(...)", ["t.head(1)"] = "write x:head(...)",
    ["t.z.mean()"] = "write x:mean(...)", ["model.sample()"] = "with a colon", ["model.optimize()"] = "with a colon",
    ["t.head(t, -1)"] = "the number of rows must be",
    ["1 != 2"] = "Lua writes ~= for !=", ["2**3"] = "Lua writes ^ for **", ["x = [1, 2]"] = "a list in braces",
    ["[1, 2]"] = "a list in braces", ["t:take([1, 2])"] = "a list in braces", ["len(t)"] = "is #t",
    ["print(True)"] = "Lua writes true", ["import numpy as np"] = "Lua has no import",
    ["model:sample(seed=2)"] = "named arguments go in braces", ['x = {"a": 1}'] = "as in { a = 1 }",
    ["for i in range(3):"] = "for i = 1, n do", ["t.z[1:2]"] = "no slices", ["x += 1"] = "no +=",
  } do
    it(line .. " is answered", function() assert.matches(answer, typed(line), 1, true) end)
  end

  it("is answered in a script too, by its own line", function()
    local result = support.run { support.file("local a = 2 * 3\nif a != 2 then end", "script.lua") }
    assert.matches("script.lua:2:.*Lua writes ~= for !=", result.err)
    assert.is_nil(support.run { "-e", "local a = { [1] = 2 * * 3, b = t[1] }" }.err:find "Lua writes")
  end)
end)

describe("every method", function()
  it("asks for its colon when called with a dot", function()
    local result = support.run { "--quiet", "-e", PRELUDE .. [[
      local explain = require "vela.base.errors".explain
      for _, object in ipairs { t, t.z, model, model:sample(), vela.plot {}, vela.population "p",
        vela.cosmology.lcdm {} } do
        for name, method in pairs(getmetatable(object)) do
          local call = load(("local x = ... x.%s()"):format(name), "=(command line)")
          local is_public = type(method) == "function" and not name:find "^_" and not ("new of panels"):find(name, 1,
            true)
          if is_public and not tostring(select(2, xpcall(call, explain, object))):find "with a colon" then
            print(name)
          end
        end
      end]] }
    assert.equal("", result.out .. result.err)
  end)
end)
