-- Figure 4 of Wojtak & Hjorth, "Consistent extinction model ...": the new dust model's mean magnitude relative to
-- P23's, and its reddening, for several shapes gamma at the same mean reddening.
local vela = require "vela"
local figures = require "lib.extinction_figures"
local paper = require "lib.extinction"
local plot, P23 = vela.plot, vela.dust.P23

-- The mean at one colour, with as many hosts in each mass bin.
local function mean_shift(dust, c)
  local high, low = dust:colour_density(c, "high"), dust:colour_density(c, "low")
  return (high * dust:shift(c, "high") + low * dust:shift(c, "low")) / (high + low)
end

local colours, reddenings = { -0.15, 0.15 }, { 0, 0.3 }
local left = { figures.letter "(a)", x = { label = figures.COLOUR, range = colours }, legend = "top left",
  y = { label = plot.math "⟨Δ{/:Italic m}_B⟩ − ⟨Δ{/:Italic m}_B⟩_{P23} [mag]", range = { 0, 0.16 } } }
local right = { figures.letter "(b)",
  x = { label = plot.math "{/:Italic E}({/:Italic B}−{/:Italic V}) [mag]", range = reddenings },
  y = { label = "probability density", range = { 0, 16 } }, legend = "above" }

for _, shape in ipairs { { 1, "blue" }, { 2, "green" }, { 3.44, "orange" }, { 6, "red" } } do
  local dust, colour, width = paper.new_dust:with { gamma = shape[1] }, shape[2], shape[1] == 3.44 and 2.2 or 1.2
  table.insert(left, plot.curve { function(c) return mean_shift(dust, c) - mean_shift(P23, c) end, range = colours,
    colour = colour, width = width, label = ("γ = %g"):format(shape[1]) })
  for i, bin in ipairs(figures.BINS) do
    table.insert(right, plot.curve { function(E) return dust:reddening_density(E, bin.host) end, range = reddenings,
      colour = colour, width = width, dash = i == 2 and "dashed" or "solid" })
  end
end
for i, bin in ipairs(figures.BINS) do
  local mean = P23[bin.host].tau
  table.insert(right, figures.line_key(bin.label, i == 2 and "dashed" or "solid"))
  table.insert(right, plot.arrow { from = { mean, 15.3 }, to = { mean, 13 }, colour = "purple" })
end
table.insert(right, plot.label { "means", x = 0.08, y = 14.3, align = "right", colour = "purple" })
plot.panels { plot(left), plot(right), size = { 7.5, 3.6 } }:save "consistent_extinction_4.png"
