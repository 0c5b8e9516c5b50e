local symbols = require "vela.base.symbols"

describe("symbols", function()
  it("writes known names for gnuplot and for LaTeX", function()
    for name, forms in pairs {
      H0 = { "{/:Italic H}_{0}", [[H_{\mathrm{0}}]] },
      alpha = { "α", [[\alpha]] },
      f_old = { "{/:Italic f}_{old}", [[f_{\mathrm{old}}]] },
      Omega_m = { "Ω_{m}", [[\Omega_{\mathrm{m}}]] },
      ["mu.N4536"] = { "μ_{N4536}", [[\mu_{\mathrm{N4536}}]] },
      ["old_high.tau"] = { [[τ (old\_high)]], [[\tau^{\mathrm{old\_high}}]] },
      ["cal.sigma_M_B"] = { "σ_{{/:Italic M}_{B}} (cal)", [[\sigma_{M_{\mathrm{B}}}^{\mathrm{cal}}]] },
    } do
      assert.are.same(forms, { symbols.gnuplot(name), symbols.latex(name) })
    end
  end)

  it("has none for other names, so that they stay text", function()
    for _, name in ipairs { "m_b_corr", "", "step", "old.step", "a}b.tau", "$x$.H0", "mu.a^b", "a.b.tau" } do
      assert.is_nil(symbols.gnuplot(name))
      assert.is_nil(symbols.latex(name))
    end
  end)
end)
