-- A fit as a person reads it.

local convergence = require "vela.fit.convergence"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local modes = require "vela.fit.modes"
local quantities = require "vela.model.quantities"

local HEADER = { "", "mean", "sd", "16 %", "84 %", "ESS bulk", "ESS tail", "R-hat" }

---@param value number?
---@return string
local function whole(value) return value and ("%d"):format(math.floor(value)) or "-" end

---@param name string
---@param s vela.Statistics
---@return string[]
local function row(name, s)
  return { name, layout.number(s.mean, s.sd), layout.number(s.sd, s.sd), layout.number(s.p16, s.sd),
    layout.number(s.p84, s.sd), whole(s.ess_bulk), whole(s.ess_tail), convergence.show_rhat(s.rhat) }
end

---@return string text the worst diagnostics among `some`
local function worst_of(some, summary)
  local rhat, ess = 0, math.huge
  for _, quantity in ipairs(some) do
    local statistics = summary[quantity.name]
    if statistics.rhat then
      rhat, ess = math.max(rhat, statistics.rhat), math.min(ess, convergence.least_ess(statistics))
    end
  end
  return rhat > 0 and ("R-hat ≤ %.3f, ESS ≥ %s"):format(rhat, whole(ess)) or "no diagnostics"
end

---The time taken is left out, so that one seed always prints the same.
---@param fit vela.Fit
---@return string
local function headline(fit)
  local run, draws = fit.run, #fit:draws() // fit.chains
  if run.method == "ensemble" then
    return ("Ensemble sampler: %d × %d walkers, %d draws an ensemble, seed %d"):format(fit.chains, run.walkers, draws,
      run.seed)
  end
  return ("NUTS: %s of %d draws, seed %d"):format(layout.counted(fit.chains, "chain"), draws, run.seed)
end

---@param fit vela.Fit
---@param found vela.FitMode[]
---@param summary table<string, vela.Statistics>
---@return string
local function about_modes(fit, found, summary)
  local texts = modes.describe(fit.quantities, list.map(found, function(mode) return mode.means end),
    function(name) return summary[name].sd end)
  local rows = list.map(found, function(mode, k) return { "", ("%.0f %%"):format(100 * mode.weight), texts[k] } end)
  local heading = ("The posterior has %d modes, and the figures above cover them all (see fit.modes):"):format(#found)
  return layout.wrap(heading) .. "\n" .. layout.grid(rows, { align = "lrl" })
end

---@param found vela.Chi2[]
---@return string
local function about_chi2(found)
  local texts = list.map(found, function(own) return ("%s %.1f for %d"):format(own.term, own.chi2, own.rows) end)
  return layout.wrap(("Median χ² of the draws, and rows: %s."):format(list.some(texts, nil, "; ")))
end

---@param fit vela.Fit
---@return string
local function report(fit)
  local lines, summary = { marks.banner(fit.marks) .. headline(fit) }, fit:summary()
  if #fit:draws() > 0 then
    local shown, folded = quantities.fold(fit.quantities)
    local rows = list.map(shown, function(quantity) return row(quantity.name, summary[quantity.name]) end)
    lines[#lines + 1] = layout.grid(rows, { header = HEADER, align = "lrrrrrrr" })
    for _, group in ipairs(folded) do
      lines[#lines + 1] = layout.wrap(("%d %s (%s) are in fit:summary()."):format(#group, group[1].group,
        worst_of(group, summary)))
    end
  end
  local record = fit:_record()
  lines[#lines + 1] = record.modes and about_modes(fit, record.modes, summary)
  lines[#lines + 1] = fit.run.chi2 and about_chi2(fit.run.chi2)
  if record.converged then
    lines[#lines + 1] = ("Converged: %s%s."):format(worst_of(fit.quantities, summary),
      fit.run.method == "nuts" and fit.run.divergences == 0 and ", no divergences" or "")
  end
  for _, problem in ipairs(record.problems) do lines[#lines + 1] = layout.wrap("WARNING: " .. problem) end
  return table.concat(lines, "\n")
end

return report
