-- The rows of the Pantheon+ ladder whose entries in the covariance seem to be those of another row of equal redshift.
local vela = require "vela"
local list = require "vela.base.list"

local release, hosts = vela.data.pantheon_plus(), vela.data.cepheid_hosts()
local ladder = release:ladder()
local released = ladder:covariance()

local rows, at_redshift, in_release = {}, {}, {}
for _, row in release:rows() do in_release[row.zHD] = (in_release[row.zHD] or 0) + 1 end
for i, row in ladder:rows() do
  -- The square of m_b_corr_err_DIAG is the matrix's variance plus the row's statistical variance once more.
  local stated = row.m_b_corr_err_DIAG ^ 2 - row.m_b_corr_err_RAW ^ 2 - row.biasCor_m_b_COVADD
    - row.m_b_corr_err_VPEC ^ 2
  rows[i] = { index = i, name = row.name, z = row.zHD, is_calibrator = row.IS_CALIBRATOR == 1, stated = stated,
    in_matrix = released:get(i, i), floor = row.biasCor_m_b_COVADD, is_alone = in_release[row.zHD] == 1 }
  at_redshift[row.zHD] = list.join(at_redshift[row.zHD] or {}, { rows[i] })
end

local order = { rows = rows, least = math.huge, most = 0 } -- the range of in_matrix / stated where no swap can be
for _, row in ipairs(rows) do
  if row.is_alone and not row.is_calibrator then
    order.least = math.min(order.least, row.in_matrix / row.stated)
    order.most = math.max(order.most, row.in_matrix / row.stated)
  end
end

function order.misses(row)
  local ratio = row.in_matrix / row.stated
  return not row.is_alone and (ratio < order.least or ratio > order.most)
end

-- Whether a row that is not in the ladder has this redshift too, and so may hold this row's entries.
function order.has_outsider(row) return in_release[row.z] > #at_redshift[row.z] end

-- For each row, the one of the matrix that it should have. Where any row of a redshift misses, variances go by rank.
local function matched(chosen)
  local source = list.numbers(#rows)
  for _, row in ipairs(chosen) do
    if not order.has_outsider(row) then
      local entries = list.sorted_by(at_redshift[row.z], function(other) return other.in_matrix end)
      local owners = list.sorted_by(at_redshift[row.z], function(other) return other.stated end)
      for rank, owner in ipairs(owners) do source[owner.index] = entries[rank].index end
    end
  end
  return source
end

local host_of = {}
for i, host in hosts:rows() do
  for name in host.supernovae:gmatch "[^,]+" do host_of[name] = i end
end

-- What two calibrators' rows have in common, apart from the supernovae's systematics.
local function shared(a, b)
  local host_a, host_b = host_of[a.name], host_of[b.name]
  return hosts:covariance():get(host_a, host_b) + (a.name == b.name and math.min(a.floor, b.floor) or 0)
end

-- The ladder with the rows that miss and pass `keep` put right. Entries that lie outside the ladder are not
-- at hand, so such a row gets its stated variance, and a calibrator also what it shares with the others.
function order.mended(keep)
  local chosen = list.filter(rows, function(row) return order.misses(row) and keep(row) end)
  local covariance = released:take(matched(chosen))
  for _, row in ipairs(list.filter(chosen, order.has_outsider)) do
    for _, other in ipairs(rows) do
      if row.is_calibrator and other.is_calibrator then
        local entry = released:get(row.index, other.index) + shared(row, other)
        covariance:set(row.index, other.index, entry)
        covariance:set(other.index, row.index, entry)
      end
    end
    covariance:set(row.index, row.index, row.stated)
  end
  local own_rows = release:where(function(row) return row.IS_CALIBRATOR == 1 or row.USED_IN_SH0ES_HF == 1 end)
  return own_rows:with_covariance(covariance):ladder()
end

return order
