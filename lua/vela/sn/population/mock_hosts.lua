-- New hosts for a mock sample of calibrators of any size.

local Table = require "vela.table.table"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"

---@param covariance vela.Matrix
---@return number shared the mean covariance of two hosts, but less than any host's variance
local function shared_variance(covariance)
  local size, sum, least = covariance:size(), 0, math.huge
  for i = 1, size do
    least = math.min(least, covariance:get(i, i))
    for j = 1, i - 1 do sum = sum + covariance:get(i, j) end
  end
  return math.max(0, math.min(sum / math.max(1, size * (size - 1) / 2), 0.9 * least))
end

---Each new host is at the measured distance of its model, and is measured afresh with the same error.
---@param hosts vela.Table
---@param rows integer[] the model of each new host
---@param supernovae vela.Column the one in each
---@param random vela.core.Random
---@return vela.Table hosts
---@return number[] moduli their true ones
local function mock_hosts(hosts, rows, supernovae, random)
  local errors = hosts:covariance() --[[@as vela.Matrix]]
  local shared, covariance = shared_variance(errors), matrix.new(#rows, #rows)
  local zero_point, columns, moduli = math.sqrt(shared) * random:normal(), { host = {}, mu = {}, sigma = {} }, {}
  columns.supernovae = supernovae
  for i, row in ipairs(rows) do
    local variance = errors:get(row, row)
    moduli[i] = hosts:column("mu")[row]
    columns.host[i], columns.sigma[i] = "host" .. i, math.sqrt(variance)
    columns.mu[i] = moduli[i] + zero_point + math.sqrt(variance - shared) * random:normal()
    for j = 1, #rows do covariance:set(i, j, i == j and variance or shared) end
  end
  local made = Table.new({ "host", "mu", "sigma", "supernovae" }, columns, { marks = { marks.SIMULATED } })
  return made:with_covariance(covariance), moduli
end

return mock_hosts
