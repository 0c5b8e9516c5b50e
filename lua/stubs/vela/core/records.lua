---@meta vela.core.records

---A place in a text, and how to split it from there on.
---@class vela.core.Place
---@field position integer of a byte
---@field line integer
---@field format "plain"|"FITRES"|"ECSV"
---@field delimiter string a space stands for any run of spaces and tabs

---The cells of a record, up to the last that is not empty.
---@class vela.core.Record
---@field [integer] string
---@field count integer of all its cells
---@field line integer
---@field position integer
---@field next_line integer
---@field next_position integer

---For each form of cell in a column: how many there are, and the first.
---@alias vela.core.Tally table<string, { count: integer, line: integer, cell: string }>

---@class vela.core.Survey
---@field [integer] vela.core.Tally
---@field rows integer
---@field last_line integer
---@field looks_cut boolean whether the last number is shorter than those above it

---@class vela.core.records
local records = {}

---@param text string
---@param place vela.core.Place
---@param most integer
---@return vela.core.Record[] records without comments, blank rows and rules
---@return string? problem that ended them
function records.split(text, place, most) end

---@param cell string
---@return string form a name from `enum cell_form` in src/table/cell.h, in lower case
function records.form(cell) end

---@param cell string
---@return boolean guarded whether it starts with an apostrophe that only keeps it text
function records.is_guarded(cell) end

---Surveys the rows, asks `settle` for each column's kind (false leaves it out), and reads them.
---@param text string
---@param place vela.core.Place after the header; of a FITRES file, before it
---@param width integer
---@param settle fun(survey: vela.core.Survey): table<integer, vela.ColumnKind|false>
---@return vela.Column[]? columns
---@return string? problem
function records.columns(text, place, width, settle) end

---@param value number
---@return string text the fewest digits that give it back, in a form that no integer has
function records.exact(value) end

---@param matrix vela.Matrix
---@param row integer
---@return string text the same of each entry of that row, one a line
function records.exact_lines(matrix, row) end

return records
