local Mixture = require "vela.sn.population.mixture"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local blinding = require "vela.cosmology.blinding"
local check = require "vela.base.check"
local define = require "vela.sn.population.kind"
local fail = require "vela.base.fail"
local host_finder = require("vela.sn.data.hosts").finder
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local mock = require "vela.sn.population.mock"
local mock_hosts = require "vela.sn.population.mock_hosts"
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

local CALIBRATORS = define {
  name = "calibrators", options = { "hosts" },
  build = function(options, shared)
    local mixture = Mixture.new(options, "calibrators", shared, true)
    local hosts = check.instance(options.hosts, Table, "the hosts of calibrators")
    local rows = host_rows(options.data, hosts)
    local moduli = mixture.shared.mu or host_moduli(hosts, rows)
    local member_of = list.positions(moduli.keys)
    local members = list.map(rows, function(row) return member_of[hosts:column("host")[row]] end)
    return list.merged(mixture:factor { modulus = vector.gather(moduli, members), shift = 0, variance = 0 }, {
      latents = { vector = moduli, members = members }, blinds = moduli.latent.hidden,
      marks = marks.union(hosts.marks, moduli.latent.hidden and { marks.BLINDED } or nil),
    })
  end,

  -- Terms with equal tables of hosts have one vector of moduli, which the first of them makes.
  share = function(term, terms)
    local hosts = term.options.hosts
    local peers = list.filter(terms, function(other)
      return other == term or other.kind == term.kind and other.options.hosts:digest() == hosts:digest()
    end)
    return { mu = peers[2] and (peers[1] ~= term and peers[1].latents.vector
      or host_moduli(hosts, list.flatten(list.map(peers, function(peer) return host_rows(peer.data, hosts) end)))) }
  end,

  mock = function(term, evaluate, random, template, rows)
    if template == term.data then return mock(term.state, evaluate, random, template, rows) end
    local hosts, offset = term.options.hosts, blinding.offset()
    local own = host_rows(term.data, hosts)
    local new_hosts, distances = mock_hosts(hosts, list.map(rows, function(row) return own[row] end),
      template:column "name", random)
    return mock(term.state, evaluate, random, template, rows, list.map(distances, function(mu) return mu + offset end))
      :with { host = new_hosts:column "host" }:with_meta { hosts = new_hosts }
  end,
}

---@class vela.CalibratorOptions
---@field data vela.Table one row a supernova, from `:supernovae()`
---@field hosts vela.Table such as `vela.data.cepheid_hosts()`; it decides which host a calibrator is in
---@field population? vela.Population
---@field mixture? table `{ { weight, population }, ... }` instead; weights are fractions before selection
---@field selection? vela.Selection replaces the table's own cuts, field by field
---@field plain? boolean the papers' likelihood: independent supernovae, and only the `selection` stated
---@field systematics? boolean false leaves out the table's, as `plain` does

---The likelihood of supernovae in hosts of measured distance. It adds a vector `mu`, with a member
---`mu.<host>` for each host that has one, whose prior is the hosts' correlated measurement.
---@param options vela.CalibratorOptions
---@return vela.Term
local function calibrators(options) return Term.new(CALIBRATORS, options) end

return calibrators
