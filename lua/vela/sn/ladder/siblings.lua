-- The release's covariance counts a host's Cepheid variance twice between rows that have different CIDs.

local fail = require "vela.base.fail"
local list = require "vela.base.list"
local rows = require "vela.sn.ladder.rows"
local split = require("vela.sn.data.hosts").split

---@param ladder vela.Table
---@return table<integer, table> hosts each calibrator row's row in the table of hosts
local function hosts_of_rows(ladder)
  local hosts, by_supernova = require("vela.sn.data").data.cepheid_hosts(), {}
  for i = 1, #hosts do
    local host = hosts:row(i)
    for _, name in ipairs(split(host.supernovae)) do by_supernova[name] = host end
  end
  local names, cids, found = rows.names(ladder), ladder:column "CID", {}
  for _, i in ipairs((rows.rungs(ladder))) do
    found[i] = by_supernova[names[i]] or by_supernova[cids[i]]
      or fail("repair_siblings knows the hosts of vela.data.cepheid_hosts(), and %s is in none", names[i])
  end
  return found
end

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
