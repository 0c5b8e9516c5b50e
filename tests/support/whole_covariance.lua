-- Builds a data folder with a covariance of all 1701 rows: the ladder's block, and made-up entries around it.
local vela = require "vela"

local whole = { SHARED = 1e-5 }

function whole.variance(row_number) return 0.02 + row_number * 1e-5 end

-- `folder` must exist, and be empty.
function whole.write(folder)
  local release = require "vela.sn.data.pantheon"
  local rows, block = vela.data.pantheon_plus(), vela.data.pantheon_plus():ladder():covariance()
  local places, count, lines = {}, 0, { #rows .. "\n" }
  for i, row in rows:rows() do
    if row.IS_CALIBRATOR == 1 or row.USED_IN_SH0ES_HF == 1 then count, places[i] = count + 1, count + 1 end
  end
  local shared = ("%.8f"):format(whole.SHARED)
  for i = 1, #rows do
    local entries = {}
    for j = 1, #rows do
      entries[j] = places[i] and places[j] and ("%.17g"):format(block:get(places[i], places[j]))
        or i == j and ("%.8f"):format(whole.variance(i)) or shared
    end
    lines[i + 1] = table.concat(entries, "\n") .. "\n"
  end
  local output, catalogue <close> = require "vela.base.output", assert(io.open(rows.meta.sources[1].path, "rb"))
  output.write(folder .. "/pantheon_plus/" .. release.CATALOGUE, catalogue:read "a")
  output.write(folder .. "/pantheon_plus/" .. release.COVARIANCE, lines)
end

return whole
