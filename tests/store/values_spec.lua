local support = require "support"
local codec = require "vela.store.codec"
local document = require "vela.base.document"
local fits = require "support.fits"
local json = require "vela.core.json"
local list = require "vela.base.list"
local vela = require "vela"

local function random_text()
  local bytes = {}
  for i = 1, math.random(0, 6) do bytes[i] = math.random(0, math.random(2) * 128 - 1) end
  return string.char(table.unpack(bytes))
end

local ODD = { 0 / 0, math.huge, -math.huge, -0.0, 5e-324, 1.0, math.mininteger, true, false, "$number", "é" }

local function random_value(depth)
  local kind = math.random(depth > 0 and 7 or 4)
  if kind == 1 then return (string.unpack("d", string.pack("i8", math.random(0)))) end
  if kind == 2 then return math.random(0) end
  if kind == 3 then return random_text() end
  if kind == 4 then return ODD[math.random(#ODD)] end
  local value = {}
  for i = 1, math.random(0, 4) do
    value[kind == 5 and i or kind == 6 and random_text() or math.random(-2, 5)] = random_value(depth - 1)
  end
  return value
end

-- Tells apart what == does not: 1 and 1.0, 0.0 and -0.0.
local function show(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  return "{" .. table.concat(list.map(list.keys(value), function(key) return show(key) .. show(value[key]) end)) .. "}"
end

for name, format in pairs { ["the codec"] = codec, ["a JSON document"] = document } do
  describe(name, function()
    it("gives back any plain value exactly", function()
      math.randomseed(5)
      for _ = 1, 1000 do
        local value = random_value(3)
        assert.equal(show(value), show((format.decode(format.encode(value)))))
      end
    end)
  end)
end

describe("a JSON document", function()
  it("tags what JSON lacks", function()
    assert.same({ a = { ["$number"] = "-Infinity" }, b = { ["$bytes"] = "e9" }, c = { ["$pairs"] = { { "$", 1 } } } },
      json.decode(document.encode { a = -math.huge, b = "\xe9", c = { ["$"] = 1 } }))
    support.fails(function() json.encode { { 0 / 0 } } end, "JSON cannot hold it")
    assert.matches("^line 2", select(2, json.decode "[1,\n}"))
  end)
end)

describe("the codec", function()
  it("keeps shared tables shared", function()
    local inner = {}
    local value = { inner, inner, [false] = 1 }
    inner.outer = value
    local copy = codec.decode(codec.encode(value))
    assert(copy[1] == copy[2] and copy[1].outer == copy and copy[false] == 1)
  end)

  it("carries tables with their covariance, marks and history, and fits", function()
    local covariance = require("vela.core.matrix").from { { 2, 0.1 }, { 0.1, 3 } }
    local rows = vela.table { name = { "a", "b" }, x = { 0.1, 0 / 0 } }:with_covariance(covariance)
      :with_meta({ history = { "made" } }, { "SIMULATED" })
    local fit = fits.counting(2)
    local copy = codec.decode(codec.encode { rows = rows, fit = fit })
    assert.equal(rows:digest(), copy.rows:digest())
    assert.equal(0.1, copy.rows:covariance():get(1, 2))
    assert.same({ { "SIMULATED" }, { "made" } }, { copy.rows.marks, copy.rows.meta.history })
    assert.equal(fit:draws():digest(), copy.fit:draws():digest())
    assert.equal(tostring(fit), tostring(copy.fit))
  end)
end)
