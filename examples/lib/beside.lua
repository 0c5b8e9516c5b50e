-- Prints any figures beside a paper's, in that paper's form. vela.tabulate does it for means and standard deviations.
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

-- A published value beside a blinded one would give the offset away.
local beside = { is_blinded = marks.has(marks.of_run(), marks.BLINDED) }

function beside.published(text) return beside.is_blinded and "hidden" or text end

function beside.refuse_blinded()
  if beside.is_blinded then error("this figure shows published values of H0, so it needs VELA_BLIND to be unset", 0) end
end

-- "mean ± half the 16–84 % range", as the papers give it.
function beside.measure(fit, name)
  local statistics = fit:summary()[name]
  return layout.measure(statistics.mean, (statistics.p84 - statistics.p16) / 2)
end

-- rows: { what, ours, the paper's }. `...` are the fits or tables behind them, whose marks and problems are shown too.
function beside.rows(title, rows, ...)
  local held, problems = {}, {}
  for _, source in ipairs { ... } do
    held = marks.union(held, source.marks)
    problems = list.join(problems, source.problems or {})
  end
  for _, row in ipairs(rows) do row[3] = beside.published(row[3]) end
  print(marks.banner(held) .. title)
  print(layout.grid(rows, { header = { "", "vela", "paper" }, align = "lrr" }))
  for _, problem in ipairs(list.distinct(problems)) do print(layout.wrap("! " .. problem)) end
  print()
end

-- rows: { a quantity of the fit, the paper's value }. Where the paper gives an upper limit, so does this, at 68 %.
function beside.fit(title, fit, rows)
  beside.rows(title, list.map(rows, function(row)
    local name, published = row[1], row[2]
    local ours = published:find "^<" and ("< %#.3g"):format(fit:quantile(name, 0.68)) or beside.measure(fit, name)
    return { name, ours, published }
  end), fit)
end

return beside
