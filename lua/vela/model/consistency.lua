-- Mistakes that only show once the terms of a model stand together. Each kind of likelihood may look for more.

local fail = require "vela.base.fail"
local identity = require "vela.table.identity"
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

---@param terms vela.Term[] that describe one observable
function consistency.refuse_shared_rows(terms)
  local owners, twice = {}, {}
  for index, objects in ipairs(identity.across(list.map(terms, function(term) return term.data end))) do
    for row, object in ipairs(objects) do
      owners[object] = owners[object] or { index = index, term = terms[index], row = row }
      if owners[object].index ~= index then
        twice[#twice + 1] = { first = owners[object], term = terms[index], row = row }
      end
    end
  end
  if not twice[1] then return end
  local function name_of(place)
    return (identity.names_of(place.term.data) or {})[place.row] or ("row " .. place.row)
  end
  local one, other = twice[1], twice[1].first
  fail("%s %s is in two terms, %s and %s, and would count twice%s%s", symbols.ROW, name_of(one), other.term.kind.name,
    one.term.kind.name, name_of(other) ~= name_of(one) and ("; the first has it as %s"):format(name_of(other)) or "",
    twice[2] and (". There are %d such rows: %s"):format(#twice, list.some(list.map(twice, name_of))) or "")
end

---Rows without names are known by their numbers.
---@param term vela.Term with `row_keys`
---@param terms vela.Term[]
function consistency.refuse_repeats(term, terms)
  local own, seen = list.positions(term.row_keys), false
  for _, other in ipairs(list.filter(terms, function(each) return each.kind == term.kind end)) do
    local repeated = (other ~= term or seen) and list.filter(other.row_keys, function(key) return own[key] end)[1]
    if repeated then fail("%s is in two %s terms, and would count twice", repeated, term.kind.name) end
    seen = seen or other == term
  end
end

---@param terms vela.Term[]
function consistency.each_row_once(terms)
  local describing, checked = {}, {}
  for index, term in ipairs(terms) do
    local observables = list.flatten(list.map(term.data and term.observables or {}, symbols.sources))
    for observable in pairs(list.positions(observables)) do
      describing[observable] = list.join(describing[observable] or {}, { index })
    end
  end
  for _, observable in ipairs(list.keys(describing)) do
    local indices = describing[observable]
    if indices[2] and not checked[table.concat(indices, " ")] then
      consistency.refuse_shared_rows(list.map(indices, function(index) return terms[index] end))
    end
    checked[table.concat(indices, " ")] = true
  end
end

return consistency
