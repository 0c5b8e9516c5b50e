-- The weights of a chain. A table's field `_weights` names the columns that hold them. It is set from the names of
-- columns as the user brings those in: from a file, by `vela.table`, or by a verb that adds one. No other table,
-- such as a fit's draws, is ever weighted. Letter case does not matter.
local core = require "vela.core.column"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local subject = require "vela.base.subject"

local weights = {}

-- After importance sampling, CosmoSIS keeps the first chain's weights in an old one, to be multiplied by the new.
local ROLES = { weight = "own", weights = "own", log_weight = "own", log_weights = "own", logwt = "own", log_w = "own",
  logw = "own", old_weight = "old", old_log_weight = "old" }
local POSTERIORS = list.positions { "post", "minuslogpost", "logpost", "lnpost", "log_posterior", "log_prob", "lnprob" }
local LIKELIHOODS = list.positions { "like", "loglike", "lnlike", "logl", "lnl", "log_l", "log_likelihood" }
local AGREEMENT = 1e-3 -- of the greatest weight, between `weight` and `log_weight`, which files round

local function role_of(name) return ROLES[name:lower()] end
local function is_own(name) return role_of(name) == "own" end
local function is_logarithm(name) return name:lower():find "log" ~= nil end

local function shows_chain(name)
  name = name:lower()
  return name:find "^log_weights?$" or POSTERIORS[name] or LIKELIHOODS[name]
end

---`log_weight` always weights the rows, and its other names do beside a sampler's column of log probabilities.
---@param names string[] of columns
---@return string[]? weights those of them that hold weights; nil if their names do not say that there are any
function weights.named_in(names)
  if list.find(names, is_own) and list.find(names, shows_chain) then return list.filter(names, role_of) end
end

---@param t vela.Table
---@param names string[] of the columns of a table that is made from it
---@param added? string[] those that are new to it
---@return string[]? weights of that table
function weights.inherited(t, names, added)
  if not t._weights then return weights.named_in(names) end
  local candidates = list.positions(list.join(t._weights, added or {}))
  local kept = list.filter(names, function(name) return candidates[name] and role_of(name) end)
  local is_weighted = list.find(kept, is_own) and (t._weights[1] or list.find(names, shows_chain))
  return is_weighted and kept or {}
end

---@param t vela.Table
---@return boolean
function weights.are_in(t) return t._weights ~= nil and t._weights[1] ~= nil end

---@param t vela.Table
---@return string? column of weights, if nothing says what it is for, and the rows have no names and so may be draws
function weights.unused(t)
  if t._weights or subject.name_column(t) then return nil end
  return (list.find(t._names, function(name) return is_own(name) and not is_logarithm(name) end))
end

---@param t vela.Table
---@return vela.Column? ln_p of a chain's rows: its posterior, or if it has weights, failing that its likelihood
function weights.log_probability(t)
  local function among(known)
    return list.find(t._names, function(name) return known[name:lower()] and t._columns[name]:kind() == "number" end)
  end
  local name = among(POSTERIORS) or weights.are_in(t) and among(LIKELIHOODS)
  if name then return t:column(name) * (name:lower():find "^minus" and -1 or 1) end
end

---@param t vela.Table
---@return string[]? weights its own, if the names of its columns would mislead whoever read them from a file
function weights.to_state(t)
  local implied = weights.named_in(t._names)
  if implied and list.equal(implied, t._weights) then return nil end
  return list.find(t._names, is_own) and t._weights
end

---@param t vela.Table
---@param name string
---@return vela.Column weights logarithms become weights with a mean of 1
local function weights_in(t, name)
  local values = t._columns[name]
  if values:kind() == "text" and values:count() > 0 then
    local word, place = list.find(values, function(value) return value and not tonumber(value) end)
    fail("a chain's %s is text%s; make it numbers, or drop the column", name,
      word and (", such as %q in row %d"):format(word, place) or "")
  end
  local _, row = list.find(values, function(value)
    return not math.type(value) or value == math.huge or value < 0 and not is_logarithm(name)
  end)
  if row then
    fail("a chain's %s cannot be %s, as in row %d; cut that row, or drop the column", name, values[row] or "missing",
      row)
  end
  if not is_logarithm(name) or #values == 0 then return values end
  local shares = math.exp(1) ^ (values - values:max())
  return shares / shares:mean()
end

---@param t vela.Table that has weights
---@return vela.Column
function weights.of(t)
  local by_role = { own = {}, old = {} }
  for _, name in ipairs(t._weights) do table.insert(by_role[role_of(name)], weights_in(t, name)) end
  local own, again = table.unpack(by_role.own)
  if again and #t > 0 then
    local _, row = list.find(own / own:max() - again / again:max(), function(gap) return math.abs(gap) > AGREEMENT end)
    if row then
      fail("a chain's %s disagree, as in row %d; drop the one that is out of date",
        table.concat(list.filter(t._weights, is_own), " and "), row)
    end
  end
  return own * (by_role.old[1] or 1)
end

---@param values vela.Column
---@param shares vela.Column? a weight for each, or none
---@return vela.Column values a copy if their weights change, since tables share their columns
function weights.put_on(values, shares)
  return core.weights(values) == shares and values or core.weigh(core.concat { values }, shares)
end

return weights
