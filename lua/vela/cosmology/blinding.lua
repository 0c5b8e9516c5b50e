-- The secrets that VELA_BLIND adds to distances. They must never be kept in a table or shown.

local background = require "vela.cosmology.background"
local compile = require "vela.model.compile"
local digest = require "vela.core.digest"

local blinding = {}

local LARGEST_OFFSET = 0.25 -- mag, which is 12 % in H0
local USUAL = { Omega_m = 0.315, w0 = -1, wa = 0 }
local LARGEST_CHANGES = { Omega_m = 0.06, w0 = 0.2, wa = 0.6 }

---@param purpose string
---@return number secret from −1 to 1: 0 without a passphrase, else uniform over passphrases
local function secret(purpose)
  local passphrase = os.getenv "VELA_BLIND" or ""
  if passphrase == "" then return 0 end
  return 2 * (tonumber(digest.sha256(purpose .. "\n" .. passphrase):sub(1, 12), 16) / 2 ^ 48) - 1
end

---@return number offset of every calibrator's distance, in magnitudes
function blinding.offset() return LARGEST_OFFSET * secret "vela blinding" end

---How much further a secret cosmology puts supernovae than the usual one does. It vanishes nearby, so H0 keeps its
---own blinding.
---@param z vela.Expression constant, and positive
---@return number|vela.Column shifts in magnitudes
function blinding.shifts(z)
  local other = {}
  for name, largest in pairs(LARGEST_CHANGES) do
    other[name] = USUAL[name] + largest * secret("vela blinding of " .. name)
  end
  return compile.evaluate(background.moduli(other, z, z) - background.moduli(USUAL, z, z))
end

return blinding
