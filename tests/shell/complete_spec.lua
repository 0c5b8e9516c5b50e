local Scope = require "vela.shell.prompt.scope"
local complete = require "vela.shell.prompt.complete"
local support = require "support"
local vela = require "vela"

describe("completion", function()
  local scope = Scope.new()
  local sne = vela.table { name = { "a", "b" }, colour = { 0.1, 0.2 }, colour_error = { 1, 1 } }
  scope:declare("sne", sne)
  scope:declare("model", vela.model {
    vela.likelihood.normal { value = 0, mean = vela.parameter("old.mean", vela.prior.normal(0, 1)), sigma = 1 },
  })

  -- The word is cut as readline cuts it.
  local function offers(text) return complete(text, text:match "[%w_]*$", scope) end

  it("offers globals, locals and keywords", function()
    assert.same({ "tonumber", "tostring" }, offers "x = to")
    assert.same({ "sne" }, offers "#sn")
    assert.same({ "function" }, offers "local func")
  end)

  it("offers fields and methods, the private ones only when asked", function()
    assert.same({ "uniform" }, offers "vela.prior.un")
    assert.same({ "where" }, offers "sne:whe")
    assert.same({}, offers "sne:mark")
    assert.same({ "marks" }, offers "sne.mark")
    assert.is_nil(table.concat(offers "sne.", " "):find "%f[%w_]_")
  end)

  it("follows calls by their annotations", function()
    assert.same({ "where" }, offers "vela.table { a = { 1 } }:head(f(2)):whe")
    assert.same({ "mean" }, offers 'sne:column "colour":mea')
  end)

  it("offers a call's options", function()
    assert.same({ "sigma_v" }, offers "vela.likelihood.hubble_flow {\n  data = f(sne), sig")
    assert.same({ "max_depth", "max_draws" }, offers "model:sample { max")
    assert.same({ "sigma_M_B" }, offers 'vela.population("old", { sigma_M')
  end)

  it("offers the names of columns and parameters", function()
    assert.same({ "colour", "colour_error" }, offers 'sne:column "col')
    assert.same({ "colour_error" }, offers "sne:where(function(sn) return sn.colour_")
    assert.same({ "name" }, offers "vela.column('na")
    assert.same({ "old.mean" }, offers 'model:log_likelihood { ["ol')
    assert.same({ "mean" }, offers 'model:log_likelihood { ["old.m')
  end)

  it("offers paths and topics", function()
    local folder = support.folder()
    support.write(folder .. "/my data.csv", "")
    require("lfs").mkdir(folder .. "/my folder")
    assert.same({ "my data.csv", "my folder/" }, offers('vela.data.read "' .. folder .. "/"))
    assert.same({ "data.csv" }, offers('vela.data.read "' .. folder .. "/my d"))
    assert.same({ "truncated_normal" }, offers 'help "trunc')
  end)

  it("never runs the user's functions", function()
    local calls = 0
    local function spy() calls = calls + 1 end
    scope:declare("spy", spy)
    scope:declare("trap", setmetatable({ real = 1 }, { __index = spy, __pairs = spy, __names = spy, __call = spy,
      __len = spy, __eq = spy, __tostring = spy }))
    assert.same({ "real" }, offers "trap.re")
    for _, text in ipairs { "trap.x.", "trap:", "spy().", "trap():", 'trap:f "', "trap { a", "spy { a", "f(trap,x." } do
      offers(text)
    end
    assert.equal(0, calls)
  end)

  it("copes with any beginning of a script", function()
    local text = support.read(support.root .. "/lua/vela/shell/script.lua")
    for length = 0, #text, 3 do assert.is_table(offers(text:sub(1, length))) end
  end)
end)
