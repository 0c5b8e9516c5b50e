local milky_way = require("support.ladder").MILKY_WAY
local support = require "support"
local vela = require "vela"

local P23 = vela.dust.P23

-- The paper's own method: calls visit(colour, shift, reddening) for supernovae drawn from one bin of a model.
local function monte_carlo(bin, count, visit)
  local random = require("vela.core.random").new(7, 0)
  for _ = 1, count do
    local intrinsic = bin.c_int + bin.sigma_c_int * random:normal()
    local E, R_B = random:gamma(bin.gamma) * bin.tau / bin.gamma, 0
    while R_B < 1.5 do R_B = bin.R_B + bin.sigma_R_B * random:normal() end
    visit(intrinsic + E, (bin.beta + bin.sigma_beta * random:normal()) * intrinsic + R_B * E, E)
  end
end

describe("a dust model", function()
  it("agrees with a Monte Carlo sample in bias, floor, reddening and density", function()
    local count, half_width = 150000, 0.004
    for _, case in ipairs { { P23, "high" }, { P23, "low" }, { milky_way, "high" } } do
      local dust, host = case[1], case[2]
      local slices = { [-0.1] = { {}, {} }, [0] = { {}, {} }, [0.12] = { {}, {} } }
      monte_carlo(dust[host], count, function(colour, shift, E)
        for centre, slice in pairs(slices) do
          if math.abs(colour - centre) < half_width then
            table.insert(slice[1], shift - 3 * (colour - centre))
            table.insert(slice[2], E)
          end
        end
      end)
      for colour, slice in pairs(slices) do
        local drawn = vela.table { shift = slice[1], E = slice[2] }
        local shifts, reddenings, error_of_mean = drawn:column "shift", drawn:column "E", 1 / math.sqrt(#drawn)
        support.near(shifts:mean(), dust:shift(colour, host), 4 * shifts:sd() * error_of_mean, "shift")
        support.near(reddenings:mean(), dust:reddening(colour, host), 4 * reddenings:sd() * error_of_mean, "reddening")
        support.near(1, dust:floor(colour, host) / shifts:sd(), 5 * error_of_mean, "floor")
        support.near(1, dust:colour_density(colour, host) * 2 * half_width * count / #drawn, 4 * error_of_mean)
      end
    end
  end)

  it("has the Tripp slope of a Monte Carlo sample, and a bias that averages to zero about it", function()
    local n, c, cc, m, cm, bias = 0, 0, 0, 0, 0, 0
    for _, host in ipairs { "high", "low" } do
      monte_carlo(P23[host], 100000, function(colour, shift)
        if math.abs(colour) < 0.15 then
          n, c, cc, m, cm = n + 1, c + colour, cc + colour ^ 2, m + shift, cm + colour * shift
          bias = bias + (n % 20 == 0 and 20 * P23:bias(colour, host) or 0)
        end
      end)
    end
    support.near((cm - c * m / n) / (cc - c * c / n), P23:slope(), 0.015)
    support.near(0, bias / n, 0.002)
  end)

  it("keeps the mean and variance of colour at any shape, however narrow the reddening", function()
    for _, changes in ipairs { { gamma = 1 }, { gamma = 1.05 }, { gamma = 50 }, { tau = 1e-4 },
      { tau = 1e-4, gamma = 3 } } do
      local dust, step, total, first, second = P23:with(changes), 0.01, 0, 0, 0
      for colour = -0.7, 3, step do
        local weight, offset = dust:colour_density(colour, "high") * step, colour + 0.077 - dust.high.tau
        total, first, second = total + weight, first + weight * offset, second + weight * offset ^ 2
      end
      support.near(1, total, 1e-7)
      support.near(0, first, 1e-7)
      support.near(0.058 ^ 2 + dust.high.tau ^ 2 / dust.high.gamma, second, 1e-7)
    end
  end)

  it("agrees with the closed form for exponential dust", function()
    local Phi = require("support.exact").Phi
    for _, sigma in ipairs { 0.001, 0.058, 0.3 } do
      local dust, tau = P23:with { sigma_c_int = sigma }, P23.high.tau
      for _, excess in ipairs { -2 * sigma, 0, 0.05, 0.4 } do
        local centre = excess - sigma ^ 2 / tau
        local above, colour = Phi(centre / sigma), excess + P23.high.c_int
        support.near(1, dust:colour_density(colour, "high") * tau / above
          / math.exp((sigma / tau) ^ 2 / 2 - excess / tau), 1e-7)
        support.near(centre + sigma * math.exp(-(centre / sigma) ^ 2 / 2) / math.sqrt(2 * math.pi) / above,
          dust:reddening(colour, "high"), 1e-8)
      end
    end
  end)

  it("gives the paper's slopes, and the gamma that keeps P23's", function()
    support.near(2.975, P23:slope(), 0.005)
    support.near(2.981, milky_way:slope(), 0.005)
    local gamma = milky_way:gamma_for_slope(P23:slope())
    support.near(3.44, gamma, 0.1)
    support.near(P23:slope(), milky_way:with { gamma = gamma }:slope(), 1e-6)
    support.fails(function() milky_way:gamma_for_slope(5) end, "no gamma gives a slope of 5")
  end)

  it("has the slope beta and no bias when dust acts like intrinsic colour", function()
    local grey = P23:with { R_B = 2.064, sigma_R_B = 0 }
    support.near(2.064, grey:slope { colours = { -0.3, 0.1 }, high_fraction = 0.9 }, 1e-10)
    support.near(0, grey:bias(0.1, "low"), 1e-10)
  end)

  it("has normalised densities of reddening and of the truncated R_B", function()
    local reddening, R_B = 0, 0
    for i = 1, 4000 do
      reddening = reddening + milky_way:reddening_density((i - 0.5) / 4000, "low") / 4000
      R_B = R_B + P23:R_B_density((i - 0.5) / 200, "high") / 200
    end
    support.near(1, reddening, 1e-6)
    support.near(1, R_B, 1e-6)
    assert.are.equal(0, P23:R_B_density(1.49, "high"))
  end)

  it("changes both bins or one, and leaves the original alone", function()
    local mine = P23:with { R_B = 4, low = { R_B = 5 }, mass_step = 9.5 }
    assert.are.same({ 4, 5, 0.11, 3.138 }, { mine.high.R_B, mine.low.R_B, mine.high.tau, P23.high.R_B })
    assert.are.equal(mine:shift(0.1, "high"), mine:shift(0.1, 9.6))
    assert.are.equal(mine:shift(0.1, "low"), mine:shift(0.1, 9.5))
    assert.matches("R_B +4 +5", tostring(mine))
  end)

  it("names the cause of bad input", function()
    support.fails(function() P23:with { RB = 4 } end, 'did you mean "R_B"')
    support.fails(function() P23:with { sigma_R_B = -1 } end, "sigma_R_B of a dust model must be at least 0")
    support.fails(function() P23:with { high = { gamma = 0.5 } } end, "gamma of a dust model must be at least 1")
    support.fails(function() P23:with { tau = 0 } end, "tau of a dust model must be above 0")
    support.fails(function() vela.dust.model { R_B = 4 } end, "has no c_int")
    support.fails(function() P23:bias(0.1) end, '"high", "low" or its log10 stellar mass')
    support.fails(function() P23:slope { colours = { 0.1, 0 } } end, "must rise")
  end)
end)
