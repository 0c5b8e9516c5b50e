-- A fit as a folder. doc/saving.md describes the format; every later release must go on reading it.

local Table = require "vela.table.table"
local column = require "vela.core.column"
local disk = require "vela.base.disk"
local document = require "vela.base.document"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local folder = require "vela.store.folder"
local getdist = require "vela.store.getdist"
local inputs = require "vela.base.inputs"
local interrupt = require "vela.host.interrupt"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local note = require "vela.base.note"
local numpy = require "vela.core.numpy"
local record = require "vela.store.record"
local subject = require "vela.base.subject"
local summary = require "vela.store.summary"

local SUMMARY, DRAWS, HIDDEN, MODEL, ARRAYS = "summary.json", "draws.bin", "hidden.bin", "model.json", "model.bin"

local BYTES, BLOCK = 8, 200 -- a value's size; values packed in one call

local saved = {}

---A file of draws is a line of text, then each column as little-endian doubles.
---@param columns vela.Column[]
---@param held string[] the fit's marks
---@return string
local function encode_draws(columns, held)
  local pieces, block = { marks.heading("vela draws", held) }, {}
  for _, values in ipairs(columns) do
    for first = 1, #values, BLOCK do
      local count = math.min(BLOCK, #values - first + 1)
      for i = 1, count do block[i] = values[first + i - 1] or (0 / 0) end
      table.insert(pieces, string.pack("<" .. ("d"):rep(count), table.unpack(block, 1, count)))
    end
  end
  return table.concat(pieces)
end

---@param bytes string
---@param count integer
---@param length integer
---@return vela.Column[]? columns nil if the size is wrong
local function decode_draws(bytes, count, length)
  local start = (bytes:find("\n", 1, true) or 0) + 1
  if #bytes - start + 1 ~= 1.0 * count * length * BYTES then return nil end
  return list.generate(count, function(k)
    return numpy.numbers(bytes, start + (k - 1) * length * BYTES, BYTES, length, "f", BYTES, false)
  end)
end

---@param fit vela.Fit
---@param path string
function saved.write(fit, path)
  local makers, fields = getdist.files(fit), record.of(fit)
  local archive, rows = fields.archive, fields.draws
  makers[SUMMARY] = function() return document.encode(summary.of(fit, fields)) end
  makers[DRAWS] = function()
    return encode_draws(list.map(rows:names(), function(name) return rows:column(name) end), fit.marks)
  end
  makers[HIDDEN] = fields.hidden[1] and function() return encode_draws(fields.hidden, fit.marks) end
  makers[MODEL] = archive and function() return archive.text end
  makers[ARRAYS] = archive and function() return archive.bytes end
  folder.write(path, { files = makers, marks = fit.marks,
    is_reserved = function(name) return makers[name] or getdist.is_chain(name) end })
end

---@param path string
---@param cause string a pattern
---@param ... any
---@return any nothing
local function damaged(path, cause, ...) return fail("the fit in %s is damaged: %s", path, cause:format(...)) end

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
---@param text string?
---@return table summary
local function read_summary(path, text)
  local decoded, read, cause = pcall(document.decode, text or explain_absence(path))
  if not decoded or type(read) ~= "table" or read.kind ~= summary.KIND or math.type(read.format) ~= "integer" then
    if not folder.manifest(path) then fail("%s holds no fit that vela saved", path) end
    damaged(path, "%s: %s", SUMMARY, cause or "it does not describe a fit")
  end
  if read.format > summary.FORMAT then
    fail("%s was saved in format %d by a newer vela; this one reads up to format %d", path, read.format, summary.FORMAT)
  end
  return read
end

---@param path string
---@param read table its summary
---@param content fun(name: string): string
---@return table record
local function read_record(path, read, content)
  local function columns_of(name, count)
    return decode_draws(content(name), count, read.draws.rows) or damaged(path, "%s has the wrong size", name)
  end
  local columns, hidden = columns_of(DRAWS, #read.draws.columns), read.draws.hidden or 0
  for i, name in ipairs(read.draws.columns) do
    columns[name] = columns[i]
  end
  for _, name in ipairs { "chain", "draw" } do
    columns[name] = column.new(list.map(columns[name], function(number)
      return number and math.tointeger(number) or damaged(path, "%s has no whole %s number", DRAWS, name)
    end), { kind = "integer" })
  end
  return { quantities = read.quantities, marks = read.marks, chains = read.draws.chains, modes = read.modes,
    converged = read.verdict.converged, problems = read.verdict.problems,
    run = list.merged(read.run, { provenance = read.provenance }),
    draws = Table.new(read.draws.columns, columns, { marks = read.marks }),
    hidden = hidden > 0 and columns_of(HIDDEN, hidden) or {},
    archive = read.has_model and { text = content(MODEL), bytes = content(ARRAYS) } or nil }
end

---@param path string
---@param model vela.Model? in place of the one that is saved
---@return vela.Fit
function saved.read(path, model)
  for _, name in ipairs { DRAWS, MODEL, ARRAYS } do inputs.record("file", path .. "/" .. name) end
  local contents, faults = folder.snapshot(path)
  local read = read_summary(path, contents[SUMMARY] or folder.read(path, SUMMARY))
  local function content(name)
    if faults[disk.MANIFEST] then damaged(path, "%s is missing or unreadable", disk.MANIFEST) end
    return contents[name] or damaged(path, "%s %s", name, faults[name] or "is missing")
  end
  local fault = content(SUMMARY) and summary.fault(read)
  if fault then damaged(path, "%s: %s", SUMMARY, fault) end
  local fit = record.make(read_record(path, read, content))
  subject.check_loaded(fit, path)
  for _, name in ipairs(list.filter(list.keys(faults), getdist.is_chain)) do
    note("in %s, %s %s; the draws come from %s", path, name, faults[name], DRAWS)
  end
  if model then
    local difference = record.difference(fit, model)
    if difference then fail("this is not the model of the fit in %s: %s", path, difference) end
    fit.model, fit._archive, fit._recall = model, nil, nil
  end
  local recalled, problem = pcall(function() return fit.model end)
  if not recalled and interrupt.pending() then error(problem, 0) end
  if not recalled then damaged(path, "%s: %s", MODEL, (tostring(problem):gsub("^[^\n]-:%d+: ", ""))) end
  return fit
end

return saved
