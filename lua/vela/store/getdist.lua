-- A fit's draws as the files that GetDist reads, with the root "chain".

local list = require "vela.base.list"
local marks = require "vela.base.marks"
local markup = require "vela.store.markup"
local symbols = require "vela.base.symbols"

local getdist = {}

local UNICODE_SPACES = { "\xc2[\x85\xa0]", "\xe2\x80[\x80-\x8a\xa8\xa9\xaf]", "\xe2\x81\x9f", "\xe3\x80\x80" }

---GetDist takes no space, "*" or "?" in a name.
---@param quantities vela.Quantity[]
---@return string[]
local function names_of(quantities)
  local taken = list.positions(list.map(quantities, function(quantity) return quantity.name end))
  return list.map(quantities, function(quantity, position)
    local name = markup.line(quantity.name):gsub("[ *?]", "_")
    for _, space in ipairs(UNICODE_SPACES) do name = name:gsub(space, "_") end
    if name == quantity.name then return name end
    while taken[name] do name = name .. "_" end
    taken[name] = position
    return name
  end)
end

---A label is set in math mode by Matplotlib or LaTeX, and GetDist gives "#" and "!" meanings of its own.
---@param quantity vela.Quantity
---@return string
local function label_of(quantity)
  local name = quantity.label or quantity.name
  local formula = type(name) == "table" and markup.math(name.markup)
  if formula and not formula:find "\\mbox" then return formula end
  name = formula and quantity.name or name --[[@as string]]
  local symbol = symbols.latex(name)
  if symbol then return (symbol:gsub("\\mbox{%-}", "{-}")) end
  local text = markup.line(name):gsub("[#!$\\^~&\"`]", "?"):gsub("[_%%{} ]", "\\%0")
  return "\\mathrm{" .. text .. "}"
end

---@param fit vela.Fit
---@param chain integer
---@param heading string
---@return string
local function chain_text(fit, chain, heading)
  local draws = fit:draws()
  local length, log_posterior = #draws // fit.chains, draws:column "log_posterior"
  local columns = list.map(fit.quantities, function(quantity) return draws:column(quantity.name) end)
  local lines, values, pattern = { heading }, {}, "1" .. (" %.17g"):rep(#columns + 1) .. "\n"
  for row = (chain - 1) * length + 1, chain * length do
    values[1] = -(log_posterior[row] or (0 / 0))
    for i = 1, #columns do values[i + 1] = columns[i][row] or (0 / 0) end
    lines[#lines + 1] = pattern:format(table.unpack(values))
  end
  return table.concat(lines)
end

---@param bound number?
---@return string
local function bound_text(bound) return bound and ("%.17g"):format(bound) or "N" end

---@param fit vela.Fit
---@return table<string, fun(): string> makers by file name
function getdist.files(fit)
  local names = names_of(fit.quantities)
  local banner = marks.banner(fit.marks):gsub("\n", "")
  local comment = banner == "" and "" or "# " .. banner .. "\n"
  local made = {}
  made["chain.paramnames"] = function()
    return table.concat(list.map(fit.quantities, function(quantity, i)
      return ("%s%s\t%s%s"):format(names[i], quantity.derived and "*" or "", label_of(quantity),
        comment == "" and "\n" or "\t" .. comment)
    end))
  end
  made["chain.ranges"] = function()
    -- GetDist reads every line of three or four words as a range, comment or not.
    return comment:gsub(" ", "_") .. table.concat(list.map(fit.quantities, function(quantity, i)
      return ("%s %s %s\n"):format(names[i], bound_text(quantity.lower), bound_text(quantity.upper))
    end))
  end
  made["chain.properties.ini"] = function()
    return "burn_removed=T\n" .. (banner == "" and "" or "label=" .. banner .. "\n")
  end
  local heading = ("%s# weight minuslogpost %s\n"):format(comment, table.concat(names, " "))
  for chain = 1, fit.chains do
    made[("chain_%d.txt"):format(chain)] = function() return chain_text(fit, chain, heading) end
  end
  return made
end

---@param name string
---@return boolean whether GetDist would take a file of this name for a chain
function getdist.is_chain(name) return name == "chain.txt" or name:find "^chain_%d+%.txt$" ~= nil end

return getdist
