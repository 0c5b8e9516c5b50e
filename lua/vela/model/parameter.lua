local Expression = require "vela.model.expression"
local Prior = require("vela.model.prior").Prior
local check = require "vela.base.check"
local fail = require "vela.base.fail"

---An unknown of a model. It is an expression, so arithmetic works on it.
---@class vela.Parameter: vela.Expression
---@field name string
---@field prior vela.Prior
---Internal:
---@field start? number
---@field serial integer models list parameters in the order that they were made

---@class vela.ParameterOptions
---@field start? number where the search for the mode begins; a typical value of the prior unless given

local made = 0

---A named unknown with a prior. To tie two things together, use the same parameter in both.
---@param name string
---@param prior vela.Prior
---@param options? vela.ParameterOptions
---@return vela.Parameter
local function parameter(name, prior, options)
  if check.text(name, "a parameter's name") == "" then fail("a parameter's name cannot be empty") end
  check.instance(prior, Prior, ('the prior of "%s"'):format(name))
  local start = check.options(options, { "start" }, "parameter").start
  made = made + 1
  local fields = { op = "parameter", name = name, prior = prior, varies = true, serial = made,
    start = start and check.number(start, "start") }
  return Expression.new(fields) --[[@as vela.Parameter]]
end

return parameter
