-- The shape of the Lua source, as doc/architecture.md draws it.
local list = require "vela.base.list"
local support = require "support"

-- From the bottom up. The C modules, vela.core and vela.host, lie under all.
local LAYERS = list.positions { "base", "table", "model", "fit", "plot", "store", "batch", "checking", "cosmology",
  "sn", "methods", "init", "shell" }

-- Whole words, in lower case, and parts of words.
local ASTRONOMY = list.positions { "h0", "m_b", "r_b", "mb", "zhd", "zcmb", "cid", "snid", "pkmjd", "ra", "dec",
  "host", "hosts", "sne", "mixture", "modulus", "moduli" }
local STEMS = { "supernova", "redshift", "cepheid", "calibrator", "pantheon", "hubble", "omega_", "_mb", "mu_" }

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

local function without_comments(text) return (text:gsub("%-%-[^\n]*", "")) end

local function upward_requires(path, text)
  local found = {}
  for argument in without_comments(text):gmatch "%f[%w_:]require%f[^%w_]%s*%(?%s*([^\n]*)" do
    local name = argument:match '^"([^"]*)"'
    local area = name and (name == "vela" and "init" or name:match "^vela%.(%a+)")
    if area ~= "core" and area ~= "host" and (LAYERS[area] or math.huge) > layer_of(path) then
      found[#found + 1] = name or argument
    end
  end
  return found
end

-- Comments may speak of supernovae; the code and its strings may not.
local function astronomy(path, text)
  local found = {}
  if layer_of(path) >= LAYERS.cosmology then return found end
  for word in without_comments(text):gsub('"vela%.host%.', ""):gmatch "[%a_][%w_]*" do
    local lower = word:lower()
    if ASTRONOMY[lower] or list.find(STEMS, function(stem) return lower:find(stem, 1, true) end) then
      found[#found + 1] = word
    end
  end
  return found
end

-- The members whose names start with one underscore, and that a file in model/ defines.
local PRIVATE = {}
for path, text in pairs(sources) do
  for _, definition in ipairs { "function [%w_]+[.:](_%a[%w_]*)", "[^%w_](_%a[%w_]*) = " } do
    for member in without_comments(text):gmatch(definition) do
      PRIVATE[member] = PRIVATE[member] or path:find "^model/"
    end
  end
end

local function insides_of_model(path, text)
  local found = {}
  if layer_of(path) == LAYERS.model then return found end
  for member in without_comments(text):gmatch "[.:\"](_%a[%w_]*)" do
    if PRIVATE[member] then found[#found + 1] = member end
  end
  return found
end

describe("the layers", function()
  it("require only downwards", function()
    assert.is_true(#list.keys(sources) > 100)
    assert.same({}, breaches(upward_requires, sources))
  end)

  it("know no astronomy below cosmology", function() assert.same({}, breaches(astronomy, sources)) end)

  it("leave the private members of model/ to it", function() assert.same({}, breaches(insides_of_model, sources)) end)

  it("would be found in breach", function()
    local bad = { ["fit/a.lua"] = 's = require "vela.store.x"\nrequire("vela")\nrequire(name)\nterm._state.H0 = "zHD"',
      ["sn/b.lua"] = "return term._kind" }
    assert.same({ "fit/a.lua: vela.store.x", "fit/a.lua: vela", "fit/a.lua: name)" }, breaches(upward_requires, bad))
    assert.same({ "fit/a.lua: H0", "fit/a.lua: zHD" }, breaches(astronomy, bad))
    assert.same({ "fit/a.lua: _state", "sn/b.lua: _kind" }, breaches(insides_of_model, bad))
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
