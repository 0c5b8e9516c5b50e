-- A fit as a folder. doc/saving.md describes the format; every later release must go on reading it.

local Fit = require "vela.fit.fit"
local Table = require "vela.table.table"
local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local document = require "vela.store.document"
local draws = require "vela.store.draws"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local folder = require "vela.store.folder"
local getdist = require "vela.store.getdist"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"

local KIND, FORMAT = "vela fit", 1
local SUMMARY, DRAWS = "summary.json", "draws.bin"

local saved = { DRAWS = DRAWS }

---@param fit vela.Fit
---@return table
local function summarise(fit)
  local record = fit:_record_alone()
  local provenance = record.run.provenance
  record.run.provenance = nil
  return {
    kind = KIND,
    format = FORMAT,
    marks = record.marks,
    verdict = { converged = record.converged, problems = record.problems },
    statistics = fit:summary(),
    provenance = provenance,
    quantities = record.quantities,
    run = record.run,
    draws = { chains = record.chains, rows = #record.draws, columns = record.draws:names() },
  }
end

---@param fit vela.Fit
---@param path string
function saved.write(fit, path)
  local makers = getdist.files(fit)
  makers[SUMMARY] = function() return document.encode(summarise(fit)) end
  makers[DRAWS] = function() return draws.encode(fit:draws(), fit.marks) end
  folder.write(path, { files = makers, banner = marks.banner(fit.marks),
    is_reserved = function(name) return makers[name] or getdist.is_chain(name) end })
end

---@param path string
---@param cause string a pattern
---@param ... any
local function damaged(path, cause, ...) fail("the fit in %s is damaged: %s", path, cause:format(...)) end

---@param path string
local function explain_absence(path)
  if folder.manifest(path) then damaged(path, "%s is missing", SUMMARY) end
  local kind = files.kind(path)
  if not kind then fail("there is no folder %s", path) end
  if kind ~= "folder" then fail("%s is a file; vela.load takes the folder that fit:save wrote", path) end
  fail("%s holds no saved fit%s", path, files.kind(path .. "/" .. disk.CHECKPOINT)
    and ", only a checkpoint: run the sample call again to go on from it" or "")
end

---Looks at the format before the checksums, which a newer one may keep in another way.
---@param path string
---@return table summary
---@return string text
local function read_summary(path)
  local text = folder.read(path, SUMMARY) or explain_absence(path)
  local summary, cause = document.decode(text --[[@as string]])
  if type(summary) ~= "table" or summary.kind ~= KIND or math.type(summary.format) ~= "integer" then
    if not folder.manifest(path) then fail("%s holds no fit that vela saved", path) end
    damaged(path, "%s: %s", SUMMARY, cause or "it does not describe a fit")
  end
  if summary.format > FORMAT then
    fail("%s was saved in format %d by a newer vela; this one reads up to format %d", path, summary.format, FORMAT)
  end
  return summary, text --[[@as string]]
end

---@param path string
---@return vela.Fit
function saved.read(path)
  local summary, text = read_summary(path)
  local checksums = folder.manifest(path) or damaged(path, "%s is missing or unreadable", disk.MANIFEST) or {}
  local function fault(name, content)
    return not content and name .. " is missing"
      or digest.sha256(content) ~= checksums[name] and ("%s does not match its checksum"):format(name)
  end
  local bytes = folder.read(path, DRAWS)
  local problem = fault(SUMMARY, text) or fault(DRAWS, bytes)
  if problem then damaged(path, "%s", problem) end
  local columns = draws.decode(bytes --[[@as string]], summary.draws.columns, summary.draws.rows)
  if not columns then damaged(path, "%s has the wrong size", DRAWS) end ---@cast columns -nil
  for _, name in ipairs(list.filter(list.keys(checksums), getdist.is_chain)) do
    local content = folder.read(path, name)
    if fault(name, content) then note("in %s, %s; the draws come from %s", path, fault(name, content), DRAWS) end
  end
  summary.run.provenance = summary.provenance
  return Fit.new {
    quantities = summary.quantities,
    marks = summary.marks,
    chains = summary.draws.chains,
    converged = summary.verdict.converged,
    problems = summary.verdict.problems,
    run = summary.run,
    draws = Table.new(summary.draws.columns, columns, { marks = summary.marks }),
  }
end

return saved
