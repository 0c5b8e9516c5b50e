-- The secret that VELA_BLIND adds to every calibrator's distance. It must never be kept in a table or shown.

local digest = require "vela.core.digest"

local blinding = {}

local LARGEST_OFFSET = 0.25 -- mag, which is 12 % in H0

---@return number offset in magnitudes: 0 without a passphrase, else uniform over passphrases
function blinding.offset()
  local passphrase = os.getenv "VELA_BLIND" or ""
  if passphrase == "" then return 0 end
  local fraction = tonumber(digest.sha256("vela blinding\n" .. passphrase):sub(1, 12), 16) / 2 ^ 48
  return LARGEST_OFFSET * (2 * fraction - 1)
end

return blinding
