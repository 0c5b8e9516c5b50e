-- Mistakes that only show once the terms of a model stand together. Each kind of likelihood may look for more.

local binding = require "vela.model.binding"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local symbols = require "vela.base.symbols"

local consistency = {}

---Columns of draws that are not quantities.
local RESERVED = { chain = true, draw = true, log_posterior = true }

---@param quantities vela.Quantity[]
function consistency.distinct_names(quantities)
  local seen = {}
  local function refuse(name)
    fail('two parameters are named "%s": use the same object twice to tie them, or rename one', name)
  end
  for _, quantity in ipairs(quantities) do
    local name = quantity.name
    if RESERVED[name] then fail('"%s" names a column of every fit\'s draws: choose another name', name) end
    if seen[name] then refuse(name) end
    seen[name] = true
  end
  for _, quantity in ipairs(quantities) do
    if seen[quantity.vector] and not quantity.group then refuse(quantity.vector) end
  end
end

---@param terms vela.Term[]
function consistency.each_row_once(terms)
  local owners = {}
  for index, term in ipairs(terms) do
    local names = term.data and term.data:has "name" and term.data:column "name" or {}
    local known_as = term.data and term.data.meta.catalogue or {}
    for _, observable in ipairs(list.flatten(list.map(term.observables or {}, symbols.sources))) do
      local owner_of = owners[observable] or {}
      owners[observable] = owner_of
      for i = 1, #names do
        local name = known_as[names[i]] or names[i]
        if name and (owner_of[name] or index) ~= index then
          fail("%s is in two terms, %s and %s, and would count twice", binding.row_name(term.data, i),
            terms[owner_of[name]].kind.name, term.kind.name)
        elseif name then
          owner_of[name] = index
        end
      end
    end
  end
end

return consistency
