local files = require "vela.core.files"
local list = require "vela.base.list"
local support = require "support"

local PASSPHRASE = "correct horse battery"

local function read_all(folder, prefix, texts)
  for _, name in ipairs(files.list(folder)) do
    local path = folder .. "/" .. name
    if files.kind(path) == "folder" then
      read_all(path, prefix .. name .. "/", texts)
    else
      texts[prefix .. name] = support.read(path)
    end
  end
  return texts
end

-- Gives what the analysis knew, and the text of each thing that it made.
local function analyse(passphrase)
  local secrets = support.file ""
  local result = support.run({ "--simulated", support.root .. "/tests/support/blinded_analysis.lua", secrets },
    { env = { VELA_BLIND = passphrase } })
  assert(result.status == 0, result.err)
  return dofile(secrets), read_all(result.folder, "", { ["the terminal"] = result.out .. result.err })
end

-- A number as its first digits, and as its bytes.
local function forms(value) return { ("%.14f"):format(math.abs(value)):sub(1, 11), string.pack("<d", value) } end

local function holding(texts, secrets)
  return list.filter(list.keys(texts), function(name)
    return list.filter(secrets, function(secret) return texts[name]:find(secret, 1, true) end)[1]
  end)
end

local function moduli_forms(known) return list.join(table.unpack(list.map(known.moduli, forms))) end

describe("blinding", function()
  local blind, blind_texts, open, open_texts

  setup(function()
    blind, blind_texts = analyse(PASSPHRASE)
    open, open_texts = analyse(false)
  end)

  it("scales H0 by the offset in every likelihood, and leaves the scatter alone", function()
    assert.equal(0, open.offset)
    assert.is_true(math.abs(blind.offset) > 0.02)
    for i, H0 in ipairs(open.H0) do support.near(H0 * 10 ^ (-blind.offset / 5), blind.H0[i], 2e-3) end
    support.near(open.sigma_M_B, blind.sigma_M_B, 1e-5)
  end)

  it("lets out neither the passphrase, the offset nor the host moduli", function()
    local offset = ("%.7f"):format(math.abs(blind.offset)):sub(1, 8)
    assert.same({}, holding(blind_texts, list.join({ PASSPHRASE, offset }, forms(blind.offset), moduli_forms(blind))))
    -- The same search finds the moduli of the fit that was not blinded.
    assert.truthy(list.positions(holding(open_texts, moduli_forms(open)))["draws.csv"])
  end)

  it("marks every print, plot and file", function()
    local marked = list.positions(holding(blind_texts, { "BLINDED" }))
    assert.same({ "fit/.vela-lock", "the terminal" }, -- an empty file, and notes on the data alone
      list.filter(list.keys(blind_texts), function(name) return not marked[name] end))
    assert.same({}, holding(open_texts, { "BLINDED" }))
  end)

  it("spreads the offsets of passphrases over ±0.25 mag", function()
    local code = [[local offset = require("vela.sn.data.blinding").offset
      for i = 1, 1000 do os.getenv = function() return "phrase " .. i end print(offset()) end]]
    local bins = { 0, 0, 0, 0, 0 }
    for offset in support.run { "-e", code }.out:gmatch "%S+" do
      local bin = math.floor((tonumber(offset) + 0.25) * 10) + 1
      bins[bin] = bins[bin] + 1
    end
    for _, count in ipairs(bins) do support.near(200, count, 45) end
  end)
end)
