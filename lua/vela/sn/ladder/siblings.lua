-- The release's covariance counts a host's Cepheid variance twice between rows that have different CIDs.

local fail = require "vela.base.fail"
local host_finder = require("vela.sn.data.hosts").finder
local list = require "vela.base.list"
local rows = require "vela.sn.ladder.rows"

---@param ladder vela.Table
---@return table<integer, table> hosts each calibrator row's row in the table of hosts
local function hosts_of_rows(ladder)
  local hosts = require("vela.sn.data").data.cepheid_hosts()
  local row_of = host_finder(hosts, ladder.meta.catalogue)
  local host_rows = list.map(list.numbers(#hosts), function(i) return hosts:row(i) end)
  local names, cids, found = rows.names(ladder), ladder:column "CID", {}
  for _, i in ipairs((rows.rungs(ladder))) do
    found[i] = host_rows[row_of(names[i]) or row_of(cids[i])]
      or fail("repair_siblings knows the hosts of vela.data.cepheid_hosts(), and %s is in none", names[i])
  end
  return found
end

---In the release, siblings share about twice their host's variance or more, or else next to none of it.
---@param share number their covariance, in units of that variance
local function shows_repair(share) return share < 0 or share > 0.5 and share < 1.5 end

---Takes the second copy of a host's Cepheid variance out of the covariance between its supernovae, where the release
---counts it twice. A ladder that is already repaired is returned as it is.
---@param self vela.Table
---@return vela.Table
local function repair_siblings(self)
  rows.check(self, "repair_siblings")
  if self.meta.siblings_repaired then return self end
  local hosts, cids, covariance = hosts_of_rows(self), self:column "CID", self:covariance():copy()
  local calibrators, repaired = list.keys(hosts), {}
  for _, i in ipairs(calibrators) do
    for _, j in ipairs(calibrators) do
      local host = hosts[i]
      if host == hosts[j] and cids[i] ~= cids[j] then
        local share = covariance:get(i, j) / host.sigma ^ 2
        if shows_repair(share) then return self:with_meta { siblings_repaired = true } end
        covariance:set(i, j, covariance:get(i, j) - host.sigma ^ 2)
        repaired[host.host] = true
      end
    end
  end
  local step = "repair_siblings: " .. (next(repaired) and table.concat(list.keys(repaired), ", ") or "none to repair")
  return self:with_covariance(covariance)
    :with_meta { siblings_repaired = true, history = list.join(self.meta.history or {}, { step }) }
end

return repair_siblings
