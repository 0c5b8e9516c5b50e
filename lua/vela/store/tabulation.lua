-- Fits and published values side by side, as text, LaTeX or Markdown.

local Fit = require "vela.fit.fit"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local markup = require "vela.store.markup"
local output = require "vela.base.output"
local quantities = require "vela.model.quantities"
local subject = require "vela.base.subject"
local symbols = require "vela.base.symbols"
local plot_text = require "vela.plot.text"

---A row for each quantity and a column for each fit.
---@class vela.Tabulation
---@field marks string[]
---@field _labels string[]
---@field _latex_labels string[]
---@field _rows vela.Quantity[]
---@field _cells string[][][] by row and column: a value and one or two errors; else empty, or with a `text`
---@field _notes string[] sentences to go under the table
local Tabulation = { __name = "vela.Tabulation" }
Tabulation.__index = Tabulation

local INTERVALS = {
  sd = { note = "Posterior mean and standard deviation.", figures = function(s) return { s.mean, s.sd } end },
  percentiles = { note = "Posterior median, with the distances to the 84th and 16th percentiles.",
    figures = function(s) return { s.median, s.p84 - s.median, s.median - s.p16 } end },
}

---@param given any
---@param what string
---@return string[] cell a value and its errors, in the digits given; or the text of a limit
local function published_cell(given, what)
  if type(given) == "string" then
    local figures = { given:match "^%s*(%S+)%s*±%s*(%S+)%s*$" }
    return tonumber(figures[1] or "") and tonumber(figures[2]) and figures or { text = given }
  end
  local figures = list.is_plain(given) and given or { given }
  if #figures < 1 or #figures > 3 then fail("%s is given as { value, error }, or { value, above, below }", what) end
  return list.map(figures, function(figure, i)
    check.number(figure, i > 1 and "an error in " .. what or what)
    return ("%.10g"):format(i > 1 and math.abs(figure) or figure)
  end)
end

---Beside a value that is marked BLINDED, a published one would give the secret away.
---@param values table
---@param label string
---@return table<string, string[]> cells by name
local function published(values, label)
  local cells = {}
  for name, given in pairs(values) do
    local cell = published_cell(given, ("%s of %s"):format(check.text(name, "the name of a published value"), label))
    cells[name] = marks.has(marks.of_run(), marks.BLINDED) and { text = "hidden" } or cell
  end
  return cells
end

---@param entry any
---@param position integer
---@return { label: string, latex: string, fit: vela.Fit?, cells: table<string, string[]>? }
local function check_entry(entry, position)
  local what = ("item %d of tabulate"):format(position)
  if not list.is_plain(entry) then
    fail('%s must be a label and a fit, as in { "A", fit }, not %s', what, check.describe(entry))
  end
  local given, source = symbols.label(entry[1], "the label in " .. what), entry[2]
  local label, latex = type(given) == "string" and given or tostring(plot_text.symbol(given)), markup.latex(given)
  if list.is_plain(source) then return { label = label, latex = latex, cells = published(source, label) } end
  local fit = check.instance(source, Fit, "the fit in " .. what)
  if #fit:draws() == 0 then fail('the fit "%s" has no draws yet', label) end
  return { label = label, latex = latex, fit = fit }
end

---@param entries table[]
---@param chosen any
---@return vela.Quantity[] rows by default those with a published value, if there are any
local function rows_for(entries, chosen)
  local known, by_name, quoted = {}, {}, {}
  for _, entry in ipairs(entries) do
    local sampled = entry.fit and entry.fit.quantities or {}
    for _, quantity in ipairs(sampled) do
      if not by_name[quantity.name] then table.insert(known, quantity) end
      by_name[quantity.name] = by_name[quantity.name] or quantity
    end
    quoted = list.merged(quoted, entry.cells)
  end
  for _, name in ipairs(list.keys(quoted)) do
    if not by_name[name] then check.unknown("quantity", name, quantities.names(known)) end
  end
  if chosen == nil then
    return next(quoted) and list.filter(known, function(quantity) return quoted[quantity.name] end)
      or (quantities.fold(known))
  end
  if type(chosen) ~= "table" or #chosen == 0 then fail('names must be a list, such as { "%s" }', subject.HEADLINE) end
  return list.map(quantities.expand(known, chosen), function(name)
    return by_name[name] or check.unknown("quantity", name, quantities.names(known))
  end)
end

---@param figures number[] a value, then its errors
---@return string[]
local function rounded(figures)
  local errors = list.filter({ table.unpack(figures, 2) }, function(size) return size > 0 end)
  local finest = errors[1] and math.min(table.unpack(errors))
  return list.map(figures, function(figure) return layout.number(figure, finest) end)
end

