-- The command line's options.

local getopt = require "vela.host.getopt"
local list = require "vela.base.list"

local options = {}

local MOST_THREADS = 4096

---@param least integer
---@param most integer
---@return fun(text: string): integer?, string
local function whole_number(least, most)
  return function(text)
    local number = text:find "^%d+$" and math.tointeger(tonumber(text))
    return number and number >= least and number <= most and number or nil,
      ("a whole number from %d to %d"):format(least, most)
  end
end

---@param text string
---@return string?, string
local function folder(text) return text ~= "" and text or nil, "a folder" end

local LONG = {
  { name = "seed", value = "N", read = whole_number(0, math.maxinteger), help = "seed of every random stream (1)" },
  { name = "threads", value = "N", read = whole_number(1, MOST_THREADS), help = "threads to use (all usable cores)" },
  { name = "out", value = "DIR", read = folder, help = "folder for the files that are written (.)" },
  { name = "quiet", help = "no progress and no notes" },
  { name = "simulated", help = "use a simulated stand-in for the Pantheon+ release" },
  { name = "resume", help = "take up the items that an earlier run's batches finished" },
  { name = "help", help = "show this text" },
  { name = "version", help = "show the version" },
}
local LETTERS = { h = "help", v = "version" }

---@return string
function options.usage()
  local lines = list.map(LONG, function(option)
    return ("  %-14s%s\n"):format("--" .. option.name .. " " .. (option.value or ""), option.help)
  end)
  return [=[
usage: vela [options] [script [arguments]]
       vela fetch [pantheon_plus | union3 | des_dovekie | desi_dr2 | ztf_dr2 | pantheon_plus_photometry | salt3]

Runs a Lua script, or opens the prompt. `vela fetch` downloads a release, Pantheon+ unless named.

  -e CODE       run CODE
  -i            open the prompt afterwards, with the script's top-level locals
  -             read the script from standard input
]=] .. table.concat(lines) .. [[

Options go before the script. At the prompt, help() lists what vela offers.
]]
end

---@param word string
---@return table? option the long option that the word spells out
function options.named(word)
  local name = word:match "^%-%-([^=]+)"
  return list.find(LONG, function(option) return option.name == name end)
end

---@param word string
---@return string
local function not_understood(word)
  local known = options.named(word)
  if known then return ("--%s takes no value"):format(known.name) end
  local name = word:match "^%-*([^=]*)"
  local nearest = require("vela.base.check").meant(name, list.map(LONG, function(option) return option.name end))
  if not nearest then return ('unknown option "%s"'):format(word) end
  return ('unknown option "%s"; did you mean "--%s"?'):format(word:match "^[^=]*", nearest)
end

---@class vela.shell.Request
---@field chunks string[] the code of each -e
---@field prompt boolean?
---@field chosen table<string, any> long options by name
---@field script integer where in argv the script stands, or would

---@param request vela.shell.Request
---@param found vela.host.FoundOption
---@return string? problem
local function accept(request, found)
  if found.name == "?" then return not_understood(found.word) end
  if found.name == ":" then return found.word .. " needs a value" end
  if found.name == "e" then
    table.insert(request.chunks, found.value)
  elseif found.name == "i" then
    request.prompt = true
  elseif found.value then
    local value, wanted = assert(options.named("--" .. found.name)).read(found.value)
    if not value then return ('--%s needs %s, not "%s"'):format(found.name, wanted, found.value) end
    request.chosen[found.name] = value
  else
    request.chosen[LETTERS[found.name] or found.name] = true
  end
end

---@param argv string[] from index 0
---@return vela.shell.Request? request
---@return string? problem
function options.parse(argv)
  local found, script = getopt(argv, "e:ihv", LONG)
  local request = { chunks = {}, chosen = {}, script = script }
  for _, option in ipairs(found) do
    local problem = accept(request, option)
    if problem then return nil, problem end
  end
  return request
end

return options
