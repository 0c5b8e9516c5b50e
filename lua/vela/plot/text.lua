-- Text in figures. A string is always shown as it is; only `plot.math` is read as markup.

local check = require "vela.base.check"
local fail = require "vela.base.fail"
local subject = require "vela.base.subject"
local symbols = require "vela.base.symbols"

local text = {}

---Markup for a figure. `..` joins it to more markup, or to a string, which stays literal.
---@class vela.Math
---@field markup string
---@operator concat(any): vela.Math
local Math = { __name = "piece of markup" }

---@alias vela.Text string|vela.Math

---Control characters and stray bytes would break an SVG file or drive the terminal.
---@param bytes string
---@return string
local function printable(bytes)
  local valid, bad = utf8.len(bytes)
  while not valid do
    bytes = bytes:sub(1, bad - 1) .. "\u{FFFD}" .. bytes:sub(bad + 1)
    valid, bad = utf8.len(bytes, bad)
  end
  bytes = bytes:gsub("\r\n?", "\n"):gsub("\t", " "):gsub("[%z\1-\9\11-\31\127]", "\u{FFFD}")
  return (bytes:gsub("\194[\128-\159]", "\u{FFFD}"):gsub("\239\191[\190\191]", "\u{FFFD}"))
end

---@param piece vela.Text|number
---@return string
local function markup_of(piece)
  if getmetatable(piece) == Math then return piece.markup end
  -- Some terminals read a backslash and the characters after it a second time; the braces part them.
  return (tostring(piece):gsub("[\\_^{}@&~]", function(special)
    return special == "\\" and "{\\\\}" or "\\" .. special
  end))
end

---Text with subscripts, superscripts and italics, in gnuplot's enhanced syntax: `plot.math "σ_{M_B}^2"`,
---`plot.math "{/:Italic z}"`. Type Greek letters as they are.
---@param markup string
---@return vela.Math
function text.math(markup) return setmetatable({ markup = check.text(markup, "markup") }, Math) end

function Math.__concat(a, b) return text.math(markup_of(a) .. markup_of(b)) end

---The markup as one line of a terminal can show it.
function Math:__tostring()
  return (self.markup:gsub("([^\\]*)\\?(.?)", function(markup, escaped)
    return markup:gsub("{/[^ }]* ?", ""):gsub("[{}@]", "") .. escaped
  end))
end

---The symbol of a known parameter or column, such as "old.sigma_R_B"; any other name comes back unchanged.
---@param name vela.Label
---@return vela.Text
function text.symbol(name)
  if type(name) == "table" then return text.math(name.markup) end
  local markup = symbols.gnuplot(check.text(name, "the name"))
  return markup and text.math(markup) or name
end

---The symbol with its unit, for an axis.
---@param name vela.Label
---@return vela.Text
function text.with_unit(name)
  local unit = subject.UNITS[name]
  return unit and text.symbol(name) .. text.math(" [" .. unit .. "]") or text.symbol(name)
end

---@param value any
---@param what string
---@return vela.Text? text nil for nil
function text.check(value, what)
  if type(value) == "number" then return tostring(value) end
  if value ~= nil and type(value) ~= "string" and getmetatable(value) ~= Math then
    fail("%s must be a string or a plot.math, not %s", what, check.describe(value))
  end
  return value
end

---A gnuplot string and its mode. gnuplot runs backquotes and expands macros even inside quotes, but not when
---they are octal escapes.
---@param piece vela.Text
---@param plain boolean? whether markup must be flattened, for a terminal
---@return string
function text.quote(piece, plain)
  -- gnuplot 6 reads \U+03B1 as a character even in plain text; markup can part it.
  if type(piece) == "string" and piece:find("\\U+", 1, true) then piece = text.math(markup_of(piece)) end
  local enhanced = type(piece) ~= "string" and not plain
  local escaped = printable(enhanced and piece.markup or tostring(piece)):gsub("[^A-Za-z ]", function(byte)
    return ("\\%03o"):format(byte:byte())
  end)
  return ('"%s" %s'):format(escaped, enhanced and "enhanced" or "noenhanced")
end

local function line_width(line)
  local _, narrow = line:gsub("[ .,:;!|'()%[%]/ijlftrI-]", "")
  local _, wide = line:gsub("[mwMW%%=<>+@]", "")
  local _, signs = line:gsub("\226", "")
  local _, ideographs = line:gsub("[\227-\244]", "")
  return 0.64 * utf8.len(line) - 0.29 * narrow + 0.27 * wide + 0.2 * signs + 0.4 * ideographs
end

local measured = setmetatable({}, { __mode = "v" }) -- a grid measures the same few numbers for every trial of its ticks

---An estimate for DejaVu Sans, which is as wide as sans fonts get.
---@param piece vela.Text
---@param plain boolean? for a terminal, where every character is 0.6 wide
---@return number width in ems
---@return integer lines
function text.measure(piece, plain)
  local known = not plain and measured[piece]
  if known then return known[1], known[2] end
  local shown, widest, lines = printable(tostring(piece)), 0, 0
  if type(piece) ~= "string" and not plain then shown = shown:gsub("[_^]", "") end
  for line in (shown .. "\n"):gmatch "(.-)\n" do
    widest, lines = math.max(widest, plain and 0.6 * utf8.len(line) or line_width(line)), lines + 1
  end
  if not plain then measured[piece] = { widest, lines } end
  return widest, lines
end

return text
