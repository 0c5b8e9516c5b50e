-- Marks are warnings that follow data into every result: each table, model, fit and plot has a
-- sorted list `marks`, takes over those of what it was made from, and shows them wherever it goes.

local check = require "vela.base.check"
local list = require "vela.base.list"
local settings = require "vela.base.settings"

local marks = {
  SIMULATED = "SIMULATED",
  BLINDED = "BLINDED",
  STATISTICAL = "STATISTICAL ERRORS ONLY",
  UNCONVERGED = "NOT CONVERGED",
  INVALID = "NOT A VALID LIKELIHOOD",
  MISFIT = "MODEL DOES NOT FIT",
  CONFLICT = "LIKELIHOODS CONFLICT",
  PASSPHRASE = "VELA_BLIND", -- the variable that marks a run BLINDED
}

---@param ... string[]|nil
---@return string[]
function marks.union(...)
  local found = {}
  for i = 1, select("#", ...) do
    for _, mark in ipairs(select(i, ...) or {}) do found[check.text(mark, "a mark")] = true end
  end
  return list.keys(found)
end

---@param held string[]?
---@param mark string
---@return boolean
function marks.has(held, mark) return list.contains(held or {}, mark) end

---The marks of this whole run, for outputs such as plots that may be made from bare numbers.
---@return string[]
function marks.of_run()
  local held = {}
  if (os.getenv(marks.PASSPHRASE) or "") ~= "" then table.insert(held, marks.BLINDED) end
  if settings.simulated then table.insert(held, marks.SIMULATED) end
  return held
end

---@param text string
---@param held string[]
---@return string line the first of a file
function marks.heading(text, held) return held[1] and text .. " " .. marks.banner(held) or text .. "\n" end

---@param held string[]
---@return string line "[SIMULATED] [BLINDED]\n", or nothing without marks
function marks.banner(held)
  return #held > 0 and "[" .. table.concat(held, "] [") .. "]\n" or ""
end

return marks
