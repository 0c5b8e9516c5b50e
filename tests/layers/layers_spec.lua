-- The shape of the Lua source, as doc/architecture.md draws it.
local list = require "vela.base.list"
local support = require "support"

-- From the bottom up. The C modules, vela.core and vela.host, lie under all.
local LAYERS = list.positions { "base", "table", "model", "fit", "plot", "store", "batch", "checking", "cosmology",
  "sn",
  "methods", "init", "shell" }

local sources = {}
for path in io.popen(("cd %s/lua/vela && find . -name '*.lua'"):format(support.quote(support.root))):lines() do
  sources[path:sub(3)] = support.read(support.root .. "/lua/vela/" .. path)
end

local function layer_of(path) return assert(LAYERS[path:match "^%a+"], path .. " is in no layer") end

-- Each breach that `find` reports in any source, as "path: breach".
local function breaches(find, files)
  local found = {}
  for _, path in ipairs(list.keys(files)) do
    for _, breach in ipairs(find(path, files[path])) do found[#found + 1] = path .. ": " .. breach end
  end
  return found
end

local function upward_requires(path, text)
  local found = {}
  for argument in text:gsub("%-%-[^\n]*", ""):gmatch "%f[%w_:]require%f[^%w_]%s*%(?%s*([^\n]*)" do
    local name = argument:match '^"([^"]*)"'
    local area = name and (name == "vela" and "init" or name:match "^vela%.(%a+)")
    if area ~= "core" and area ~= "host" and (LAYERS[area] or math.huge) > layer_of(path) then
      found[#found + 1] = name or argument
    end
  end
  return found
end

-- Strings and comments may speak of supernovae; the code may not.
local function astronomy(path, text)
  local found = {}
  if layer_of(path) >= LAYERS.cosmology or path == "base/symbols.lua" then return found end
  for word in text:gsub('"[^"\n]*"', ""):gsub("'[^'\n]*'", ""):gsub("%-%-[^\n]*", ""):gmatch "[%a_][%w_]*" do
    if word:find "^H0$" or word:find "^M_B$" or word:find "hosts?$" or word:find "supernova" or word:find "mixture" then
      found[#found + 1] = word
    end
  end
  return found
end

-- A term's state belongs to the files that define its kind.
local function insides_of_terms(path, text)
  local is_owner = layer_of(path) >= LAYERS.cosmology or path == "model/likelihoods.lua" or path == "model/gaussian.lua"
  return { not is_owner and text:match "term%.state" or nil }
end

describe("the layers", function()
  it("require only downwards", function()
    assert.is_true(#list.keys(sources) > 100)
    assert.same({}, breaches(upward_requires, sources))
  end)

  it("know no astronomy below cosmology", function() assert.same({}, breaches(astronomy, sources)) end)

  it("leave a term's state to its kind", function() assert.same({}, breaches(insides_of_terms, sources)) end)

  it("would be found in breach", function()
    local bad = { ["fit/a.lua"] = 's = require "vela.store.x"\nrequire("vela")\nrequire(name)\nterm.state.H0 = 1' }
    assert.same({ "fit/a.lua: vela.store.x", "fit/a.lua: vela", "fit/a.lua: name)" }, breaches(upward_requires, bad))
    assert.same({ "fit/a.lua: H0" }, breaches(astronomy, bad))
    assert.same({ "fit/a.lua: term.state" }, breaches(insides_of_terms, bad))
  end)

  it("list every method of a table, a model and a fit in one file each", function()
    for _, name in ipairs { "table", "model", "fit" } do
      for method in pairs(require("vela.methods." .. name)) do
        assert(method:find "^_" or method == "new"
          or sources[("methods/%s.lua"):format(name)]:find("%f[%w_]" .. method .. "%f[^%w_]"), method)
      end
    end
  end)
end)
