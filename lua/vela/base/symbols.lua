-- How the names of parameters and columns are written in a figure and in LaTeX.
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local subject = require "vela.base.subject"

local symbols = {}

local GREEK = { alpha = "α", beta = "β", gamma = "γ", delta = "δ", mu = "μ", nu = "ν", sigma = "σ", tau = "τ",
  chi = "χ", epsilon = "ε", eta = "η", theta = "θ", kappa = "κ", lambda = "λ", rho = "ρ", phi = "φ", omega = "ω",
  Delta = "Δ", Omega = "Ω" }

---@class vela.Notation
---@field letter fun(word: string): string
---@field upright fun(word: string): string
---@field owned string the pattern for a symbol and its population

---@type vela.Notation
local GNUPLOT = {
  letter = function(word) return GREEK[word] or ("{/:Italic %s}"):format(word) end,
  upright = function(word) return (word:gsub("_", "\\_")) end,
  owned = "%s (%s)",
}

---@type vela.Notation
local LATEX = {
  letter = function(word) return GREEK[word] and "\\" .. word or word end,
  upright = function(word)
    return "\\mathrm{" .. word:gsub("_", "\\_"):gsub(" ", "\\ "):gsub("%-", "\\mbox{-}") .. "}"
  end,
  owned = "%s^{%s}",
}

-- Only these characters are let into markup; any other name is written as plain text by the caller.
local WORD = "%w[%w_ %-]*"

---@param name string
---@return string? letter
---@return string? subscript
---@return string? inner the subscript's subscript
local function parts(name)
  if subject.SYMBOLS[name] then return subject.SYMBOLS[name]:match "^(%S+) ?(%S*) ?(%S*)$" end
  if GREEK[name] then return name, "", "" end
  local whole, member = name:match("^(%a+)%.(" .. WORD .. ")$")
  if not whole then whole, member = name:match "^(%a+)%[(%d+)%]$" end
  if GREEK[whole] then return whole, member, "" end
  local letter, subscript = name:match "^(%a+)_(%w+)$"
  if GREEK[letter] or letter == "f" or letter == "R" then return letter, subscript, "" end
end

---@param name string
---@param notation vela.Notation
---@return string?
local function write(name, notation)
  local letter, subscript, inner = parts(name)
  if not letter then
    local population, slot = name:match("^(" .. WORD .. ")%.([%w_]+)$")
    local symbol = slot and write(slot, notation)
    return symbol and notation.owned:format(symbol, notation.upright(population))
  end
  if not subscript or subscript == "" then return notation.letter(letter) end
  local below = inner and inner ~= "" and ("%s_{%s}"):format(notation.letter(subscript), notation.upright(inner))
  return ("%s_{%s}"):format(notation.letter(letter), below or notation.upright(subscript))
end

---@param name string such as "tau", "old.sigma_c" or "mu.N4536"
---@return string? markup gnuplot's enhanced text; nil for a name with no symbol
function symbols.gnuplot(name) return write(name, GNUPLOT) end

---@param name string
---@return string? markup for LaTeX's math mode, without the dollars; nil for a name with no symbol
function symbols.latex(name) return write(name, LATEX) end

---@alias vela.Label string|{ markup: string } text, or a `plot.math` as plain data

---@param given any
---@param what string
---@param suffix? string plain text to follow it
---@return vela.Label
function symbols.label(given, what, suffix)
  local markup = type(given) == "table" and rawget(given, "markup")
  if type(markup) ~= "string" then return check.text(given, what) .. (suffix or "") end
  local bare = markup:gsub("\\.", "x")
  if bare:gsub("%b{}", ""):find "[{}]" or bare:find "[_^\\]%f[%z}_^]" then
    fail('%s, "%s", has a brace, _ or ^ with no partner', what, markup)
  end
  return { markup = markup .. (suffix or ""):gsub("[\\_^{}@&~]", "\\%0") }
end

return symbols
