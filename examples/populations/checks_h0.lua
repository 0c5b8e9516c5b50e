-- How H0 answers the changes that Wojtak & Hjorth try in sections 4.2 and 5 of "Stretch to stretch, dust to dust".
local vela = require "vela"
local beside = require "lib.beside"
local paper = require "lib.two_population"

local near = paper.flow:where(function(sn) return sn.z < 0.10 end)
local CHECKS = {
  { "A", "71.45 ± 1.03", { cal = paper.A() } },
  { "B", "70.59 ± 1.15", { cal = paper.B() } },
  { "A, z < 0.10", "about 0.3 lower", { cal = paper.A(), flow = near } },
  { "B, z < 0.10", "about 0.3 lower", { cal = paper.B(), flow = near } },
  { "B, sigma_M_B unrestricted", "70.66 ± 1.19", { cal = paper.B { sigma_M_B = vela.prior.uniform(0, 0.3) } } },
  { "B, tau tied to the flow's", "71.2 ± 1.1", { cal = paper.B { tau = paper.young.tau } } },
  { "A, Appendix B mixture", "0.4 lower", { cal = paper.A(), populations = paper.appendix_b() } },
  { "B, Appendix B mixture", "no change", { cal = paper.B(), populations = paper.appendix_b() } },
}

local rows, fits = {}, {}
for i, check in ipairs(CHECKS) do
  fits[i] = paper.model(check[3]):sample()
  rows[i] = { check[1], beside.measure(fits[i], "H0"), check[2] }
end
beside.rows("H0", rows, table.unpack(fits))
