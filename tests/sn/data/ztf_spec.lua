local files = require "vela.core.files"
local support = require "support"
local tables = require "support.tables"
local vela = require "vela"

describe("ZTF DR2", function()
  tables.quietly()

  support.with_data("has every cell in its own column, redshifts in the CMB frame, and its own zero point", function()
    local sne = vela.data.ztf_dr2()
    assert.equal(932, #sne)
    assert.equal(10.502, sne.meta.zero_point)
    assert.same({ c = { -0.2, 0.8 }, x1 = { -3, 3 } }, sne.meta.nature.cuts)
    for _, name in ipairs { "log_mass", "host_colour", "local_colour" } do
      assert.same({ 932, 932 }, { sne:column(name):count(), sne:column(name .. "_err"):count() })
    end
    assert.is_true(sne:column "log_mass":min() > 4 and sne:column "log_mass":max() < 12)
    assert.equal(55, #sne:where(function(sn) return not (sn.sub_type and sn.iau_name) end))
    local dipole = (1 + sne:column "z") / (1 + sne:column "z_hel") - 1
    support.near(369.82 / 299792.458, dipole:max(), 2e-5)
  end)

  it("refuses another file of its name, and has no stand-in", function()
    local folder, command = support.folder(), { "-e", "vela.data.ztf_dr2()" }
    files.make_folders(folder .. "/ztf_dr2")
    support.write(folder .. "/ztf_dr2/ZTF_G25.csv", "ztfname zHD\na 0.1\n")
    assert.matches("not the file that `vela fetch ztf_dr2` gives", support.run(command,
      { env = { VELA_DATA = folder } }).err)
    assert.matches("no stand%-in", support.run { "--simulated", table.unpack(command) }.err)
  end)

  support.with_data("gives the independent implementation's ln L", function()
    local sne = vela.data.ztf_dr2()
      :where(function(sn) return sn.sn_type == "snia-cosmo" and not (sn.sub_type or ""):find "^91" end)
      :without { "ZTF20abafzxx", "ZTF18aaxxfah", "ZTF19aafwrhf", "ZTF19aarlefl" }
    local red = vela.host_population("red",
      { log_mass = 10.4, sigma_log_mass = 0.6, host_colour = 1.2, sigma_host_colour = 0.2, rho = 0.4 })
    local low = vela.population("low", { M_B = -19.5, sigma_M_B = 0.08, X1 = -1.15, sigma_X1 = 0.7, c_int = -0.07,
      sigma_c_int = 0.04, alpha = 0.23, beta = 2, tau = 0.13, R_B = 3.1, sigma_R_B = 0.4, host = red })
    local high_red = low:with("high_red", { M_B = -19.35, X1 = 0.3, alpha = 0.15, tau = 0.25 })
    local high = high_red:with("high", { tau = 0.1, R_B = 3.8,
      host = red:with("blue", { log_mass = 9.3, host_colour = 0.8 }) })
    assert.equal(817, #sne)
    support.near(-1221.37, vela.model { vela.likelihood.hubble_flow { data = sne, H0 = 70,
      mixture = { { 0.45, low }, { 0.55 * 0.7, high }, { 0.55 * 0.3, high_red } } } }:log_likelihood {}, 0.05)
  end)
end)
