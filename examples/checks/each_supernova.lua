-- What model A says of each supernova.
local vela = require "vela"
local paper = require "lib.two_population"

local fit = paper.model { cal = paper.A() }:sample()
local each = fit:supernovae()
each:save "supernovae.csv"

print "The least likely"
print(each:sort("-outlier"):head(8):select("name", "outlier", "residual", "residual_sd", "pull"))
print "\nThe strongest pulls on H0, in km/s/Mpc"
local sized = each:with { size = each:column("pull"):map(math.abs) }
print(sized:sort("-size"):head(8):select("name", "likelihood", "pull", "pull_error", "pareto_k"))
print "\nThe dustiest"
print(each:sort("-E"):head(5):select("name", "p_old", "E", "E_sd", "c_int", "mu", "mu_sd"))

local flow = paper.flow:select("name", "x1", "c"):join(each, "name")
local plot = vela.plot
plot.panels {
  plot { plot.points { data = flow, x = "x1", y = "p_old", size = 0.5 }, y = "probability of being old" },
  plot { plot.points { data = flow, x = "c", y = "E", size = 0.5 }, y = "E(B−V)" },
}:save "supernovae.png"
