-- The sampler's two fast paths, the estimate and the value in floats, against the same model in doubles.
local coordinates = require "support.coordinates"
local list = require "vela.base.list"
local populations = require "support.populations"
local program = require "vela.core.program"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local parameter, uniform, ROWS, STEP = vela.parameter, vela.prior.uniform, 40, 0.015
local CUTS = { c = { -0.2, 0.2 }, x1 = { -2.5, 2.5 } }
local SELECTIONS = { "", "c", "c x1", "magnitude", "c magnitude", "x1 magnitude", "c x1 magnitude" }

local function selection_of(kinds)
  local selection = {}
  for kind in kinds:gmatch "%S+" do
    selection[kind] = CUTS[kind] or { cut = vela.column "limit" + parameter("depth", uniform(-2, 2)),
      sigma = parameter("softness", uniform(0.02, 1)) }
  end
  return selection
end

-- Odd numbers have a free gamma, and every third one a floor under R_B.
local function model_of(number, data)
  local f, truth = parameter("f", uniform(0, 1)), { f = 0.5, depth = 0, softness = 0.3, ["young.gamma"] = 2 }
  local old = vela.population("old", { R_B_min = number % 3 == 0 and 2.5 or nil })
  local young = vela.population("young", { gamma = number % 2 == 1 and uniform(1, 8) or 1 })
  local model = vela.model { populations.flow(data:with { limit = data:column "mB" + 0.3 }, nil,
    { mixture = { { f, old }, { 1 - f, young } }, selection = selection_of(SELECTIONS[number % #SELECTIONS + 1]),
      outliers = number % 4 == 0 and { fraction = 0.02 } }) }
  local values = {}
  for _, own in ipairs(model.parameters) do
    local name, slot = own.name:match "^(%a+)%.(.*)"
    values[own.name] = truth[own.name] or populations[name or "old"][slot or own.name]
  end
  return model.space:density(true), coordinates(model, values), model, values
end

local function length(gradient) return math.sqrt((gradient ^ 2):sum()) end

-- Tries points so far around the truth. The errors of the two values are shares of ROWS + |ln p|, and that of the
-- estimate's gradient is a share of its length.
local function assert_close(data, spread, limits)
  local stream = random.new(1)
  for number = 1, 3 * #SELECTIONS do
    local density, centre = model_of(number, data)
    for _ = 1, 6 do
      local position = list.map(centre, function(u) return u + spread * stream:normal() end)
      local gradient, exact = program.gradient(density, position)
      local rough_gradient, estimate = program.gradient(density, position, 1, 1, "estimate")
      local _, value = program.gradient(density, position, 1, 1, "value")
      local scale, what = ROWS + math.abs(exact), " of model " .. number
      support.near(exact, value, 1e-4 * scale, "the value" .. what)
      support.near(exact, estimate, limits.estimate * scale, "the estimate" .. what)
      for i = 1, #position do assert.equal(0, 0 * (rough_gradient[i] or 0 / 0), "a slope" .. what) end
      support.near(0, length(rough_gradient - gradient) / length(gradient), limits.gradient, "the gradient" .. what)
    end
  end
end

-- Moves one parameter from the truth to `value`, and checks the estimate's slope in ln value. An error that is the same
-- in every row would add up, so its limit goes with the rows.
local function assert_slope(density, model, values, name, value, what)
  local function position(step) return coordinates(model, list.merged(values, { [name] = value * math.exp(step) })) end
  local here, below, above = position(0), position(-STEP), position(STEP)
  local function slope_by(way)
    local gradient = program.gradient(density, here, 1, 1, way)
    return list.sum(here, function(_, i) return gradient[i] * (above[i] - below[i]) end) / (2 * STEP)
  end
  local function estimate(at) return select(2, program.gradient(density, at, 1, 1, "estimate")) end
  local slope = slope_by "estimate"
  local limit = 3e-4 * ROWS + 5e-3 * math.abs(slope)
  support.near((estimate(above) - estimate(below)) / (2 * STEP), slope, limit, what .. ", against differences")
  support.near(slope_by "exact", slope, limit, what .. ", against the exact one")
end

describe("a rough chance of selection", function()
  it("is within a few per cent of the exact one, beyond each edge of a sample", function()
    local term = populations.flow(populations.sample(ROWS), populations.young)
    local edges = { { c = { 0.28, 0.3 } }, { c = { -0.3, -0.24 } }, { x1 = { 2.6, 3 } }, { x1 = { -3, -1.8 } } }
    for i, edge in ipairs(edges) do
      local kernel = term._state:selection(list.merged({ c = { -0.3, 0.3 }, x1 = { -3, 3 },
        magnitude = { cut = 19.5, sigma = 0.3, x1 = 0, c = 0 } }, edge))
      local errors = vela.model {}:evaluate(vela.abs(kernel:roughly() - kernel:each()), {})
      support.near(0, errors:max(), 0.03, "edge " .. i)
    end
  end)
end)

describe("the fast paths", function()
  local sample, far = populations.sample(ROWS), { estimate = 0.1, gradient = 1 }

  it("agree with doubles about the fit", function()
    assert_close(sample, 0.15, { estimate = 1e-4, gradient = 3e-3 })
    assert_close(sample, 1, { estimate = 1e-3, gradient = 1e-2 })
  end)

  it("keep the value, and still lead uphill, all over the priors and against their bounds", function()
    assert_close(sample, 4, far)
    assert_close(sample, 15, far)
  end)

  it("have the slope of their own value, and the exact slope, as a dust, a spread or a weight vanishes", function()
    for number = 1, 2 * #SELECTIONS do
      local density, _, model, values = model_of(number, sample)
      values["young.gamma"] = values["young.gamma"] and 1 + number / 2
      for name in ("f young.tau old.tau old.sigma_M_B old.sigma_X1 old.sigma_c_int old.sigma_R_B"):gmatch "%S+" do
        for _, share in ipairs { 1, 0.1, 0.01, 1e-4 } do
          local what = ("the slope of model %d at %g of %s"):format(number, share, name)
          assert_slope(density, model, values, name, share * values[name], what)
        end
      end
    end
  end)

  it("make no false peak where few pass the limit, and a cut takes half of the population", function()
    local slots = list.merged(populations.young, { c_int = -0.15, sigma_c_int = 0.1, tau = 0.01, X1 = 1.9 })
    for name, tilt in pairs { c = -9, x1 = 0.8 } do
      local limit = { cut = parameter("cut", uniform(0, 20)), sigma = 0.05, [name] = tilt }
      local model = vela.model { populations.flow(populations.sample(4), slots,
        { selection = { [name] = name == "c" and { -0.15, 1 } or { -9, 1.9 }, magnitude = limit } }) }
      for cut = 12, 19 do
        local density, position = model.space:density(true), coordinates(model, { cut = cut })
        local _, estimate = program.gradient(density, position, 1, 1, "estimate")
        local _, exact = program.gradient(density, position)
        assert.is_true(estimate - exact < 4 * math.log(10), ("%s, at %d: %g"):format(name, cut, estimate - exact))
      end
    end
  end)

  it("have a finite gradient at any corner of the priors", function()
    local stream = random.new(2)
    for _, number in ipairs { 1, 9, 11, 13 } do
      local density, centre = model_of(number, sample)
      for trial = 1, 300 do
        local gradient = program.gradient(density, list.map(centre, function() return 20 * stream:normal() end), 1, 1,
          "estimate")
        for i = 1, #centre do assert.equal(0, 0 * (gradient[i] or 0 / 0), number .. ", trial " .. trial) end
      end
    end
  end)

  it("stay finite, as doubles do, with one population almost empty and the other far from the data", function()
    local stream = random.new(3)
    local density, _, model, values = model_of(4, sample)
    local corner = { f = 1 - 4e-11, beta = 1.6e-19, ["old.sigma_M_B"] = 0.0115 }
    local centre = coordinates(model, list.merged(values, corner))
    for trial = 1, 40 do
      local position = list.map(centre, function(u) return u + 6 * stream:normal() end)
      for _, way in ipairs { "estimate", "value", "exact" } do
        local gradient, value = program.gradient(density, position, 1, 1, way)
        for i = 1, #centre do assert.equal(0, 0 * value * (gradient[i] or 0 / 0), way .. ", trial " .. trial) end
      end
    end
  end)

  it("keep the value for errors too small for floats", function()
    assert_close(sample:with { var_mB = 1e-8, var_x1 = 1e-8, var_c = 1e-8, cov_mB_x1 = 0, cov_mB_c = 0, cov_x1_c = 0 },
      4, far)
  end)
end)
