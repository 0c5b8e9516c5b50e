-- The ladder as the release gives it: its rows joined to their part of its covariance, and the repair of that.

local cepheids = require "vela.sn.ladder.cepheids"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local host_tables = require "vela.sn.data.hosts"
local list = require "vela.base.list"
local rows = require "vela.sn.ladder.rows"

---@param data vela.Table
---@param in_flow (fun(row: table): any)?
---@return integer[]
local function ladder_rows(data, in_flow)
  local calibrator = rows.flags(data, "IS_CALIBRATOR")
  local flow = in_flow ~= nil and rows.passing(data, in_flow, "flow") or rows.flags(data, "USED_IN_SH0ES_HF")
  return list.filter(list.numbers(#data), function(i) return calibrator[i] or flow[i] end)
end

---@class vela.LadderOptions
---@field flow? fun(row: table): any chooses the rows besides the calibrators; those with `USED_IN_SH0ES_HF`

---The rows of the distance ladder with their covariance as released, and a column `name` that joins a supernova's
---aliases. A table that already carries a covariance keeps its own.
---@param self vela.Table
---@param options? vela.LadderOptions
---@return vela.Table
local function ladder_of(self, options)
  options = check.options(options, { "flow" }, "ladder")
  if self.meta.audit then
    fail "ladder needs the release's own rows, one a light curve: call it in place of :supernovae()"
  elseif not (self:covariance() or self.meta.release) then
    fail "ladder needs the rows of vela.data.pantheon_plus(), or a table given a covariance by :with_covariance"
  elseif self.meta.dust and not self:covariance() then
    fail "the table's dust was replaced, so the release's covariance no longer fits it: attach its own first"
  end
  local ladder = self:take(ladder_rows(self, options.flow))
  if #ladder == 0 then fail "the table has no calibrators and no rows in the flow" end
  if not ladder:has "name" then ladder = ladder:with { name = require("vela.sn.data.aliases").names(ladder) } end
  if not ladder:covariance() then ladder = cepheids.record(require("vela.sn.data.pantheon").with_covariance(ladder)) end
  local calibrators, flow = rows.rungs(ladder)
  local step = ("ladder: %d calibrator rows and %d in the flow"):format(#calibrators, #flow)
  return ladder:with_meta { history = list.join(self.meta.history or {}, { step }) }
end

---@param ladder vela.Table
---@return table<integer, table> hosts each calibrator row's row in the table of hosts
local function hosts_of_rows(ladder)
  local hosts = host_tables.cepheids()
  local row_of = host_tables.finder(hosts, ladder.meta.catalogue)
  local host_rows = list.generate(#hosts, function(i) return hosts:row(i) end)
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

return { ladder = ladder_of, repair_siblings = repair_siblings }
