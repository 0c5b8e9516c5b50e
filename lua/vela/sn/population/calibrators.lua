local Expression = require "vela.model.expression"
local Mixture = require "vela.sn.population.mixture"
local Table = require "vela.table.table"
local blinding = require "vela.sn.data.blinding"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local joint = require "vela.model.joint"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local mock = require "vela.sn.population.mock"
local mock_hosts = require "vela.sn.population.mock_hosts"
local simulate = require "vela.model.simulate"
local split = require("vela.sn.data.hosts").split

---The moduli of each table of hosts, by its checksum, so that terms with equal tables share them.
---@type table<string, vela.Parameter[]>
local moduli_of = {}

---@param hosts vela.Table
---@param offset number the blinding offset
---@return vela.Parameter[] one for each host
local function host_moduli(hosts, offset)
  local key = hosts:digest()
  if not moduli_of[key] then
    local covariance = hosts:covariance() or fail("the hosts have no covariance: make them with vela.data.hosts")
    local names, means = {}, {}
    for i = 1, #hosts do
      local host = hosts:row(i)
      names[i] = "mu." .. host.host
      means[i] = check.number(host.mu, "the distance modulus of host " .. host.host) + offset
    end
    moduli_of[key] = joint.parameters({ group = "host moduli", hidden = offset ~= 0, covariance = covariance }, names,
      means)
  end
  return moduli_of[key]
end

---@param data vela.Table
---@param hosts vela.Table
---@return integer[] rows of `hosts`, one for each calibrator
local function host_rows(data, hosts)
  local known_as, row_of, listed = data.meta.catalogue or {}, {}, hosts:column "supernovae"
  for i = 1, #hosts do
    for _, name in ipairs(split(listed[i])) do
      local object = known_as[name] or name
      if (row_of[object] or i) ~= i then fail("supernova %s is listed in two hosts", object) end
      row_of[object] = i
    end
  end
  return list.map(data:column "name", function(name)
    return row_of[name] or fail("calibrator %s has no host distance: no host lists it", name)
  end)
end

---@class vela.CalibratorOptions
---@field data vela.Table one row a supernova, from `:supernovae()`
---@field hosts vela.Table such as `vela.data.cepheid_hosts()`; it decides which host a calibrator is in
---@field population? vela.Population
---@field mixture? table `{ { weight, population }, ... }` instead; weights are fractions before selection
---@field selection? vela.Selection

---The likelihood of supernovae in hosts of measured distance. Each host that has one adds a
---parameter `mu.<host>`, whose prior is that measurement, correlated with the others.
---@param options vela.CalibratorOptions
---@return vela.Term
local function calibrators(options)
  options = check.options(options, { "data", "hosts", "population", "mixture", "selection" }, "calibrators")
  local mixture, data = Mixture.new(options, "calibrators"), options.data
  local hosts, offset = check.instance(options.hosts, Table, "the hosts of calibrators"), blinding.offset()
  local all, rows = host_moduli(hosts, offset), host_rows(data, hosts)
  local moduli = list.map(rows, function(row) return all[row] end)
  return mixture:term({ modulus = Expression.stack(moduli), shift = 0, variance = 0 }, {
    label = "calibrators",
    hosts = hosts,
    moduli = moduli,
    marks = marks.union(hosts.marks, offset ~= 0 and { marks.BLINDED } or nil),
    with_data = simulate.rebuilder(calibrators, options),
    simulate = function(evaluate, random, size)
      local picked = simulate.rows(data, size, random)
      if not size then return mock(mixture, evaluate, random, picked) end
      local new_hosts, distances = mock_hosts(hosts, list.map(picked, function(row) return rows[row] end), random)
      return mock(mixture, evaluate, random, picked, list.map(distances, function(mu) return mu + offset end))
        :with { host = new_hosts:column "host" }:with_meta { hosts = new_hosts }
    end,
  })
end

return calibrators
