-- Mock catalogues, drawn from the very terms that a model fits.

local Expression = require "vela.model.expression"
local Model = require "vela.model.model" ---@class vela.Model
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local random = require "vela.core.random"
local settings = require "vela.base.settings"

---@alias vela.Evaluate fun(value: vela.Value): fun(row: integer): number

local simulate = {}

---The rows that a mock is modelled on: each in turn, or `size` of them taken at random.
---@param data vela.Table
---@param size integer?
---@param stream vela.core.Random
---@return integer[]
function simulate.rows(data, size, stream)
  local rows = {}
  for i = 1, size or #data do rows[i] = size and stream:integer(#data) or i end
  return rows
end

---@param likelihood fun(options: table): vela.Term
---@param options table
---@return fun(data: vela.Table): vela.Term
function simulate.rebuilder(likelihood, options)
  local kept = list.merged(options)
  return function(data)
    kept.data, kept.hosts = data, options.hosts and (data.meta.hosts or options.hosts)
    return likelihood(kept)
  end
end

---@param mock vela.Table
---@param prefix string
---@return vela.Table mock with new names, in its hosts' table too
local function renamed(mock, prefix)
  local names, catalogue, hosts = {}, {}, mock.meta.hosts
  for i = 1, #mock do
    names[i] = prefix .. i
    catalogue[names[i]] = names[i]
  end
  return mock:with { name = names }:with_meta { catalogue = catalogue,
    hosts = hosts and hosts:with { supernovae = names } }
end

---@class vela.SimulateOptions
---@field seed? integer the command's `--seed` unless given
---@field size? integer|table the number of supernovae, or a list of it by likelihood; the data's own rows unless given

---Draws a mock of each likelihood's table at the given values, through its selection. The mocks keep the
---data's redshifts and errors; with `size`, they take those of rows picked at random.
---@param values table<string, number> host moduli that are left out take their measured values
---@param options? vela.SimulateOptions
---@return vela.Table[] mocks in the order of the likelihoods, for `model:with_data`; `false` where one has no table
function Model:simulate(values, options)
  options = check.options(options, { "seed", "size" }, "simulate")
  self:_check_values(values)
  local seed = check.count(options.seed or settings.seed, "seed", 0)
  local function evaluate(value) return compile.by_row(self:_evaluate(Expression.of(value), values)) end
  return list.map(self.terms, function(term, index)
    if not term.data then return false end
    if not term.simulate then
      fail("nothing can be drawn from this %s likelihood: only from populations, the ladder, and a normal, "
        .. "student_t or multivariate_normal with a plain column as value", term.label)
    end
    local size = options.size
    if type(size) == "table" then size = size[index] end
    local mock = term.simulate(evaluate, random.new(seed, index),
      size and check.count(size --[[@as any]], "size") or nil)
    local meta = { history = list.join(mock.meta.history or {}, { ("simulated with seed %d"):format(seed) }) }
    if size and mock:has "name" then mock = renamed(mock, ("mock%d_"):format(index)) end
    return mock:with_meta(meta, marks.union(self.marks, { marks.SIMULATED }))
  end)
end

return simulate
