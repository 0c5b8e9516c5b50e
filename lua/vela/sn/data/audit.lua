-- What was merged, repaired, missing or suspect in a table's supernovae.

local Table = require "vela.table.table"
local findings = require "vela.sn.data.findings"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local placeholders = require "vela.sn.data.placeholders"
local spellings = require "vela.sn.data.names"
local subject = require "vela.base.subject"

---Each finding is a table, empty when there is nothing to report.
---@class vela.Audit
---@field supernovae integer how many were audited
---@field aliases vela.Table `name alias`: the other names of one supernova
---@field namesakes vela.Table `name in_file`: different supernovae that the file gives one name
---@field merged vela.Table `name rows surveys`, then each axis's extra `scatter_` and its `ratio_` to the errors
---@field scatter { mB: number, x1: number, c: number }? those ratios, averaged over all duplicate rows
---@field repaired vela.Table `name row survey`: rows whose covariance was not positive definite
---@field missing_mass vela.Table `name calibrator`
---@field placeholder_mass vela.Table `name log_mass`
---@field mass_conflicts vela.Table `of name entry log_mass straddles`: duplicates or siblings that disagree
---@field notes string[] how the file was read
---@field marks string[]
local Audit = { __name = "audit" }

local MASS_STEP, NAMES_SHOWN = 10, 12
local KINDS = { name = "text", alias = "text", in_file = "text", surveys = "text", survey = "text", of = "text",
  entry = "text", rows = "integer", row = "integer", calibrator = "boolean", straddles = "boolean" }

