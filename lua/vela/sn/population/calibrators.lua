local Mixture = require "vela.sn.population.mixture"
local Simulator = require "vela.sn.population.simulator"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local blinding = require "vela.cosmology.blinding"
local check = require "vela.base.check"
local column = require "vela.core.column"
local define = require "vela.sn.population.kind"
local fail = require "vela.base.fail"
local host_finder = require("vela.sn.data.hosts").finder
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local matrix = require "vela.core.matrix"
local nuisances = require "vela.sn.population.nuisances"
local parameter = require "vela.model.parameter"
local prior = require "vela.model.families"
local vector = require "vela.model.vector"

---@param data vela.Table
---@param hosts vela.Table
---@return integer[] rows of `hosts`, one for each calibrator
local function host_rows(data, hosts)
  local row_of = host_finder(hosts, data.meta.catalogue)
  return list.map(data:column "name", function(name)
    return row_of(name) or fail("calibrator %s has no host distance: no host lists it", name)
  end)
end

---Leaving the other hosts out integrates over them.
---@param hosts vela.Table
---@param rows integer[] those that are used, in any order and perhaps repeated
---@return vela.Parameter moduli
local function host_moduli(hosts, rows)
  local used, offset = hosts:take(list.keys(list.positions(rows))), blinding.offset()
  local covariance = used:covariance() or fail("the hosts have no covariance: make them with vela.data.hosts")
  local names = used:column "host"
  local means = list.map(used:column "mu", function(mu, i)
    return check.number(mu, "the distance modulus of host " .. names[i]) + offset
  end)
  local moduli = parameter("mu", prior.multivariate_normal(means, covariance), { keys = names })
  moduli.is_own, moduli.latent = true, { group = "host moduli", noun = "host", hidden = offset ~= 0 }
  return moduli
end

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
---@return vela.Column moduli their true ones
local function mock_hosts(hosts, rows, supernovae, random)
  local errors = hosts:covariance() --[[@as vela.Matrix]]
  local shared = shared_variance(errors)
  local zero_point, moduli = math.sqrt(shared) * random:normal(), hosts:column "mu":take(rows)
  local made = Table.new({ "host", "mu", "sigma", "supernovae" }, {
    host = list.generate(#rows, function(i) return "host" .. i end),
    mu = list.map(rows, function(row, i)
      return moduli[i] + zero_point + math.sqrt(errors:get(row, row) - shared) * random:normal()
    end),
    sigma = errors:_errors():take(rows), supernovae = supernovae,
  }, { marks = { marks.SIMULATED } })
  local covariance = matrix.from(list.filled(#rows, column.new(list.filled(#rows, shared))))
  for i, row in ipairs(rows) do covariance:set(i, i, errors:get(row, row)) end
  return made:with_covariance(covariance), moduli
end

---@param mixture vela.Mixture
---@param hosts vela.Table
---@return vela.Latents
local function latents_of(mixture, hosts)
  local rows = host_rows(mixture.data, hosts)
  local moduli = mixture.shared.mu or host_moduli(hosts, rows)
  local member_of = list.positions(moduli.keys)
  mixture.binder:mark(hosts.marks)
  mixture.hosts = { table = hosts, rows = rows, moduli = moduli }
  return { vector = moduli, members = list.map(rows, function(row) return member_of[hosts:column("host")[row]] end),
    takes_variance = not (mixture.cuts or {}).magnitude, -- the chance of passing a limit is that at the true distance
    at = function(own_rows, values, variances)
      local moved = mixture:moved(own_rows, { modulus = values, shift = 0, variance = variances })
      local details = moved:details(0)
      return moved:pointwise(), details.by_modulus, details.bend
    end }
end

local CALIBRATORS = define {
  name = "calibrators", options = { "hosts", "modulus", "error_scale" },
  build = function(options, binder, shared)
    if (options.hosts == nil) == (options.modulus == nil) then
      fail 'calibrators takes either hosts, a table of their distances, or a modulus such as mu:by "host"'
    end
    local mixture, offset, held = Mixture.new(options, binder, shared, true), blinding.offset()
    binder:mark(held)
    mixture.hosts = false
    local latents = options.modulus == nil
      and latents_of(mixture, check.instance(options.hosts, Table, "the hosts of calibrators")) or nil
    local modulus = latents and vector.gather(latents.vector, latents.members)
      or mixture:bind(options.modulus, "the modulus of calibrators") + offset
    local log_likelihood, units = mixture:place { modulus = modulus, shift = 0, variance = 0 }
    units.latents = latents
    return log_likelihood, units, mixture
  end,
  -- Terms with equal tables of hosts have one vector of moduli, which the first of them makes.
  join = function(mixture, terms)
    local shared = nuisances.shared(mixture, (Mixture.among(terms)))
    if not mixture.hosts then return shared end
    local hosts = mixture.hosts.table
    local peers = list.filter(Term.states(terms, "calibrators"), function(other)
      return other == mixture or other.hosts and other.hosts.table:digest() == hosts:digest()
    end)
    if peers[1] ~= mixture then
      shared.mu = peers[1].hosts.moduli
    elseif peers[2] then
      shared.mu = host_moduli(hosts, list.flatten(list.map(peers, function(peer) return peer.hosts.rows end)))
    end
    return shared
  end,
  mock = function(mixture, mock)
    if mock.template == mixture.data or not mixture.hosts then return Simulator.mock(mixture, mock) end
    local models = list.map(mock.rows, function(row) return mixture.hosts.rows[row] end)
    local hosts, moduli = mock_hosts(mixture.hosts.table, models, mock.template:column "name", mock.random)
    return Simulator.mock(mixture, mock, moduli + blinding.offset()):with { host = hosts:column "host" }
      :with_meta { hosts = hosts }
  end,
}

---@class vela.CalibratorOptions
---@field data vela.Table one row a supernova, from `:supernovae()`
---@field hosts? vela.Table such as `vela.data.cepheid_hosts()`; it decides which host a calibrator is in
---@field modulus? vela.Value instead, each one's distance modulus in your own parameters, such as `mu:by "host"`
---@field population? vela.Population
---@field mixture? table `{ { weight, population }, ... }` instead; weights are fractions before selection
---@field selection? vela.Selection replaces the table's own cuts, field by field
---@field plain? boolean the papers' likelihood: independent supernovae, and only the `selection` stated
---@field systematics? boolean false leaves out the table's, as `plain` does
---@field error_scale? vela.Value multiplies the stated errors of mB, x1 and c, as `scale:by "survey"` may; 1

---The likelihood of supernovae in hosts of measured distance. With `hosts` it adds a vector `mu`, with a member
---`mu.<host>` for each host that has one, whose prior is the hosts' correlated measurement. If the populations have
---hosts, it is the likelihood given the hosts' traits.
---@param options vela.CalibratorOptions
---@return vela.Term
local function calibrators(options) return Term.new(CALIBRATORS, options) end

return calibrators
