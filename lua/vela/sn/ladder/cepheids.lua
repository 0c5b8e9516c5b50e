-- The release's covariance holds the errors of its own host distances, and may not be used with others.

local fail = require "vela.base.fail"
local list = require "vela.base.list"
local rows = require "vela.sn.ladder.rows"

local cepheids = {}

local SAME_SHIFT = 1e-6 -- mag

---A row is known by its variance, so the record follows every cut and sort, and lapses with another covariance.
---@param ladder vela.Table
---@param distances table<integer, number>|vela.Column by row, those whose errors its covariance holds
---@return vela.Table
function cepheids.record(ladder, distances)
  local covariance = ladder:covariance() --[[@as vela.Matrix]]
  local recorded = list.filter(list.numbers(#ladder), function(i) return distances[i] end)
  return ladder:with_meta { cepheids = {
    variances = list.map(recorded, function(i) return covariance:get(i, i) end),
    distances = list.map(recorded, function(i) return distances[i] end),
  } }
end

---@param ladder vela.Table that has a record
---@return table<integer, number> distances of the rows whose variance is in it
local function released_distances(ladder)
  local record, covariance = ladder.meta.cepheids, ladder:covariance() --[[@as vela.Matrix]]
  local positions = list.positions(record.variances)
  return list.map(ladder, function(_, i) return record.distances[positions[covariance:get(i, i)]] end)
end

---@param old vela.Table
---@param new vela.Table the same rows, with other variances that still hold the Cepheids' errors
---@return vela.Table
function cepheids.carry(old, new)
  if not old.meta.cepheids then return new end
  return cepheids.record(new, released_distances(old))
end

---One shift of all the distances is a change of their zero point, and leaves their errors as they were.
---@param ladder vela.Table
function cepheids.check(ladder)
  if not ladder.meta.cepheids then return end
  local distances, least, most, changed = released_distances(ladder), math.huge, -math.huge, {}
  for _, i in ipairs((rows.rungs(ladder))) do
    local released, now = distances[i], ladder:column("CEPH_DIST")[i]
    if released and now and now > 0 then
      least, most = math.min(least, now - released), math.max(most, now - released)
      changed[rows.names(ladder)[i]] = now ~= released or nil
    end
  end
  if most - least > SAME_SHIFT then
    fail("CEPH_DIST of %s is not the release's, but the covariance still holds the errors of the release's Cepheids. "
      .. "Fit other distances with vela.data.hosts and vela.likelihood.calibrators, or give the ladder a covariance "
      .. "that holds their errors with :with_covariance", list.some(list.keys(changed), 3))
  end
end

return cepheids
