-- Scripts: reading them, and the modules beside them.

local globals = require "vela.shell.globals"

local script = {}

---Drops a byte-order mark and a `#!` line, as `lua` does, without moving any line.
---@param text string
---@return string
function script.without_preamble(text) return (text:gsub("^\239\187\191", ""):gsub("^#![^\n]*", "")) end

---@param path string "-" for standard input
---@return string text
---@return string source the chunk's name
function script.read(path)
  local file, refusal = io.stdin --[[@as file*?]], nil
  if path ~= "-" then file, refusal = io.open(path, "rb") end
  if not file then error("cannot open " .. refusal, 0) end
  local text, message = file:read "a"
  if file ~= io.stdin then file:close() end
  if not text then error(("cannot read %s: %s"):format(path, message), 0) end
  return script.without_preamble(text):gsub("^#[^\n]*", ""), path == "-" and "=stdin" or "@" .. path
end

---Lets `require` find the script's neighbours: after vela's own modules, and before all others.
---@param path string
function script.add_folder(path)
  local folder = path:match "^.*/" or "./"
  local own, others = package.path:match "^([^;]*;[^;]*;)(.*)"
  package.path = ("%s%s?.lua;%s?/init.lua;%s"):format(own, folder, folder, others)
  globals.watch_folder(folder)
end

return script
