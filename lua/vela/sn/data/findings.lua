-- What making supernovae out of rows changed, as plain data that the table carries in `meta.audit`.

local Groups = require "vela.sn.data.groups"
local list = require "vela.base.list"
local subject = require "vela.base.subject"

local findings = {}

---@class vela.data.Findings
---@field rows integer
---@field supernovae integer
---@field redshift string the column that z came from
---@field warnings string[]
---@field aliases table[] records with a `name`, as are the rest
---@field namesakes table[]
---@field merged table[]
---@field repaired table[]
---@field masses table[] the rows of each supernova whose rows disagree on the host's mass

---@class vela.data.Reduction
---@field identity vela.data.Identity
---@field groups vela.data.Groups
---@field measured vela.Column[] by row, as are the next three
---@field repaired integer[]
---@field masses number[]
---@field surveys string[]
---@field scatter vela.Column[] by supernova
---@field say fun(message: string, ...: any)

---@param work vela.data.Reduction
---@param i integer a supernova
---@param rows integer[]
---@return table
local function merge_record(work, i, rows)
  local record = { name = work.identity.names[rows[1]], rows = #rows }
  record.surveys = Groups.rules.listed(work.surveys, rows)
  for k, axis in ipairs(subject.MEASURED) do
    local scatter, variances = work.scatter[k][i], work.measured[k + 3]
    record["scatter_" .. axis] = scatter
    record["ratio_" .. axis] = list.sum(rows, function(row) return scatter / math.sqrt(variances[row]) end) / #rows
  end
  return record
end

---@param found vela.data.Findings
---@param work vela.data.Reduction
---@param rows integer[] those of one supernova
local function add_names_and_masses(found, work, rows)
  local name, written = work.identity.names[rows[1]], work.identity.written
  for _, alias in ipairs(list.distinct(list.map(rows, function(row) return written[row] end))) do
    if alias ~= name then table.insert(found.aliases, { name = name, alias = alias }) end
  end
  if not list.find(rows, function(row) return work.masses[row] ~= work.masses[rows[1]] end) then return end
  for _, row in ipairs(rows) do
    table.insert(found.masses, { name = name, entry = written[row], log_mass = work.masses[row] })
  end
end

---@param work vela.data.Reduction
---@return vela.data.Findings
function findings.collect(work)
  local identity, groups = work.identity, work.groups
  local found = { rows = #identity.names, supernovae = #groups.first, aliases = {}, namesakes = {}, merged = {},
    masses = {} }
  for i, first in ipairs(groups.first) do
    local rows, in_file = groups.duplicates[i], identity.namesakes[identity.written[first]]
    if in_file then table.insert(found.namesakes, { name = identity.names[first], in_file = in_file }) end
    if rows then
      table.insert(found.merged, merge_record(work, i, rows))
      add_names_and_masses(found, work, rows)
    end
  end
  found.repaired = list.map(work.repaired, function(row)
    return { name = identity.names[row], row = row, survey = work.surveys[row] }
  end)
  if #found.namesakes > 0 then
    work.say("%d supernovae share a name with one of another date, place or redshift, and are kept apart, as %s is",
      #found.namesakes, found.namesakes[1].name)
  end
  if identity.crowded > 0 then
    work.say("%d rows share their position with dozens more, so no aliases were sought there", identity.crowded)
  end
  return found
end

---@param found vela.data.Findings
---@return string
function findings.summary(found)
  return ("%d rows → %d supernovae, z from %s (aliases: %d, merged: %d, covariances repaired: %d)"):format(
    found.rows, found.supernovae, found.redshift, #found.aliases, #found.merged, #found.repaired)
end

return findings
