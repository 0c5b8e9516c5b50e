-- Marks are warnings that follow data into every result: each table, model, fit and plot has a
-- sorted list `marks`, takes over those of what it was made from, and shows them wherever it goes.

local check = require "vela.base.check"
local list = require "vela.base.list"

local marks = {
  SIMULATED = "SIMULATED",
  BLINDED = "BLINDED",
  STATISTICAL = "STATISTICAL ERRORS ONLY",
  UNCONVERGED = "NOT CONVERGED",
  INVALID = "NOT A VALID LIKELIHOOD",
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
function marks.has(held, mark) return list.positions(held or {})[mark] ~= nil end

---The marks of this whole run, for outputs such as plots that may be made from bare numbers.
---@return string[]
function marks.of_run()
  return marks.union(require("vela.base.settings").simulated and { marks.SIMULATED } or nil,
    (os.getenv "VELA_BLIND" or "") ~= "" and { marks.BLINDED } or nil)
end

---@param held string[]
---@return string line "[SIMULATED] [BLINDED]\n", or nothing without marks
function marks.banner(held)
  return #held > 0 and "[" .. table.concat(held, "] [") .. "]\n" or ""
end

return marks