---@param sne vela.Table
---@return table[] missing
---@return table[] placeholder
local function doubtful_masses(sne)
  local names, masses, calibrator = sne:column "name", sne:column "log_mass", sne:column "calibrator"
  local suspect = list.positions(list.join(placeholders(masses), { (sne.meta.placeholders or {}).log_mass }))
  local missing, placeholder = {}, {}
  for i = 1, #sne do
    if not masses[i] then
      missing[#missing + 1] = { name = names[i], calibrator = calibrator[i] }
    elseif suspect[masses[i]] then
      placeholder[#placeholder + 1] = { name = names[i], log_mass = masses[i] }
    end
  end
  return missing, placeholder
end

---@param sne vela.Table
---@param duplicates table[] the rows of supernovae whose rows disagree
---@return table[]
local function mass_conflicts(sne, duplicates)
  local entries = list.map(duplicates, function(row)
    return { of = row.name, name = row.name, entry = row.entry, log_mass = row.log_mass }
  end)
  local names, hosts, masses = sne:column "name", sne:column "host", sne:column "log_mass"
  for i = 1, #sne do
    if hosts[i] then
      entries[#entries + 1] = { of = hosts[i], name = names[i], entry = names[i], log_mass = masses[i] }
    end
  end
  local conflicts = list.filter(list.grouped(entries, function(entry) return entry.of end), function(set)
    return list.find(set, function(entry) return entry.log_mass ~= set[1].log_mass end)
  end)
  for _, set in ipairs(conflicts) do
    local massive = #list.filter(set, function(entry) return (entry.log_mass or 0) > MASS_STEP end)
    for _, entry in ipairs(set) do entry.straddles = massive > 0 and massive < #set end
  end
  return list.flatten(list.sorted_by(conflicts, function(set) return set[1].of end))
end

---@param merged table[]
---@return table<string, number>?
local function mean_scatter(merged)
  local means, rows = {}, list.sum(merged, function(record) return record.rows end)
  for _, axis in ipairs(subject.MEASURED) do
    means[axis] = list.sum(merged, function(record) return record.rows * record["ratio_" .. axis] end) / rows
  end
  return merged[1] and means
end

---@param sne vela.Table made by `supernovae`, and perhaps cut since
---@return vela.Audit
function Audit._of(sne)
  local found, present = sne.meta.audit, list.positions(sne:column "name")
  local function kept(records) return list.filter(records, function(record) return present[record.name] end) end
  local function as_table(records, header) return Table._of_rows(spellings.split(header), records, sne.marks, KINDS) end
  local merged, missing, placeholder = kept(found.merged), doubtful_masses(sne)
  return setmetatable({
    supernovae = #sne,
    aliases = as_table(kept(found.aliases), "name alias"),
    namesakes = as_table(kept(found.namesakes), "name in_file"),
    merged = as_table(merged, "name rows surveys scatter_mB scatter_x1 scatter_c ratio_mB ratio_x1 ratio_c"),
    scatter = mean_scatter(merged),
    repaired = as_table(kept(found.repaired), "name row survey"),
    missing_mass = as_table(missing, "name calibrator"),
    placeholder_mass = as_table(placeholder, "name log_mass"),
    mass_conflicts = as_table(mass_conflicts(sne, kept(found.masses)), "of name entry log_mass straddles"),
    notes = list.join({ findings.summary(found) }, found.warnings),
    marks = sne.marks,
  }, Audit)
end

---@param found vela.Table
---@param describe? fun(row: table): string
---@return string
local function some(found, describe)
  local entries = {}
  for i, row in found:rows() do entries[i] = describe and describe(row) or row.name end
  return list.some(entries, NAMES_SHOWN)
end

---@param found vela.Table
---@return string
local function describe_placeholders(found)
  local counts = {}
  for _, mass in ipairs(found:column("log_mass"):list()) do counts[mass] = (counts[mass] or 0) + 1 end
  local values = list.map(list.keys(counts), function(mass) return ("%g for %d"):format(mass, counts[mass]) end)
  return ("exactly %s: %s"):format(table.concat(values, ", "), some(found))
end

---@param found vela.Table
---@return string
local function describe_conflicts(found)
  local sets, lines = {}, {}
  for i = 1, #found do
    local row = found:row(i)
    if i == 1 or row.of ~= sets[#sets].of then sets[#sets + 1] = row end
    table.insert(sets[#sets], ("%s %s"):format(row.entry, row.log_mass and ("%.3f"):format(row.log_mass) or "missing"))
  end
  local ordered = list.sorted_by(sets, function(set) return set.straddles and 1 or 2 end)
  for i, set in ipairs(list.slice(ordered, 1, NAMES_SHOWN)) do
    lines[i] = ("%s: %s%s"):format(set.of, table.concat(set, ", "), set.straddles and " (across the mass step)" or "")
  end
  if #sets > #lines then table.insert(lines, ("and %d more"):format(#sets - #lines)) end
  return table.concat(lines, "\n")
end

-- Each finding's field, title and description.
---@type [string, string, fun(found: vela.Table, audit: vela.Audit): string][]
local SECTIONS = {
  { "aliases", "Second names, found by position and peak date", function(found)
    return some(found, function(row) return row.alias .. " = " .. row.name end)
  end },
  { "namesakes", "Different supernovae under one name, kept apart", function(found) return some(found) end },
  { "merged", "Supernovae merged from several rows", function(found, audit)
    return ("%d rows; their extra scatter is on average %.0f, %.0f and %.0f %% of the errors in mB, x1 and c"):format(
      found:column("rows"):sum(), 100 * audit.scatter.mB, 100 * audit.scatter.x1, 100 * audit.scatter.c)
  end },
  { "repaired", "Covariances repaired to be positive definite", function(found) return some(found) end },
  { "missing_mass", "Missing host masses", function(found)
    return some(found) .. "\ndust models put them in the low-mass bin, as Pantheon+ does"
  end },
  { "placeholder_mass", "Host masses that look like placeholders", describe_placeholders },
  { "mass_conflicts", "Siblings and duplicates whose host masses disagree", describe_conflicts },
}

function Audit:__tostring()
  local lines = { ("%sAudit of %d supernovae"):format(marks.banner(self.marks), self.supernovae) }
  local function add(text)
    for line in text:gmatch "[^\n]+" do lines[#lines + 1] = layout.wrap(line, { indent = "  " }) end
  end
  add("from " .. table.concat(self.notes, "\n"))
  for _, section in ipairs(SECTIONS) do
    local field, title, describe = section[1], section[2], section[3]
    local found = self[field] --[[@as vela.Table]]
    if #found > 0 then
      lines[#lines + 1] = ("%s (.%s, %d)"):format(title, field, #found)
      add(describe(found, self))
    end
  end
  return table.concat(lines, "\n")
end

return Audit
