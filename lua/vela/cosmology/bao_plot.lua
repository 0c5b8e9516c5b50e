-- BAO distances beside a cosmology's.

local Cosmology = require "vela.cosmology.cosmology"
local Plot = require "vela.plot.plot"
local Table = require "vela.table.table"
local Term = require "vela.model.term"
local annotations = require "vela.plot.annotations"
local band = require "vela.cosmology.band"
local bao = require "vela.cosmology.bao"
local check = require "vela.base.check"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local series = require "vela.plot.series"
local text = require "vela.plot.text"

local PLANCK = { H0 = 67.4, Omega_m = 0.315, omega_b = 0.0224 } -- from Planck 2018 results VI

---@class vela.BaoPlotOptions
---@field data? vela.Table as `vela.likelihood.bao` takes it; the fit's unless given. It may be the first item
---@field fit? vela.Fit with a `bao` term, whose 68 and 95 % are shaded. It may be the first item
---@field cosmology? vela.Cosmology to divide by, with no free value; Planck's flat ΛCDM unless given
---@field r_d? number its sound horizon in Mpc, if it has no `omega_b`

---How far BAO distances lie from a cosmology's, in per cent, with a panel for each kind of distance.
---@param options vela.BaoPlotOptions|vela.Table|vela.Fit
---@return vela.Plot
local function plot_bao(options)
  options = band.options(options, { "cosmology", "r_d" }, "plot.bao")
  local fit = options.fit
  local term = fit and band.term_of(fit, "plot.bao", function(own) return own.name == "bao" end, "bao term")
  local data = check.instance(options.data or term and term.data, Table, "the data of plot.bao") --[[@as vela.Table]]
  local cosmology = Cosmology.of(options.cosmology or Cosmology.new("flat_lcdm", PLANCK), "plot.bao")
  local r_d, kinds, z = options.r_d or cosmology.r_d, bao.kinds(data), data:column "z"
  local function expected(at, own_kinds)
    local ratios = bao.ratios(cosmology, r_d, at, own_kinds)
    return ratios.varies and fail "plot.bao needs a cosmology with no free value" or compile.column(ratios)
  end
  local covariance, scale = bao.covariance(data), 100 / expected(z, kinds)
  local rows = Table.new({ "z", "kind", "residual", "error" }, { z = z, kind = kinds,
    residual = data:column(bao.column(data)) * scale - 100,
    error = covariance:_errors() * scale }, data)
  local range = { 0.7 * z:min(), 1.07 * z:max() }
  local grid = band.grid(column.new(range))
  local fitted = Term.states({ term }, "bao")[1]
  local panels = list.map(list.filter(bao.KINDS, function(kind) return list.contains(kinds, kind) end), function(kind)
    local same = list.filled(#grid, kind)
    local percent = fitted and bao.ratios(fitted.cosmology, fitted.r_d, grid, same) * (100 / expected(grid, same))
    local ratio = text.symbol(kind) .. " / " .. text.symbol "r_d"
    if kind == "F_AP" then ratio = text.symbol "D_M" .. " / " .. text.symbol "D_H" end
    return Plot._new { annotations.rule { y = 0, colour = "black" },
      percent and band.layers(fit, grid, percent - 100, "plot.bao"),
      series.points { data = rows:where(function(row) return row.kind == kind end), x = "z", y = "residual",
        y_error = "error", colour = "blue" },
      x = { "redshift", range = range }, legend = false,
      y = "Δ(" .. ratio .. ") [%]",
      marks = marks.union(fit and fit.marks) }
  end)
  return Plot.panels(list.merged(panels, { columns = 1, share_x = true, size = { 5.6, 0.6 + 1.6 * #panels } }))
end

return plot_bao
