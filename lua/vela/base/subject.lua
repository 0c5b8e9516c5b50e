-- All that the layers below `cosmology` may know of what the rows are, and of the science. sn/vocabulary.lua gives the
-- words, and init.lua the functions that go by them.

---@class (private) vela.Subject
---@field ROW string what a message calls a row that has a name
---@field HEADLINE string the quantity that a check looks at hardest, unless told another
---@field UNITS table<string, string> of quantities, in gnuplot's enhanced text
---@field SYMBOLS table<string, string> of quantities: a letter, then its subscript, which may have one of its own
---@field ERRORS table<string, any> in lower case, the columns of errors that a covariance has on its diagonal
---@field DESCRIBED table<string, string> by fact of a table, the column that it describes and comes with in a join
---@field OF_COVARIANCE string[] the facts that lapse with a table's covariance
---@field COVARIANCE_KINDS string what a file of covariances may hold, with the releases that do
---@field UNFIT table<string, string> the columns that no likelihood may read, and why
---@field CORRECTIONS table<string, string> by column, the column of the correction that it has been given
---@field PADDED_HEADER string the pattern of a header whose last name has no column
---@field EXPORTS table<string, fun(t: vela.Table, path: string): string> the formats of other programs
---@field is_identifier fun(column: string): boolean whether it is text, however much it looks like numbers
---@field name_column fun(t: vela.Table): string? the text column that names the rows
---@field names_rows fun(column: string): boolean whether a column of this name may do that
---@field code_test fun(column: string): fun(value: any): boolean whether a value in it stands for a missing one
---@field shift_in fun(column: string): string?, string? the measurement and the systematic whose shifts it holds
---@field is_nameless fun(name: any): boolean whether it is only a way to write that there is none
---@field names_in fun(t: vela.Table): string[], string[] by row, with gaps: names, and keys that all spellings share
---@field objects fun(tables: vela.Table[], column: string?): integer[][] by table and row, a number for each object
---@field admit fun(term: vela.Term): string[] refuses a likelihood's table, or gives the marks that it calls for
---@field check_model fun(model: vela.Model) refuses what only shows once the terms stand together
---@field check_loaded fun(fit: vela.Fit, path: string) refuses a fit that this run may not show
---@field explain_mismatch fun(fit: vela.Fit, difference: string): string why this run cannot make a fit's model again
local subject = {}

return subject