---@param options vela.TabulateOptions
---@return vela.Tabulation
function Tabulation._new(options)
  options = check.options(options, { "names", "interval" }, "tabulate")
  local interval = INTERVALS[options.interval or "sd"]
    or check.unknown("interval", options.interval, list.keys(INTERVALS)) --[[@as table]]
  local positions = list.filter(list.keys(options), math.type)
  if #positions == 0 then fail 'tabulate needs fits, as in vela.tabulate { { "A", fit } }' end
  local entries = list.map(positions, function(position) return check_entry(options[position], position) end)
  local self = { marks = {}, _labels = {}, _rows = rows_for(entries, options.names), _notes = { interval.note } }
  self._latex_labels = list.map(entries, function(entry) return entry.latex end)
  for i, entry in ipairs(entries) do
    local fit = entry.fit
    self._labels[i], entry.summary = entry.label, fit and fit:summary()
    self.marks = marks.union(self.marks, fit and fit.marks or marks.of_run())
    local record = fit and fit:_record()
    if record and not (record.converged and #record.problems == 0) then
      local verdict = record.converged and "has warnings" or "did not converge"
      table.insert(self._notes, ("Fit %s %s."):format(entry.label, verdict))
    end
  end
  self._cells = list.map(quantities.names(self._rows), function(name)
    return list.map(entries, function(entry)
      local own = entry.summary and entry.summary[name]
      if entry.cells then return entry.cells[name] or {} end
      return own and own.mean and rounded(interval.figures(own)) or {}
    end)
  end)
  return setmetatable(self, Tabulation)
end

---@param tabulation vela.Tabulation
---@param name_text fun(name: string, label: vela.Label?): string
---@param patterns string[] of a cell with one, two and three figures
---@param figure_text? fun(figure: string): string
---@param plain_text? fun(text: string): string if it differs from `name_text`
---@return string[][]
local function rows_of(tabulation, name_text, patterns, figure_text, plain_text)
  return list.map(tabulation._rows, function(quantity, row)
    return list.join({ name_text(quantity.name, quantity.label) }, list.map(tabulation._cells[row], function(cell)
      return #cell == 0 and (plain_text or name_text)(cell.text or "")
        or patterns[#cell]:format(table.unpack(list.map(cell, figure_text or tostring)))
    end))
  end)
end

local PLAIN_CELLS = { "%s", "%s ± %s", "%s +%s −%s" }
local LATEX_CELLS = { "$%s$", "$%s \\pm %s$", "${%s}^{+%s}_{-%s}$" }

---@param name string
---@param label vela.Label?
---@return string
local function latex_name(name, label)
  local symbol = type(label) ~= "table" and symbols.latex(label or name)
  return symbol and "$" .. symbol .. "$" or markup.latex(label or name)
end

---@param figure string
---@return string
local function latex_figure(figure)
  return (figure:gsub("e([-+]%d+)$", function(power) return ("\\times10^{%d}"):format(tonumber(power)) end))
end

---The table as a LaTeX `tabular`, which needs no package.
---@return string
function Tabulation:latex()
  local lines = { ("\\begin{tabular}{l%s}"):format(("c"):rep(#self._labels)) }
  local function add(cells) lines[#lines + 1] = table.concat(cells, " & ") .. " \\\\" end
  local function span(text) add { ("\\multicolumn{%d}{l}{%s}"):format(#self._labels + 1, text) } end
  if #self.marks > 0 then span("\\textbf{" .. markup.latex(marks.banner(self.marks):sub(1, -2)) .. "}") end
  lines[#lines + 1] = "\\hline"
  add(list.join({ "" }, self._latex_labels))
  lines[#lines + 1] = "\\hline"
  for _, row in ipairs(rows_of(self, latex_name, LATEX_CELLS, latex_figure, markup.latex)) do add(row) end
  lines[#lines + 1] = "\\hline"
  for _, sentence in ipairs(self._notes) do span("\\footnotesize " .. markup.latex(sentence)) end
  return table.concat(lines, "\n") .. "\n\\end{tabular}\n"
end

---The table in GitHub's Markdown.
---@return string
function Tabulation:markdown()
  local rows = list.join({ list.join({ "" }, list.map(self._labels, markup.markdown)),
    list.join({ ":--" }, list.map(self._labels, function() return "--:" end)) },
    rows_of(self, markup.markdown, PLAIN_CELLS))
  local lines = list.map(rows, function(cells) return "| " .. table.concat(cells, " | ") .. " |\n" end)
  return ("%s%s\n%s\n"):format(#self.marks > 0 and marks.banner(self.marks) .. "\n" or "", table.concat(lines),
    markup.markdown(table.concat(self._notes, " ")))
end

---Writes the table as LaTeX or Markdown, as `path` ends in `.tex` or `.md`.
---@param path string
---@return string path where it went
function Tabulation:save(path)
  local render = ({ tex = self.latex, md = self.markdown })[check.text(path, "the path"):lower():match "%.(%w+)$" or ""]
  if not render then fail('a table of fits is saved as .tex or .md, not as "%s"', path) end
  return output.write(path, render(self))
end

function Tabulation:__tostring()
  return ("%s%s\n%s"):format(marks.banner(self.marks), layout.grid(rows_of(self, markup.line, PLAIN_CELLS),
    { header = list.join({ "" }, list.map(self._labels, markup.line)), align = "l" .. ("r"):rep(#self._labels) }),
    layout.wrap(table.concat(self._notes, " ")))
end

return Tabulation
