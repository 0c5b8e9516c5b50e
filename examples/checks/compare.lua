-- Four questions, each answered by LOO, evidence and BIC.
local vela = require "vela"
local paper = require "lib.two_population"
local parameter, uniform = vela.parameter, vela.prior.uniform

local flow = paper.flow:where(function(sn) return math.abs(sn.c) < 0.3 end) -- as Pantheon+ is cut already
local function of_flow(old, young, selection)
  local mixture = young and { { paper.f_old, old }, { 1 - paper.f_old, young } } or { { 1, old } }
  return vela.model(vela.likelihood.hubble_flow { data = flow, H0 = 70, mixture = mixture, selection = selection,
    plain = true }):sample { ess = 400 }
end

local function ask(question, fits) print(("%s\n%s\n"):format(question, vela.compare(fits))) end

local two = of_flow(paper.old, paper.young)
ask("One population or two?", { { "one", of_flow(vela.population "all") }, { "two", two } })

-- A gamma distribution can also mimic the colour cut, which the paper's flow leaves out of its likelihood.
local gamma, cut = { gamma = parameter("gamma", uniform(1, 8)) }, { c = { -0.3, 0.3 } }
local old, young = paper.old:with("old", gamma), paper.young:with("young", gamma)
ask("Exponential or gamma dust?", { { "exponential", two }, { "gamma", of_flow(old, young) },
  { "exponential, cut", of_flow(paper.old, paper.young, cut) }, { "gamma, cut", of_flow(old, young, cut) } })

-- The stretches alone have two peaks, whatever the dust does. So that the contest is about the dust, the rivals of the
-- two populations keep both peaks, but share everything else between them.
local function two_peaks(slots)
  local low = vela.population("all", slots):with("low", { X1 = paper.old.X1, sigma_X1 = paper.old.sigma_X1 })
  return of_flow(low, low:with("high", { X1 = paper.young.X1, sigma_X1 = paper.young.sigma_X1 }))
end
local massive = vela.column("log_mass"):gt(10)
local R_B = vela.ifelse(massive, parameter("R_high", uniform(0, 8)), parameter("R_low", uniform(0, 8)))
ask("Stretch populations or a mass step in R_B?", { { "stretch populations", two },
  { "mass step, two peaks", two_peaks { R_B = R_B } }, { "no step, two peaks", two_peaks() },
  { "mass step, one peak", of_flow(vela.population("all", { R_B = R_B })) } })

ask("Model A or B?", { A = paper.model { cal = paper.A() }:sample(), B = paper.model { cal = paper.B() }:sample() })
