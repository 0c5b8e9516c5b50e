-- Some rows of equal redshift seem to be in another order in the Pantheon+ covariance than in its table. This finds
-- them by their variances, and shows what putting them right would do to H0.
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local order = require "lib.row_order"
local paper = require "lib.extinction"

local function in_flow(row) return not row.is_calibrator end
local flow = list.filter(order.rows, in_flow)
local sharing = list.filter(flow, function(row) return not row.is_alone end)
print(marks.banner(paper.released.marks) .. layout.wrap(
  ("In the flow, %d rows are alone at their redshift. Their variances in the matrix are %.2f to %.2f of the table's. "
    .. "Of the other %d, %d lie outside that range.\n"):format(#flow - #sharing, order.least, order.most, #sharing,
    #list.filter(sharing, order.misses))))

local function any() return true end
local mended = order.mended(any):covariance()
local function is_far_off(row) return math.abs(row.in_matrix - mended:get(row.index, row.index)) > 0.004 end
print(layout.grid(list.map(list.filter(order.rows, is_far_off), function(row)
  return { row.name, row.is_calibrator and "calibrator" or "flow", ("%.5f"):format(row.z),
    ("%.3f"):format(row.in_matrix), ("%.3f"):format(row.stated) }
end), { header = { "Off by over 0.004", "", "zHD", "matrix", "table" }, align = "llrrr" }))

local function fits(label, keep)
  local ladder = order.mended(keep):repair_siblings()
  local old, new = paper.fit(ladder), paper.fit(paper.with_dust(ladder, paper.new_dust))
  return { label, layout.measure(old.H0, old.H0_error), ("%.1f"):format(old.chi2),
    layout.measure(new.H0, new.H0_error), ("%.1f"):format(new.chi2) }
end
print()
print(layout.grid({
  fits("none", function() return false end),
  fits("the flow", in_flow),
  fits("all but 2012fr", function(row) return row.name ~= "2012fr" end),
  fits("all", any),
}, { header = { "Rows put right", "H0, P23", "χ²", "H0, new model", "χ²" }, align = "lrrrr" }))
