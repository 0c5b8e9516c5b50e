-- A Hubble diagram as the three files that Cobaya's likelihood sn.union3 reads.

local Matrix = require "vela.table.matrix"
local Term = require "vela.model.term"
local distances = require "vela.sn.diagram.likelihood"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local output = require "vela.base.output"

local HEADER = "#name zcmb zhel dz mb dmb x1 dx1 color dcolor\n"
local SETTINGS = "data_file = lcparam.txt\nmag_covmat_file = covariance.txt\n"

---That likelihood takes one redshift for both, so the heliocentric factor goes into the magnitudes. Its table can have
---no comment, so the rows' names carry the marks.
---@param diagram vela.Table
---@param folder string
---@return string path of the file that is Cobaya's `dataset_file`
local function save(diagram, folder)
  local term = distances { data = diagram } -- which refuses all that is no Hubble diagram
  local own = Term.states({ term }, "distances")[1]
  local z, z_hel = diagram:column(own.columns.z), diagram:column(own.columns.z_hel)
  local name = table.concat(list.join(term.marks, { "row" }), "_"):gsub("%W", "_")
  local rows = list.map(diagram:column(own.column), function(value, i)
    local magnitude = value - 5 * math.log((1 + z_hel[i]) / (1 + z[i]), 10)
    return ("%s%d %.17g %.17g 0 %.17g 0 0 0 0 0\n"):format(name, i, z[i], z[i], magnitude)
  end)
  local covariance = diagram:covariance() or Matrix._diagonal(own.measured.errors ^ 2)
  covariance:save(folder .. "/covariance.txt")
  output.write(folder .. "/lcparam.txt", list.join({ HEADER }, rows))
  return output.write(folder .. "/diagram.dataset", marks.heading("# For Cobaya's sn.union3", term.marks) .. SETTINGS)
end

return save
