-- The one shape in which comparisons and checks print: marks, a headline, a table and remarks.

local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local printout = {}

---@param result { marks: string[], problems: string[]? }
---@param parts { headline: string, header: string[]?, align: string?, rows: string[][]?, legend: string? }
---@return string
function printout.of(result, parts)
  local lines = { marks.banner(result.marks) .. layout.wrap(parts.headline) }
  if parts.rows then lines[2] = layout.grid(parts.rows, { header = parts.header, align = parts.align }) end
  for _, remark in ipairs(list.join({ parts.legend }, result.problems or {})) do
    lines[#lines + 1] = layout.wrap(remark)
  end
  return table.concat(lines, "\n")
end

return printout
