---@meta vela.core.salt

---@alias vela.core.Numbers vela.Column|number[]

---Every point is finite, with a positive error.
---@class vela.core.LightCurve
---@field z number heliocentric
---@field mwebv number
---@field count integer of its points
---@field times vela.Column
---@field filters vela.Column places among its survey's
---@field fluxes vela.Column of zero point 27.5
---@field errors vela.Column

---The numbered items are t0, ln x0, x1 and c, and then their covariance by rows. Most problems leave no numbers.
---@class vela.core.LightCurveFit
---@field [integer] number
---@field problem string?
---@field chi2 number
---@field points number
---@field first_phase number
---@field last_phase number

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

---@param surface userdata
---@param surveys userdata[] one for each curve
---@param curves vela.core.LightCurve[]
---@param threads integer
---@param seeks_second_minimum? boolean
---@return vela.core.LightCurveFit[]
function salt.fit(surface, surveys, curves, threads, seeks_second_minimum) end

---@param surface userdata
---@param survey userdata
---@param curve vela.core.LightCurve
---@return vela.Column kept whether its fit takes each point
function salt.kept(surface, survey, curve) end

---Values are missing in a band that lies outside the survey's wavelengths.
---@param surface userdata
---@param survey userdata
---@param curve vela.core.LightCurve
---@param parameters number[] t0, ln x0, x1 and c
---@return vela.Column fluxes
---@return vela.Column errors of the model
---@return vela.Column shared the part of those that a band shares
---@return vela.Column dust a further error that all points share
function salt.predict(surface, survey, curve, parameters) end

return salt
