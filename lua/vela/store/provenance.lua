-- Where a fit came from.

local Table = require "vela.table.table"
local Term = require "vela.model.term"
local cpu = require "vela.core.cpu"
local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local inputs = require "vela.base.inputs"
local list = require "vela.base.list"
local settings = require "vela.base.settings"
local system = require "vela.host.system"

local provenance = {}

-- Both are taken at start-up: by the time that a long run ends, the script may have been edited, and `arg` too.
local script_text, arguments = settings.script and disk.read(settings.script), list.join(arg)
local build

---@return string sha256 of the running executable, even if it has been replaced since
function provenance.build()
  build = build or assert(digest.sha256_of_file(system.image))
  return build
end

---@class vela.Provenance
---@field version string of vela
---@field build string SHA-256 of the executable
---@field instruction_set string
---@field script { path: string, text: string?, sha256: string?, arguments: string[] }? none at the prompt
---@field modules table<string, string>? the text of each of your Lua files that the run had read, by its path
---@field seed integer
---@field priors table<string, string>
---@field data table<string, string> SHA-256 of each likelihood's table
---@field sources { path: string, sha256: string }[] the files that were read
---@field history table<string, string[]> the cuts and repairs behind each likelihood's table

---@param model vela.Model
---@return { priors: table, data: table, history: table, sources: table } facts as a provenance has them
function provenance.of_model(model)
  local facts, files = { priors = {}, data = {}, history = {} }, {}
  for _, quantity in ipairs(model.quantities) do
    facts.priors[quantity.name] = not quantity.hidden and quantity.prior or nil
  end
  for i, label in ipairs(Term.labels(model.terms)) do
    for option, rows in pairs(model.terms[i].options) do
      if getmetatable(rows) == Table then
        local name = option == "data" and label or label .. " " .. option
        facts.data[name], facts.history[name] = rows:digest(), rows.meta.history or {}
        for _, source in ipairs(rows.meta.sources or {}) do files[source.sha256] = source end
      end
    end
  end
  facts.sources = list.map(list.keys(files), function(checksum) return files[checksum] end)
  return facts
end

local PHRASES = { priors = "the prior of ", data = "the data of " }

---@param facts { priors: table, data: table }
---@param kind "priors"|"data"
---@return vela.store.Identity
function provenance.identity(facts, kind)
  local identity = {}
  for name, value in pairs(facts[kind]) do identity[PHRASES[kind] .. name] = value end
  return identity
end

---What made this fit: version, script and modules, seed, priors, checksums of the data, cuts and repairs. A loaded fit
---has that of the run that sampled it.
---@param self vela.Fit
---@return vela.Provenance
function provenance.of_fit(self)
  return self.run.provenance or list.merged(self.model and provenance.of_model(self.model), {
    version = settings.version,
    build = provenance.build(),
    instruction_set = cpu.instruction_set(),
    script = settings.script
      and { path = settings.script, text = script_text, sha256 = script_text and digest.sha256(script_text),
        arguments = arguments },
    modules = list.merged(inputs.code),
    seed = self.run.seed,
  })
end

---@param value any
---@return boolean
local function is_digest(value) return type(value) == "string" and #value == 64 and not value:find "%X" end

---@param before vela.store.Identity
---@param now vela.store.Identity
---@return string? sentence nil when nothing differs
function provenance.changes(before, now)
  local found = {}
  for _, fact in ipairs(list.keys(list.merged(before, now))) do
    local old, new = before[fact], now[fact]
    if old == nil then
      table.insert(found, fact .. " is new")
    elseif new == nil then
      table.insert(found, fact .. " is gone")
    elseif old ~= new then
      table.insert(found, is_digest(old) and fact .. " changed" or ("%s was %s and is now %s"):format(fact, old, new))
    end
  end
  return found[1] and list.some(found, nil, "; ")
end

return provenance
