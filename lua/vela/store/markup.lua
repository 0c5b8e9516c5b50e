-- Users' text as LaTeX and Markdown that show just that text.

local markup = {}

local LATEX = {
  ["\\"] = "\\textbackslash{}", ["^"] = "\\textasciicircum{}", ["~"] = "\\textasciitilde{}", ["<"] = "\\textless{}",
  [">"] = "\\textgreater{}", ["|"] = "\\textbar{}", ["`"] = "\\textasciigrave{}", ['"'] = "\\texttt{\\char34}",
  ["["] = "{[}", ["]"] = "{]}", ["*"] = "{*}", -- after a row's \\, these would be its arguments
}
for special in ("#$%&_{}"):gmatch "." do LATEX[special] = "\\" .. special end

-- What astronomers type, and pdfLaTeX does not know.
local MATH = {
  ["α"] = "\\alpha", ["β"] = "\\beta", ["γ"] = "\\gamma", ["δ"] = "\\delta", ["ε"] = "\\epsilon", ["η"] = "\\eta",
  ["θ"] = "\\theta", ["κ"] = "\\kappa", ["λ"] = "\\lambda", ["μ"] = "\\mu", ["ν"] = "\\nu", ["π"] = "\\pi",
  ["ρ"] = "\\rho", ["σ"] = "\\sigma", ["τ"] = "\\tau", ["φ"] = "\\phi", ["χ"] = "\\chi", ["ω"] = "\\omega",
  ["Γ"] = "\\Gamma", ["Δ"] = "\\Delta", ["Λ"] = "\\Lambda", ["Σ"] = "\\Sigma", ["Ω"] = "\\Omega", ["−"] = "-",
  ["≤"] = "\\leq", ["≥"] = "\\geq", ["⟨"] = "\\langle", ["⟩"] = "\\rangle", ["ζ"] = "\\zeta", ["ξ"] = "\\xi",
  ["ψ"] = "\\psi", ["Θ"] = "\\Theta", ["Φ"] = "\\Phi", ["Ψ"] = "\\Psi", ["⊙"] = "\\odot", ["±"] = "\\pm",
}

---@param text string
---@return string line UTF-8, with "?" for each byte that is not
function markup.line(text)
  while true do
    local valid, position = utf8.len(text)
    if valid then return (text:gsub("%c", " ")) end
    text = text:sub(1, position - 1) .. "?" .. text:sub(position + 1)
  end
end

---@param text vela.Label
---@return string latex for text mode
function markup.latex(text)
  if type(text) == "table" then return "$" .. markup.math(text.markup) .. "$" end
  local escaped = markup.line(text):gsub(utf8.charpattern, function(character)
    return LATEX[character] or MATH[character] and "$" .. MATH[character] .. "$"
  end)
  return (escaped:gsub("%-%-+", function(dashes) return (dashes:gsub("%-", "-{}")) end))
end

---Single letters are set in italics, and words upright.
---@param enhanced string the markup of a `plot.math`
---@return string latex for math mode, without the dollars
function markup.math(enhanced)
  local text = markup.line(enhanced):gsub("{\\\\}", "\\\\"):gsub("{/[^ }]* ?", "{"):gsub("([_^])(%w)", "%1{%2}")
  return (text:gsub("%a%a+", "\1%0}"):gsub("(\\?)(" .. utf8.charpattern .. ")", function(escape, character)
    if character == "\1" then return "\\mathrm{" end
    if MATH[character] then return "{" .. MATH[character] .. "}" end
    if escape == "" and character:find "[%w_^{}()%[%]+=<>|/.,:*'-]" then return character end
    if escape == "" and character == "@" then return "" end -- gnuplot's way to stack a subscript and a superscript
    return character == " " and "\\ " or "\\mbox{" .. (LATEX[character] or character) .. "}"
  end))
end

---@param text string
---@return string markdown
function markup.markdown(text) return (markup.line(text):gsub("[\\`*_%[%]<>|~$&!#]", "\\%0")) end

return markup
