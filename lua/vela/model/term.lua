-- A term is one factor of a model's likelihood.

local Expression = require "vela.model.expression"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local marks = require "vela.base.marks"

---@class vela.Limit what a likelihood needs of a value, such as a dispersion that is not negative
---@field value vela.Expression
---@field what string
---@field least number
---@field most? number

---One factor of a likelihood, for `vela.model`.
---@class vela.Term
---Internal:
---@field label string
---@field log_likelihood vela.Expression a normalised scalar
---@field size integer the number of data points
---@field marks string[]
---@field data? vela.Table
---@field hosts? vela.Table
---@field moduli? vela.Parameter[] each calibrator's host modulus
---@field observables? string[] the columns whose distribution it gives
---@field pointwise? vela.Expression ln L of each row, where rows are independent
---@field finer? vela.Expression `pointwise` under a finer quadrature
---@field chi2? vela.Expression for a Gaussian term
---@field limits? vela.Limit[]
---@field weights? vela.Expression the sum of a mixture's weights
---@field M_B? vela.Expression[] the absolute magnitudes that it uses
---@field H0? vela.Expression given when it measures only M_B − 5 log10 H0
---@field hints? table<vela.Expression, number> typical values of parameters, to start from
---@field bends? table<vela.Expression, vela.Bend> coordinates that suit it
---@field parameters? vela.Parameter[] those that only `call` uses
---@field call? fun(values: table<string, number>): number a part of ln L written in Lua
---@field mixture? vela.Mixture of a population likelihood
---@field with_data? fun(data: vela.Table): vela.Term the same likelihood of another table
---@field simulate? fun(evaluate: vela.Evaluate, random: vela.core.Random, size: integer?): vela.Table
local Term = { __name = "vela.Term" }
Term.__index = Term

---@param fields table
---@return vela.Term
function Term.new(fields)
  fields.log_likelihood = Expression.of(fields.log_likelihood)
  fields.size = fields.size or fields.data and #fields.data or 1
  fields.marks = marks.union(fields.marks, fields.data and fields.data.marks)
  return setmetatable(fields, Term)
end

---@param data any
---@param owner string
---@return vela.Table data with at least one row
function Term.check_data(data, owner)
  check.instance(data, Table, "the data of " .. owner)
  if #data == 0 then fail("the data of %s is an empty table: did a cut remove every row?", owner) end
  return data
end

function Term:__tostring()
  return ("%s%s likelihood of %d data point%s"):format(marks.banner(self.marks), self.label, self.size,
    self.size == 1 and "" or "s")
end

return Term
