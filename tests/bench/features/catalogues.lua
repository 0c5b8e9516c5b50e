local list = require "vela.base.list"
local random = require "vela.core.random"
local vela = require "vela"

-- One row in twenty repeats the supernova before it, under another name in every other case.
local function catalogue(size, seed)
  local stream, columns = random.new(seed), {}
  local function add(name, own, is_shared)
    local values = {}
    for i = 1, size do values[i] = i % 20 == 0 and is_shared and values[i - 1] or own(i) end
    columns[name] = values
  end
  add("CID", function(i) return ("s%dn%d"):format(seed, i % 40 == 0 and i - 1 or i) end)
  for name, scale in pairs { RA = 360, DEC = 60, PKMJD = 60000, zHD = 1 } do
    add(name, function() return scale * stream:uniform() end, true)
  end
  for name, sigma in pairs { mB = 0.04, x1 = 0.2, c = 0.03 } do
    add(name, function() return 1 + sigma * stream:normal() end)
    add(name .. "ERR", function() return sigma end)
  end
  for _, name in ipairs { "cov_mB_x1", "cov_mB_c", "cov_x1_c" } do add(name, function() return 5e-4 end) end
  return vela.table(columns)
end

local function run(time, scale)
  local size, options = 20000 * scale, { zero_point = 10.635 }
  local rows, other = catalogue(size, 1), catalogue(size // 10, 2):supernovae(options)
  local sne = time("supernovae", rows.supernovae, rows, options)
  time("audit", function() return tostring(sne:audit()) end)
  time("data.combine", vela.data.combine, { sne, other })
  time("join_nearby", rows.join_nearby, rows, rows:select("RA", "DEC", "PKMJD", "zHD"):with { extra = 1 }
    :take(list.filter(list.numbers(size), function(i) return i % 20 > 0 end)))
  time("with_systematics", sne.with_systematics, sne, { drift = { mB = 0.01 * vela.column "z", c = 0.01 } })
  local hosts = list.map(list.numbers(100 * scale), function(i) return "NGC " .. (i + 1) // 2 end)
  time("data.hosts, of 100 distances", vela.data.hosts, vela.table { host = hosts,
    supernovae = list.map(hosts, function(name) return "sn" .. name:sub(5) end),
      mu = list.map(hosts, function() return 32 + 0.2 * math.random() end),
    sigma = list.filled(#hosts, 0.1) }, { shared_error = 0.02 })
  time("the releases, at their own size", function()
    return vela.data.pantheon_plus():supernovae(), vela.data.cepheid_hosts(), vela.data.host_distances(),
      vela.data.bao "desi_dr2", vela.data.hubble_diagram "union3", vela.data.releases()
  end)
  time("data.union3, likewise", vela.data.union3)
  time("data.ztf_dr2, likewise", vela.data.ztf_dr2)
  time("DES-Dovekie, likewise", vela.data.hubble_diagram, "des_dovekie", { systematics = false })
end

return { USUAL = "a catalogue of 20,000 light curves", run = run }
