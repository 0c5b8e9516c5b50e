-- Mock catalogues, drawn from the very terms that a model fits.

local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

local simulate = {}

local STREAM = -4

local later_seeds = {} ---@type table<integer, vela.core.Random>

---A check draws hundreds of mocks of one term.
local every_row = setmetatable({}, { __mode = "k", __index = function(known, term)
  known[term] = list.numbers(term.size)
  return known[term]
end })

---@return integer seed `--seed` itself at first, and then a series that it fixes
local function fresh_seed()
  local stream = later_seeds[settings.seed]
  later_seeds[settings.seed] = stream or random.new(settings.seed, STREAM)
  return stream and stream:integer(0x7fffffff) or settings.seed
end

---@param data vela.Table
---@param rows integer[]
---@param prefix string
---@return vela.Table template those rows, under new names
local function resampled(data, rows, prefix)
  local template, catalogue = data:take(rows), {}
  if not template:has "name" then return template end
  local names = list.generate(#rows, function(i) return prefix .. i end)
  for _, name in ipairs(names) do catalogue[name] = name end
  return template:with { name = names }:with_meta { catalogue = catalogue }
end

---A mock of one term's table, with no marks.
---@param model vela.Model
---@param index integer of a term that has a table
---@param values table<string, number> of every parameter
---@param stream vela.core.Random
---@param size? integer
---@return vela.Table
function simulate.term(model, index, values, stream, size)
  local term = model.terms[index]
  local template, rows = term.data, every_row[term] ---@cast template -nil
  if size and term._kind.mock then
    if not term.pointwise then fail "a term with a covariance is simulated at its own rows: leave out `size`" end
    rows = list.generate(size, function() return stream:integer(term.size) end)
    template = resampled(template, rows, ("mock%d_"):format(index))
  end
  local function value_of(value) return model.joint:evaluate(value, values) end
  local function evaluate(value) return compile.by_row(value_of(value)) end
  local function at_rows(value)
    local found = value_of(value)
    return size and type(found) ~= "number" and found:take(rows) or found
  end
  return term:ask("mock",
    { value_of = value_of, evaluate = evaluate, at_rows = at_rows, random = stream, template = template, rows = rows })
    or fail("nothing can be drawn from this %s likelihood: only from populations, the ladder, and a normal, "
      .. "student_t or multivariate_normal with a plain column as value", term.name)
end

---@class vela.SimulateOptions
---@field seed? integer unless it is given, each call draws fresh numbers, in a series that `--seed` fixes
---@field size? integer|table the number of rows, or a list of it by likelihood; the data's own rows unless given

---Draws a mock of each likelihood's table at the given values, through its selection. The mocks keep the
---data's redshifts and errors; with `size`, they take those of rows picked at random.
---@param self vela.Model
---@param values table<string, number|number[]> host moduli that are left out take their measured values
---@param options? vela.SimulateOptions
---@return vela.Table[] mocks in the order of the likelihoods, for `model:with_data`; `false` where one has no table
function simulate.model(self, values, options)
  options = check.options(options, { "seed", "size" }, "simulate")
  local checked, seed = self.joint:checked(values), check.count(options.seed or fresh_seed(), "seed", 0)
  return list.map(self.terms, function(term, index)
    if not term.data then return false end
    local size = options.size
    if type(size) == "table" then size = size[index] end
    local mock = simulate.term(self, index, checked, random.new(seed, index),
      size and check.count(size --[[@as any]], "size") or nil)
    return mock:with_meta({ history = list.join(mock.meta.history or {}, { ("simulated with seed %d"):format(seed) }) },
      marks.union(self.marks, { marks.SIMULATED }))
  end)
end

return simulate
