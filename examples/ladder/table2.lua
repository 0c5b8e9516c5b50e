-- Table 2 of Wojtak & Hjorth, "Consistent extinction model ...": the ladder before and after the change of dust model.
local vela = require "vela"
local measure = require("vela.base.layout").measure
local paper = require "lib.extinction"

local results = paper.comparison "Table 2"
local baseline = paper.both(function(ladder) return paper.fit(paper.calibrators(ladder)) end)

local function M_B(fit) return measure(fit.M_B, fit.M_B_error) end
local function chi2(fit) return ("%.2f"):format(fit.chi2) end

local function add(name, dust, published)
  local ladders = paper.both(function(ladder) return paper.with_dust(ladder, dust) end)
  local alone = { paper.fit(paper.calibrators(ladders[1])), paper.fit(paper.calibrators(ladders[2])) }
  local joint = { paper.fit(ladders[1]), paper.fit(ladders[2]) }
  results:add(name .. ", calibrators: M_B", published[1], alone, M_B)
  results:add("  H0 by eq. 8", published[2], alone, function(fit)
    return measure(paper.H0_of(fit.M_B), paper.H0_of(fit.M_B) * fit.M_B_error * math.log(10) / 5)
  end)
  results:add("  χ²", published[3], alone, chi2)
  results:add("  ΔBIC", published[4], alone, function(fit, i) return ("%.1f"):format(fit.bic - baseline[i].bic) end)
  results:add(name .. ", with the flow: M_B", published[5], joint, M_B)
  results:add("  H0", published[6], joint, function(fit) return measure(fit.H0, fit.H0_error) end)
  results:add("  χ²", published[7], joint, chi2)
  if require("lib.beside").is_blinded then return end
  results:add("  from Planck", published[8], joint, function(fit) return ("%.1fσ"):format(vela.tension(fit)) end)
end

add("P23", vela.dust.P23,
  { "-19.249 ± 0.03", "73.0 ± 1.0", "57.1", "0", "-19.248 ± 0.03", "73.4 ± 1.0", "300.1", "5.2σ" })
add("New", paper.new_dust,
  { "-19.338 ± 0.03", "70.1 ± 1.0", "48.7", "-11.0", "-19.334 ± 0.03", "70.5 ± 1.0", "285.5", "2.8σ" })
print(results)
