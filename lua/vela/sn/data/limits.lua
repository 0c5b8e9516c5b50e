-- The magnitude limits of the surveys in Pantheon+. The release states none, so these are the guesses of Rubin et al.,
-- "Union Through UNITY", for the same surveys. Saved models rest on these numbers: changing one needs a new edition.

local list = require "vela.base.list"

local limits = {}

-- A survey finds supernovae in one band, in which one has the magnitude mB + offset + colour × c. Each is a polynomial
-- in z, fitted to Union3's values for that band.
local R = { offset = { -0.019, -2.29 }, colour = { -1.555, 2.953 } }
local SLOAN_R = { offset = { -0.14, 0.956, -8.558, 10.142 }, colour = { -1.549, 4.614, -2.961, 1.906 } }
local SLOAN_I = { offset = { 0.378, -2.612, 1.859, -0.374 }, colour = { -2.053, 2.059, 1.861, -1.314 } }
local F850LP = { offset = { -0.313, 0.763, -2.567, 1.267 }, colour = { -3.898, 7.149, -5.187, 1.759 } }
local F125W = { offset = { 0.787, -1.936, 0.465 }, colour = { -3.761, 2.458, -0.229 } }
limits.TERMS = 4

---@class (private) vela.SurveyLimit
---@field name string
---@field ids integer[] its values of IDSURVEY
---@field depth number
---@field softness number
---@field band { offset: number[], colour: number[] }

---Union3 lacks Swift, which gets the limit of the other survey of the very brightest. DES gets the mean of its fields'.
---@type vela.SurveyLimit[] from the deepest
limits.SURVEYS = {
  { name = "CANDELS", ids = { 106 }, depth = 26.6, softness = 0.25, band = F125W },
  { name = "HST", ids = { 100, 101 }, depth = 25.7, softness = 0.5, band = F850LP },
  { name = "SNLS", ids = { 4 }, depth = 23.8, softness = 0.5, band = SLOAN_I },
  { name = "DES", ids = { 10 }, depth = 23.25, softness = 0.5, band = SLOAN_I },
  { name = "Pan-STARRS", ids = { 15 }, depth = 22, softness = 0.5, band = SLOAN_R },
  { name = "SDSS", ids = { 1 }, depth = 22, softness = 0.5, band = SLOAN_R },
  { name = "LOWZ", ids = { 50 }, depth = 18.5, softness = 1, band = R },
  { name = "CSP", ids = { 5 }, depth = 18, softness = 1, band = R },
  { name = "Foundation", ids = { 150 }, depth = 17.5, softness = 1, band = R },
  { name = "CfA4", ids = { 65, 66 }, depth = 17.5, softness = 1, band = R },
  { name = "CfA3", ids = { 63, 64 }, depth = 17, softness = 1, band = R },
  { name = "CfA1", ids = { 61 }, depth = 17, softness = 1, band = R },
  { name = "LOSS", ids = { 51, 57 }, depth = 17, softness = 1, band = R },
  { name = "CfA2", ids = { 62 }, depth = 16.5, softness = 1, band = R },
  { name = "CNIa02", ids = { 18 }, depth = 16, softness = 1, band = R },
  { name = "Swift", ids = { 56 }, depth = 16, softness = 1, band = R },
}

---A supernova is in the catalogue if any survey took it, which the deepest is the most likely to have done.
---@param surveys any its values of IDSURVEY, with commas between
---@return vela.SurveyLimit?
function limits.deepest(surveys)
  return (list.find(limits.SURVEYS, function(survey)
    return list.find(survey.ids, function(id) return ("," .. tostring(surveys) .. ","):find("," .. id .. ",") end)
  end))
end

return limits
