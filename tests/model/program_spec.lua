-- Long vectors run in loops, a block at a time and in vector code. The truth here is the same expression for each row
-- alone, which takes neither.
local Expression = require "vela.model.expression"
local compile = require "vela.model.compile"
local core = require "vela.core.program"
local list = require "vela.base.list"
local random = require "vela.core.random"
local support = require "support"
local vela = require "vela"

local apply, total, HUGE = Expression.apply, Expression.total, math.huge

local function compiled(outputs, dimension) return compile.program(outputs, dimension, error) end

local function assert_alike(expected, actual, tolerance, what)
  local is_nan = expected ~= expected or expected == nil
  if is_nan then return assert.is_true(actual ~= actual or actual == nil, what) end
  if expected ~= actual then support.near(expected, actual, tolerance * math.abs(expected) + 1e-322, what) end
end

describe("vector code", function()
  local values = { 0, HUGE, -HUGE, 1, -1, 1e-310, 1e308, -1e100, 709.7, 709.9, -740, -746, 0 / 0 }
  local stream = random.new(1)
  for i = 1, 600 do
    values[#values + 1] = i % 2 == 0 and 3 * stream:normal() or stream:normal() * 10 ^ (21 * stream:uniform() - 18)
  end

  it("gives libm's values and slopes, at the ends of the range too", function()
    for op in ("exp expm1 log log1p sigmoid sqrt abs log_add_exp max min power barrier"):gmatch "%S+" do
      local function of(x) return Expression.operations[op].arity == 1 and apply(op, x) or apply(op, x, 0.7) end
      local long, short = of(compile.input(1, #values)), of(compile.input(1, 1))
      long, short = compiled({ long, total { long } }, #values), compiled({ short }, 1)
      local results, slopes = long:run(values)[1], core.gradient(long:density(2), values)
      for i, x in ipairs(values) do
        local slope, result = core.gradient(short:density(1), { x })
        assert_alike(result, results[i], 2e-15, ("%s(%g)"):format(op, x))
        if math.abs(x) < 5 and x ~= 0 then assert_alike(slope[1], slopes[i], 1e-13, ("%s'(%g)"):format(op, x)) end
      end
    end
  end)

  it("gives the normal distribution function of GSL, and its limits", function()
    local scores = list.join({ -HUGE, -1e9, HUGE }, list.generate(700, function(i) return i / 10 - 35.03 end))
    local logs = apply("log_normal_cdf", compile.input(1, #scores))
    local program = compiled({ logs, total { logs } }, #scores)
    local function below(x) return require("vela.core.gsl").gaussian_Q(-x, 1) end
    local results, slopes = program:run(scores)[1], core.gradient(program:density(2), scores)
    assert.same({ -HUGE, -5e17, 0, 1e9 }, { results[1], results[2], results[3], slopes[2] })
    for i = 4, #scores do
      local x = scores[i]
      assert_alike(x < 0 and math.log(below(x)) or compile.evaluate(apply("log1p", -below(-x))), results[i], 1e-12, x)
      assert_alike(math.exp(-x * x / 2) / math.sqrt(2 * math.pi) / below(x), slopes[i], 1e-12, x)
    end
  end)
end)

local STEPS = {
  function(a, b) return a + b end, function(a, b) return a - b end, function(a, b) return a * b end,
  function(a, b) return a / (2 + b ^ 2) end, function(a) return a + a end, function(a) return a / 3 end,
  function(a) return vela.log(1 + a ^ 2) end, function(a, b) return vela.sqrt(1 + a ^ 2) - b end,
  vela.sigmoid, function(a, b) return vela.log_sum_exp(a, b) end,
  function(a, b) return vela.ifelse(a:gt(0.1), vela.log(a), b) end,
  function(a) return a ^ 2 end, function(a, b) return ((a - b) / (2 + b ^ 2)) ^ 2 end,
  function(a, b) return require("vela.model.densities").normal(a, b, 1.5) end,
  function(a, b) return require("vela.model.vector").slice(apply("confine", a, 2, -1 - b ^ 2, 3), 1, a.length) end,
}

-- A random expression of two scalars and three vectors, two of which may overlap. `rows` is a list of runs { first,
-- length }: either one of all the rows, or one for each.
local function random_sum(seed, size, rows)
  local stream = random.new(seed)
  local function leaf(make) return list.map(rows, function(run) return make(run[1], run[2]) end) end
  local function vector_at(offset)
    return leaf(function(first, length) return compile.input(offset + first, length) end)
  end
  local function sum(parts) return total(list.map(parts, function(part) return total { part } end)) end
  local vectors = { vector_at(2), vector_at(seed % 2 == 0 and 3 or 2), leaf(function(first, length)
    return Expression.of(list.generate(length, function(i) return math.sin(first + i) end))
  end) }
  local scalars, result = { compile.input(1, 1), compile.input(2, 1) }, 0
  for _ = 1, 14 do
    local step, a = STEPS[stream:integer(#STEPS)], vectors[stream:integer(#vectors)]
    local b = stream:uniform() < 0.6 and vectors[stream:integer(#vectors)]
    local scalar, is_swapped = scalars[stream:integer(#scalars)], stream:uniform() < 0.5
    local made = list.map(a, function(part, i)
      local other = b and b[i] or scalar
      return step(is_swapped and other + 0 * part or part, is_swapped and part or other)
    end)
    table.insert(vectors, made)
    local chance = stream:uniform()
    if chance < 0.3 then result = result - 0.5 * sum(made) end
    if seed % 3 == 0 and chance > 0.85 then table.insert(scalars, sum(made) / size) end
  end
  return result + sum(vectors[#vectors]) * (seed % 5 == 0 and scalars[1] or 2)
end

describe("a program", function()
  require "vela.model.coordinates"

  it("gives the value and gradient of its rows taken one by one", function()
    for seed = 1, 60 do
      local size = seed % 10 == 1 and ({ 257, 273, 530 })[seed % 3 + 1] or 7 + seed % 14
      local input = list.generate(size + 3, function(i) return math.cos(seed * i) end)
      local function run(rows)
        local program = compiled({ random_sum(seed, size, rows) }, #input)
        local slopes, value = core.gradient(program:density(1), input, 1, 2)
        assert.equal(value, program:run(input)[1])
        return slopes, value
      end
      local slopes, value = run { { 1, size } }
      local true_slopes, true_value = run(list.generate(size, function(i) return { i, 1 } end))
      support.near(true_value, value, 1e-11 * (size + math.abs(value)), "seed " .. seed)
      for i = 1, #input do
        support.near(true_slopes[i], slopes[i], 1e-10 * (1 + math.abs(slopes[i])), "seed " .. seed)
      end
    end
  end)

  it("gives the same bits on any number of threads", function()
    local size = 20011
    local input = list.generate(size + 3, function(i) return math.cos(i) end)
    for seed = 1, 6 do
      local density = compiled({ random_sum(seed, size, { { 1, size } }) }, #input):density(1)
      local alone, value = core.gradient(density, input)
      local shared, same = core.gradient(density, input, 2 + seed % 3, 2)
      assert.same({ value, 0 }, { same, ((alone - shared) ^ 2):sum() })
    end
  end)

  it("lets minus infinity in one block win over NaN in another", function()
    local input = list.filled(1000, 1)
    input[3], input[900] = -1, 0
    assert.equal(-HUGE, compiled({ total { vela.log(compile.input(1, 1000)) } }, 1000):run(input)[1])
  end)

  it("sums the squares of a Gaussian as it would any others, infinite ones too", function()
    local x, width = compile.input(2, 600), compile.input(1, 1)
    local fused, plain = ((x - 3) / width) ^ 2, (x - 3) / width * ((x - 3) / width + 0 * width)
    local input = list.generate(601, math.sqrt)
    local slopes, value = core.gradient(compiled({ total { fused } }, 601):density(1), input)
    local true_slopes, true_value = core.gradient(compiled({ total { plain } }, 601):density(1), input)
    assert_alike(true_value, value, 1e-13)
    for i = 1, 601 do assert_alike(true_slopes[i], slopes[i], 1e-13) end
    input[300], input[301] = 0 / 0, HUGE
    assert.equal(HUGE, compiled({ total { fused } }, 601):run(input)[1])
  end)

  it("places the members of a hierarchy as plain arithmetic does, at any width of their prior", function()
    for _, size in ipairs { 3, 11, 700 } do
      local pull = { centre = list.generate(size, math.sin),
        precision = list.generate(size, function(i) return i % 5 end) }
      local mean, sd, scores = compile.input(1, 1), compile.input(2, 1), compile.input(3, size)
      local variance = 1 / (1 / sd ^ 2 + Expression.of(pull.precision))
      local function density(members, log_width)
        return compiled({ total { vela.sigmoid(members) + log_width } }, size + 2):density(1)
      end
      local fused = density(require("vela.model.fused").members(scores, mean, sd, pull))
      local plain = density(mean + variance * pull.precision * (Expression.of(pull.centre) - mean)
        + vela.sqrt(variance) * scores, vela.log(variance) / 2)
      for _, width in ipairs { 1e-30, 1e-9, 0.7, 1e12 } do
        local input = list.join({ 0.3, width }, list.generate(size, math.cos))
        local slopes, value = core.gradient(fused, input)
        local true_slopes, true_value = core.gradient(plain, input)
        assert_alike(true_value, value, 1e-9)
        for i = 1, size + 2 do support.near(true_slopes[i], slopes[i], 1e-9 * (size + math.abs(slopes[i])), width) end
      end
    end
  end)

  it("multiplies by a sparse matrix in an estimate too", function()
    local x = compile.input(1, 30)
    local matrix = require("vela.core.matrix").from(list.generate(37, function(i)
      local row = list.filled(30, 0)
      row[1 + i // 8] = math.sin(i)
      return require("vela.core.column").new(row)
    end))
    local density = compiled({ total { compile.either(x, x), (matrix * x) ^ 2 } }, 30):density(1)
    local sum, true_slopes = 465, list.filled(30, 1)
    for i = 1, 37 do
      local j = 1 + i // 8
      sum, true_slopes[j] = sum + (j * math.sin(i)) ^ 2, true_slopes[j] + 2 * j * math.sin(i) ^ 2
    end
    for way, tolerance in pairs { exact = 1e-14, estimate = 1e-6 } do
      local slopes, value = core.gradient(density, list.numbers(30), 1, 1, way)
      assert_alike(sum, value, tolerance, way)
      for j = 1, 30 do assert_alike(true_slopes[j], slopes[j], tolerance, way) end
    end
  end)

  it("takes the cheaper of two expressions only in an estimate", function()
    local x = compile.input(1, 20)
    local density = compiled({ total { compile.either(3 * x, 2 * x) * x } }, 20):density(1)
    for way, factor in pairs { exact = 3, estimate = 2 } do
      local slopes, value = core.gradient(density, list.numbers(20), 1, 1, way)
      assert.same({ 2870 * factor, 40 * factor }, { value, slopes[20] })
    end
  end)

  it("takes the cheaper of two that are alike in floats too", function()
    local x = compile.input(1, 20)
    local density = compiled({ total { compile.alike(3 * x, 2 * x) * compile.either(x, x) } }, 20):density(1)
    for way, factor in pairs { exact = 3, value = 2, estimate = 2 } do
      assert.equal(2870 * factor, (select(2, core.gradient(density, list.numbers(20), 1, 1, way))))
    end
  end)
end)
