-- The ladder as the release gives it: its rows joined to their part of its covariance.

local cepheids = require "vela.sn.ladder.cepheids"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local rows = require "vela.sn.ladder.rows"

---@param data vela.Table
---@param in_flow (fun(row: table): any)?
---@return integer[]
local function ladder_rows(data, in_flow)
  local calibrator = rows.flags(data, "IS_CALIBRATOR")
  local flow = in_flow ~= nil and rows.passing(data, in_flow, "flow") or rows.flags(data, "USED_IN_SH0ES_HF")
  local kept = {}
  for i = 1, #data do
    if calibrator[i] or flow[i] then kept[#kept + 1] = i end
  end
  return kept
end

---@class vela.LadderOptions
---@field flow? fun(row: table): any chooses the rows besides the calibrators; those with `USED_IN_SH0ES_HF`

---The rows of the distance ladder with their covariance as released, and a column `name` that joins a supernova's
---aliases. A table that already carries a covariance keeps its own.
---@param self vela.Table
---@param options? vela.LadderOptions
---@return vela.Table
local function ladder_of(self, options)
  options = check.options(options, { "flow" }, "ladder")
  if self.meta.audit then
    fail "ladder needs the release's own rows, one a light curve: call it in place of :supernovae()"
  elseif not (self:covariance() or self.meta.release) then
    fail "ladder needs the rows of vela.data.pantheon_plus(), or a table given a covariance by :with_covariance"
  elseif self.meta.dust and not self:covariance() then
    fail "the table's dust was replaced, so the release's covariance no longer fits it: attach its own first"
  end
  local ladder = self:take(ladder_rows(self, options.flow))
  if #ladder == 0 then fail "the table has no calibrators and no rows in the flow" end
  if not ladder:has "name" then ladder = ladder:with { name = require("vela.sn.data.aliases").names(ladder) } end
  if not ladder:covariance() then ladder = cepheids.record(require("vela.sn.data.pantheon").with_covariance(ladder)) end
  local calibrators, flow = rows.rungs(ladder)
  local step = ("ladder: %d calibrator rows and %d in the flow"):format(#calibrators, #flow)
  return ladder:with_meta { history = list.join(self.meta.history or {}, { step }) }
end

return ladder_of
