local plots = require "support.plots"
local support = require "support"

describe("the two-population paper's figures", function()
  -- The others sample for some seconds each; `make figures SIMULATED=1` runs them all.
  for _, number in ipairs { 1, 7, 8 } do
    it(("include Figure %d, drawn from the stand-in"):format(number), function()
      local name = "two_population_" .. number
      local result = support.run { "--simulated", "--quiet", ("%s/examples/figures/%s.lua"):format(support.root, name) }
      assert.are.same({ 0, "" }, { result.status, result.err })
      assert.matches("^\137PNG", support.read(("%s/%s.png"):format(result.folder, name)))
    end)
  end

  it("draw model curves that agree with a Monte Carlo of the model", function()
    math.randomseed(4)
    local tripp, normal = require "lib.tripp_means", plots.normal
    local values = { alpha = 0.12, beta = 2.2, f_old = 0.4 }
    for slot, pair in pairs { M_B = { -19.4, -19.3 }, X1 = { -1, 0.6 }, sigma_X1 = { 0.7, 0.5 }, R_B = { 3, 4.5 },
      c_int = { -0.07, -0.05 }, sigma_c_int = { 0.04, 0.05 }, tau = { 0.08, 0.06 } } do
      values["old." .. slot], values["young." .. slot] = pair[1], pair[2]
    end
    local at_stretch, at_colour = tripp.at_stretch(values, 0.4), tripp.at_colour(values, "young", 0.04)
    local sums, counts = {}, {}
    local function add(bin, residual) sums[bin], counts[bin] = (sums[bin] or 0) + residual, (counts[bin] or 0) + 1 end
    for _ = 1, 20000 do
      local name = math.random() < values.f_old and "old" or "young"
      local function value(slot) return values[name .. "." .. slot] end
      local X1, c_int = value "X1" + value "sigma_X1" * normal(), value "c_int" + value "sigma_c_int" * normal()
      local reddening = -value "tau" * math.log(1 - math.random())
      local x1, c = X1 + 0.4 * normal(), c_int + reddening + 0.04 * normal()
      local magnitude = value "M_B" - 0.12 * X1 + 2.2 * c_int + value "R_B" * reddening + 0.18 * x1 - 3 * c
      add(x1 < 0 and "low stretch" or "high stretch", magnitude - at_stretch(x1))
      if name == "young" then add(c < 0 and "blue" or "red", magnitude - at_colour(c)) end
    end
    -- Magnitudes scatter by under 0.2, and each bin has over 5000.
    for bin, sum in pairs(sums) do support.near(0, sum / counts[bin], 0.008, bin) end
  end)
end)
