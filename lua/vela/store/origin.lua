-- The script and the program behind this run.

local digest = require "vela.core.digest"
local disk = require "vela.base.disk"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local origin = { arguments = list.join(arg) } -- the script's, without vela's own options

-- Read at start-up: by the time that a long run ends, the file may have been edited.
local script_text = settings.script and disk.read(settings.script)
local build

---@return string? sha256 nil at the prompt, and for code from `-e` or a pipe
function origin.script() return script_text and digest.sha256(script_text) end

---@return string sha256 of the running executable, even if it has been replaced since
function origin.build()
  build = build or digest.sha256(assert(disk.read(require("vela.host.system").image)))
  return build
end

---@return string? sha256 tells passphrases apart, and gives away neither them nor their offsets
function origin.blinding()
  local passphrase = os.getenv "VELA_BLIND" or ""
  return passphrase ~= "" and digest.sha256("vela's work in progress, blinded by " .. passphrase) or nil
end

return origin
