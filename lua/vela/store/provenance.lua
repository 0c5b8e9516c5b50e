-- Where a fit came from.

local cpu = require "vela.core.cpu"
local origin = require "vela.store.origin"
local settings = require "vela.base.settings"

---@class vela.Fit
local Fit = require "vela.fit.fit"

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

---What made this fit: version, script, seed, priors, checksums of the data, cuts and repairs. A loaded fit has that of
---the run that sampled it.
---@return vela.Provenance
function Fit:provenance()
  if self.run.provenance then return self.run.provenance end
  local identity, priors = self.model and self.model:_identity() or {}, {}
  for _, quantity in ipairs(self.quantities) do priors[quantity.name] = quantity.prior end
  return {
    version = settings.version,
    build = origin.build(),
    instruction_set = cpu.instruction_set(),
    script = settings.script and { path = settings.script, sha256 = origin.script(), arguments = origin.arguments },
    seed = self.run.seed,
    priors = priors,
    data = identity.data or {},
    sources = identity.sources or {},
    history = identity.history or {},
  }
end

---@return table record for `Fit.new`, with the provenance that only the model could otherwise give
function Fit:_record_alone()
  local record, run = self:_record(), { provenance = self:provenance() }
  for key, value in pairs(record.run) do run[key] = value end
  record.run = run
  return record
end
