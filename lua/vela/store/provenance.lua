-- Where a fit came from.

local Table = require "vela.table.table"
local Term = require "vela.model.term"
local cpu = require "vela.core.cpu"
local list = require "vela.base.list"
local origin = require "vela.store.origin"
local settings = require "vela.base.settings"

local provenance = {}

---@class vela.Provenance
---@field version string of vela
---@field build string SHA-256 of the executable
---@field instruction_set string
---@field script { path: string, sha256: string?, arguments: string[] }? none at the prompt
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

---@param facts { priors: table, data: table }
---@return vela.store.Identity
function provenance.identity(facts)
  local identity = {}
  for name, prior in pairs(facts.priors) do identity["the prior of " .. name] = prior end
  for label, checksum in pairs(facts.data) do identity["the data of " .. label] = checksum end
  return identity
end

---What made this fit: version, script, seed, priors, checksums of the data, cuts and repairs. A loaded fit has that of
---the run that sampled it.
---@param self vela.Fit
---@return vela.Provenance
function provenance.of_fit(self)
  return self.run.provenance or list.merged(self.model and provenance.of_model(self.model), {
    version = settings.version,
    build = origin.build(),
    instruction_set = cpu.instruction_set(),
    script = settings.script and { path = settings.script, sha256 = origin.script(), arguments = origin.arguments },
    seed = self.run.seed,
  })
end

return provenance
