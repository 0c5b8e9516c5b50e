-- How much do the fast decliners matter to H0? A ratio of two fits answers that while H0 itself stays hidden:
--   VELA_BLIND='any words' vela examples/checks/blinding.lua
local vela = require "vela"
local paper = require "lib.two_population"

local all = paper.model { cal = paper.A() }:sample()
local slow = paper.calibrators:where(function(sn) return sn.x1 >= -0.8 end)
local cut = paper.model { cal = paper.A(), calibrators = slow }:sample()

print(vela.tabulate { { "all calibrators", all }, { "x1 ≥ −0.8", cut }, names = { "H0", "young.M_B", "young.R_B" } })
print(("The cut changes H0 by %+.1f %%, blinded or not."):format(100 * (cut:means().H0 / all:means().H0 - 1)))
if (os.getenv "VELA_BLIND" or "") == "" then print "This run was not blinded: set VELA_BLIND to a passphrase." end
