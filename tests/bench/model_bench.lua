-- The cost of a gradient of each kind of model on one core, and of a default fit of model A.
local settings = require "vela.base.settings"
package.path = settings.root .. "/tests/?.lua;" .. package.path
local paper = require "lib.two_population"
local process = require "vela.host.process"
local terminal = require "vela.host.terminal"
local timing = require "support.timing"
local vela = require "vela"

local function microseconds(model) return 1e6 * timing.gradient(model, timing.typical(model, paper)) end

local model_a = paper.model { cal = paper.A() }
if arg[1] == "alone" then return print(microseconds(model_a)) end

local times, rates = {}, {}
for seed = 1, 5 do
  local seconds, ess = timing.fit(model_a, seed)
  times[seed], rates[seed] = seconds, ess / seconds
end
print(("model A, default fit on %d threads: %.2f s, %.0f effective draws a second, peak %.0f MB (medians of 5 seeds)")
  :format(settings.threads, timing.median(times), timing.median(rates), terminal.peak_memory() / 1e6))

local function variant(slots, selection)
  local old, young = paper.old:with("old", slots and slots()), paper.young:with("young", slots and slots())
  return vela.model {
    vela.likelihood.hubble_flow { data = paper.flow, H0 = paper.H0, selection = selection, plain = true,
      mixture = { { paper.f_old, old }, { 1 - paper.f_old, young } } },
    vela.likelihood.calibrators { data = paper.calibrators, hosts = vela.data.cepheid_hosts(), plain = true,
      selection = { c = paper.colour_cut }, population = paper.A { gamma = young.gamma } },
  }
end
local limit, colour, stretch = { cut = 19.5, sigma = 0.25 }, { -0.31, 0.31 }, { -3.1, 3.1 }

local base = microseconds(model_a)
for _, case in ipairs {
  { "model A", model_a },
  { "model B", paper.model { cal = paper.B() } },
  { "Appendix B", paper.model { cal = paper.A(), populations = paper.appendix_b() } },
  { "free gamma", variant(function() return { gamma = vela.prior.uniform(1, 8) } end) },
  { "magnitude limit", variant(nil, { magnitude = limit }) },
  { "colour and stretch cuts", variant(nil, { c = colour, x1 = stretch }) },
  { "colour cut and a limit", variant(nil, { c = colour, magnitude = limit }) },
  { "both cuts and a limit", variant(nil, { c = colour, x1 = stretch, magnitude = limit }) },
} do
  local cost = case[2] == model_a and base or microseconds(case[2])
  print(("gradient, %-24s %8.1f µs %7.2f × model A"):format(case[1], cost, cost / base))
end

for _, set in ipairs { "avx2", "plain" } do
  local run = assert(process.run { "env", "VELA_SIMD=" .. set, settings.executable, "--quiet", arg[0], "alone" })
  print(("gradient, model A, at most %-7s %8.1f µs"):format(set, tonumber(run.out) or error(run.err)))
end

local nodes, values = 0, timing.typical(model_a, paper)
for _, term in ipairs(model_a.terms) do
  nodes = nodes + model_a:evaluate(term._state:density(0):details().nodes, values):sum()
end
local each = tonumber(assert(process.run { settings.root .. "/build/exponentials" }).out)
print(("model A has %.0f nodes; their exponentials alone take %.1f µs with %s, and its gradient %.1f times that")
  :format(nodes, nodes * each * 1e6, require("vela.core.cpu").instruction_set(), base / (nodes * each * 1e6)))
