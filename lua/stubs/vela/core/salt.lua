---@meta vela.core.salt

---@alias vela.core.Numbers vela.Column|number[]

---Wavelengths are in Å, and rise.
---@class vela.core.salt
local salt = {}

---@param phases vela.core.Numbers
---@param waves vela.core.Numbers
---@param values vela.core.Numbers
---@return userdata? grid nil unless the rows fill a regular one, of at most 128 phases
function salt.grid(phases, waves, values) end

---@param first userdata the grid of a template
---@param second userdata
---@param waves vela.core.Numbers
---@param dispersion vela.core.Numbers
---@param law_from number
---@param law_to number
---@param law number[] at most 16 coefficients
---@param ... userdata the grids of V00, V01 and V11, and for SALT2 that of their scaling
---@return userdata? surface nil if the templates' grids differ
function salt.surface(first, second, waves, dispersion, law_from, law_to, law, ...) end

---@param waves vela.core.Numbers
---@param transmission vela.core.Numbers
---@param dust_waves vela.core.Numbers
---@param dust vela.core.Numbers magnitudes for a unit of E(B−V)
---@param shift number of the transmission's wavelengths
---@param magnitude number of the standard
---@param standard_waves? vela.core.Numbers
---@param standard? vela.core.Numbers its spectrum; AB unless given
---@return userdata filter
---@return number mean_wave
function salt.filter(waves, transmission, dust_waves, dust, shift, magnitude, standard_waves, standard) end

---@param filters userdata[]
---@param floor number
---@param clip number
---@param first_phase number
---@param last_phase number
---@param least_wave number
---@param greatest_wave number
---@return userdata survey
function salt.survey(filters, floor, clip, first_phase, last_phase, least_wave, greatest_wave) end

---Every point is finite, with a positive error.
---@param survey userdata
---@param z number heliocentric
---@param mwebv number
---@param filters vela.core.Numbers the place of each point's among the survey's
---@param times vela.core.Numbers
---@param fluxes vela.core.Numbers of zero point 27.5
---@param errors vela.core.Numbers
---@return userdata curve
function salt.curve(survey, z, mwebv, filters, times, fluxes, errors) end

---@param surface userdata
---@param curves userdata[]
---@param threads integer
---@param seeks_second_minimum? boolean
---@return vela.Column[] results t0, ln x0, x1 and c; their covariance by rows; χ², the count of points, and their first
---and last phases. They are missing where no minimum was found
---@return table<integer, string> problems by row
function salt.fit(surface, curves, threads, seeks_second_minimum) end

---@param surface userdata
---@param curve userdata
---@return vela.Column kept whether its fit takes each point
function salt.kept(surface, curve) end

---Values are missing in a band that lies outside the survey's wavelengths.
---@param surface userdata
---@param curve userdata
---@param parameters number[] t0, ln x0, x1 and c
---@return vela.Column fluxes
---@return vela.Column errors of the model
---@return vela.Column shared the part of those that a band shares
---@return vela.Column dust a further error that all points share
function salt.predict(surface, curve, parameters) end

return salt
