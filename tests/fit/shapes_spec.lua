local list = require "vela.base.list"
local shapes = require "fit.shapes"
local support = require "support"

-- `make test-long` tries ten seeds.
local function try(shape, seed)
  local fit, worst = shapes.try(shape, seed)
  assert.is_true(fit.converged, fit.problems[1])
  assert.is_true(worst < 5.5, ("a quantile is %.1f standard errors off at seed %d"):format(worst, seed))
end

-- False alarms: about 400 comparisons at 5.5 standard errors, which are themselves uncertain; 1e-3 in all.
describe("a default fit converges to the exact posterior of", function()
  for _, shape in ipairs(shapes) do
    it(shape.name .. (shape.is_quick and "" or " #slow"), function() try(shape, support.seed(1)) end)
    it(shape.name .. ", at ten seeds #long", function()
      for _, seed in ipairs(list.numbers(10)) do try(shape, support.seed(seed)) end
    end)
  end
end)
