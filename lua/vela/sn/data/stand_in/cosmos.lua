-- The Hubble diagrams and BAO that `--simulated` swaps in. They are drawn from a ΛCDM that the real CMB term allows.

local Cosmology = require "vela.cosmology.cosmology"
local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local column = require "vela.core.column"
local constants = require "vela.cosmology.constants"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local random = require "vela.core.random"

local cosmos = {}

local TRUTH = { H0 = 67.2, Omega_m = 0.316, omega_b = 0.02223 }
local STREAMS = { bao = 0, union3 = 1, pantheon_plus = 2, des_dovekie = 3 }
local SUPERNOVAE, BAO_REDSHIFTS = 300, { 0.3, 0.5, 0.7, 0.95, 1.3, 1.5, 2.3 }

---@param columns table<string, any[]>
---@param value string the column of true values, which is given noise
---@param errors number[]
---@param stream string
---@return vela.Table
local function measured(columns, value, errors, stream)
  local noise = random.new(1, STREAMS[stream])
  columns[value] = list.map(columns[value], function(truth, i) return truth + errors[i] * noise:normal() end)
  return Table.new(list.keys(columns), columns, { marks = { marks.SIMULATED } })
    :with_covariance(Matrix._diagonal(column.new(errors) ^ 2))
end

---@param name string
---@return vela.Table
function cosmos.diagram(name)
  local z = list.generate(SUPERNOVAE, function(i) return 0.02 + 1.4 * (i / SUPERNOVAE) ^ 2 end)
  return measured({ name = list.map(z, function(_, i) return "sim" .. i end), z = z, z_hel = z,
    mu = Cosmology.new("flat_lcdm", TRUTH):modulus(z) }, "mu", list.map(z, function(x) return 0.1 + 0.1 * x end), name)
end

---@return vela.Table
function cosmos.bao()
  local truth = Cosmology.new("flat_lcdm", TRUTH)
  local columns = { z = {}, value = {}, quantity = {} }
  for _, z in ipairs(BAO_REDSHIFTS) do
    for _, own in ipairs { { "DM_over_rs", truth:D_M(z) }, { "DH_over_rs", constants.LIGHT_SPEED / truth:H(z) } } do
      local row = #columns.z + 1
      columns.z[row], columns.quantity[row], columns.value[row] = z, own[1], own[2] / truth.r_d
    end
  end
  return measured(columns, "value", list.map(columns.value, function(value) return 0.015 * value end), "bao")
end

return cosmos
