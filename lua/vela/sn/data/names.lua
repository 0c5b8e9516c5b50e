-- How catalogues spell one name. doc/data.md states the rules, under "Who is who".

local check = require "vela.base.check"
local list = require "vela.base.list"
local records = require "vela.core.records"

local names = {}

-- In lower case. Each counts only before a digit.
local PREFIXES = list.positions { "sn", "at", "sdss", "sdsssn", "sdss-sn", "snls" }
local NOBODY = list.positions { "?", "unknown", "-9", "-99", "-999", "-9999" }
local IAU, IAU_WITH_SUFFIX = "^[12][890]%d%d%a+$", "^([12][890]%d%d%a+)_%a%a+$"

---@param name string
---@return boolean
function names.is_iau(name) return name:find(IAU) ~= nil end

---@param name any
---@return boolean whether it is only a way to write that there is none, such as NA or a spreadsheet's #REF!
function names.is_missing(name)
  if type(name) ~= "string" then return name == nil end
  if name:find "^%a*%d" then return false end -- as most names are
  local form = records.form(name)
  return form == "empty" or form == "absent" or NOBODY[name:lower()] ~= nil or name:find "^#[%u/0]+[!?]$" ~= nil
end

---@param name string
---@return string key the same for every spelling: "SN 2008fv" and "2008fv_comb" give "2008fv"
function names.key(name)
  local key = name:lower()
  local start = key:match "^(%a*)%d%w*$"
  if start and not PREFIXES[start] and not key:find("richmond", 2, true) then return key end -- as most names are
  key = key:match "^%s*(.*%S)" or ""
  local letters, rest = key:match "^(%a[%a-]-)[ _-]?(%d.*)"
  if letters then key = PREFIXES[letters] and rest or letters .. rest end
  return key:match(IAU_WITH_SUFFIX) or key:find("richmond", 2, true) and key:match "^(.+)richmond$" or key
end

---@param label string of a host or a group
---@return string key the same whatever its letter case, spaces and underscores, or a dash after a letter
function names.label_key(label) return (label:lower():gsub("[%s_]", ""):gsub("(%a)%-", "%1")) end

---@param listed string? names between commas, semicolons or spaces
---@return string[] names with "SN 2011fe" as the one name "SN2011fe"
function names.split(listed)
  local joined = (listed or ""):gsub("%f[%w](%a+)%s+(%d)", function(word, digit)
    return PREFIXES[word:lower()] and word .. digit
  end)
  local found = {}
  for name in joined:gmatch "[^,;%s]+" do found[#found + 1] = name end
  return found
end

---@generic T
---@param known table<string, T>
---@return fun(name: string): T? find by the name as written, or else by any spelling that leads to one value only
function names.finder(known)
  local by_key
  return function(name)
    if known[name] ~= nil then return known[name] end
    if not by_key then
      by_key = {}
      for spelling, value in pairs(known) do
        local key = names.key(spelling)
        by_key[key] = (by_key[key] == nil or by_key[key] == value) and value
      end
    end
    return by_key[names.key(name)] or nil
  end
end

---@param name string
---@param candidates string[]
---@return string? candidate one that is a single slip of the keys away
function names.near(name, candidates)
  local nearest, edits = check.nearest(names.key(name), list.map(candidates, names.key))
  return edits <= 1 and list.find(candidates, function(each) return names.key(each) == nearest end) or nil
end

return names
