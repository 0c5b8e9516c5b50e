local support = require "support"
local fits = require "support.fits"
local vela = require "vela"

-- Three draws at mean - sd, mean and mean + sd have just that mean and standard deviation.
local function quantity(name, mean, sd, group)
  return { name = name, draws = { mean - sd, mean, mean + sd }, group = group }
end

describe("vela.tabulate", function()
  local a = fits.make { quantities = { quantity("H0", 71.54, 0.98), quantity("mu.N1", 31, 1, "host moduli") } }
  local b = fits.make { quantities = { quantity("H0", 70.5, 0.5), quantity("x_1", -2e-12, 5e-13) },
    marks = { "SIMULATED" }, converged = false }

  it("writes LaTeX", function()
    assert.equal([[
\begin{tabular}{lcc}
\multicolumn{3}{l}{\textbf{{[}NOT CONVERGED{]} {[}SIMULATED{]}}} \\
\hline
 & A & B \\
\hline
$H_{\mathrm{0}}$ & $71.54 \pm 0.98$ & $70.50 \pm 0.50$ \\
x\_1 &  & $-2.00\times10^{-12} \pm 5.0\times10^{-13}$ \\
\hline
\multicolumn{3}{l}{\footnotesize Posterior mean and standard deviation.} \\
\multicolumn{3}{l}{\footnotesize Fit B did not converge.} \\
\end{tabular}
]], support.read(vela.tabulate { { "A", a }, { "B", b } }:save(support.folder() .. "/fits.tex")))
  end)

  it("writes Markdown, with the rows and the interval asked for", function()
    local tabulation = vela.tabulate { { "A", a }, { "B", b }, names = { "mu.N1", "H0" }, interval = "percentiles" }
    assert.equal([[
[NOT CONVERGED] [SIMULATED]

|  | A | B |
| :-- | --: | --: |
| mu.N1 | 31.00 +0.68 −0.68 |  |
| H0 | 71.54 +0.67 −0.67 | 70.50 +0.34 −0.34 |

Posterior median, with the distances to the 84th and 16th percentiles. Fit B did not converge.
]], support.read(tabulation:save(support.folder() .. "/fits.md")))
    assert.matches("^%[NOT CONVERGED%] %[SIMULATED%]\n.*H0 +71.54 %+0.67 −0.67 .*did%snot%sconverge",
      tostring(tabulation))
  end)

  it("keeps users' text as text", function()
    local text = "[5%] a&b|\\x{}\n<Λ>_$*\xff"
    local tabulation = vela.tabulate { { text, fits.make { quantities = { quantity(text, 1, 1) } } } }
    local latex = [[{[}5\%{]} a\&b\textbar{}\textbackslash{}x\{\} \textless{}$\Lambda$\textgreater{}\_\${*}?]]
    assert.matches(" & " .. latex .. " \\\\\n\\hline\n" .. latex .. " & ", tabulation:latex(), 1, true)
    assert.matches([[| \[5%\] a\&b\|\\x{} \<Λ\>\_\$\*? |]], tabulation:markdown(), 1, true)
  end)

  it("refuses what it cannot set", function()
    support.fails(function() vela.tabulate {} end, "needs fits")
    support.fails(function() vela.tabulate { a } end, "a label and a fit")
    support.fails(function() vela.tabulate { { "A", false } } end, "must be a vela.Fit")
    support.fails(function() vela.tabulate { { "A", a }, names = { "HO" } } end, 'did you mean "H0"')
    support.fails(function() vela.tabulate { { "A", a }, interval = "std" } end, 'did you mean "sd"')
    support.fails(function() vela.tabulate { { "A", a } }:save "fits.txt" end, ".tex or .md")
  end)
end)

describe("draws as CSV", function()
  it("read back exactly, and a name that starts with = is no formula", function()
    local fit = fits.make { quantities = { quantity("x", 0.1, 1 / 3), quantity("=1+1", 1, 1) } }
    local path = fit:draws():save(support.folder() .. "/draws.csv")
    assert.same(fit:draws "x":list(), vela.data.read(path):column "x":list())
    assert.is_nil(support.read(path):find ',"?=')
  end)
end)

describe("published values in a table of fits", function()
  local CODE = [[
    local a, b = vela.parameter("a", vela.prior.normal(5, 1e-9)), vela.parameter("b", vela.prior.normal(0, 1))
    fit = vela.model { parameters = { a, b }, derived = { c = a, d = a, e = a } }:sample { ess = 100 }
    shown = vela.tabulate { { "vela", fit },
      { "paper", { a = "70.50 ± 1.10", c = { 3, 0.2, -0.1 }, d = "< 5 %", e = { 1.5, 0.25 } } } }
  ]]
  local function run(code, passphrase)
    return require "support".run({ "--quiet", "-e", CODE .. code }, { env = { VELA_BLIND = passphrase or false } })
  end

  it("keep their digits, and choose the rows", function()
    local out = run "print(shown, shown:latex())".out
    for _, cell in ipairs { " 70.50 ± 1.10\n", " 3 +0.2 −0.1\n", " < 5 %\n", " 1.5 ± 0.25\n", "& $70.50 \\pm 1.10$",
      "& ${3}^{+0.2}_{-0.1}$", "& \\textless{} 5 \\%" } do
      assert.matches(cell, out, 1, true)
    end
    assert.is_nil(out:find "\nb ")
  end)

  it("are hidden while blinded", function()
    local out = run("print(shown)", "any words").out
    assert.matches("BLINDED.*hidden", out)
    assert.is_nil(out:find "70.50")
  end)

  it("must name quantities of the fits", function()
    assert.matches('unknown quantity "aa"', run 'vela.tabulate { { "vela", fit }, { "paper", { aa = 1 } } }'.err)
    assert.matches("an error in a of paper", run 'vela.tabulate { { "x", fit }, { "paper", { a = { 1, "b" } } } }'.err)
  end)
end)
