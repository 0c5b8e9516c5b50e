-- Shows, from the files themselves, each point that doc/release.md makes about the Pantheon+ release.
local vela = require "vela"
local paper = require "lib.extinction"

local ladder, rows, host_of, shown = paper.released, {}, {}, {}
for _, host in vela.data.cepheid_hosts():rows() do
  for name in host.supernovae:gmatch "[^,]+" do host_of[name] = host end
end
for i, row in ladder:rows() do rows[i] = row end
local C = ladder:covariance()
local function say(...) print(require("vela.base.layout").wrap(string.format(...))) end
local function each_pair(visit)
  for i, a in ipairs(rows) do for j, b in ipairs(rows) do visit(a, b, i, j, host_of[a.name]) end end
end

say("%s1. Covariance of two CIDs in one host, in units of its variance",
  require("vela.base.marks").banner(ladder.marks))
each_pair(function(a, b, i, j, host)
  if host and a.CID < b.CID and host == host_of[b.name] and not shown[a.CID .. b.CID] then
    shown[a.CID .. b.CID] = true
    say("   %s, %s and %s: %.2f", host.host, a.CID, b.CID, C:get(i, j) / host.sigma ^ 2)
  end
end)
local fitted, refusal = pcall(vela.ladder.fit, paper.with_dust(ladder, paper.new_dust))
say("2. New dust, no repair:\n   %s", fitted and "the covariance is valid" or refusal:match "the cov.*")
say "3. Duplicates that share less than their host's variance"
each_pair(function(a, b, i, j, host)
  if host and i < j and a.CID == b.CID and C:get(i, j) < host.sigma ^ 2 then
    say("   %s: variance %.3f, of which peculiar velocity %.3f; shared %.4f, host's %.4f", a.CID, C:get(i, i),
      a.m_b_corr_err_VPEC ^ 2, C:get(i, j), host.sigma ^ 2)
  end
end)
say "4. Rows in another order: row_order.lua shows them"
say("5. The error of %s is %.2f in m_b_corr_err_DIAG, and %.2f in the matrix", rows[1].CID,
  rows[1].m_b_corr_err_DIAG, C:get(1, 1) ^ 0.5)
print("6. " .. tostring(vela.data.pantheon_plus():audit()))
