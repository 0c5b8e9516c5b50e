-- What the examples of Wojtak & Hjorth, "Consistent extinction model ...", have in common.
local vela = require "vela"
local beside = require "lib.beside"
local layout = require "vela.base.layout"
local list = require "vela.base.list"
local marks = require "vela.base.marks"

local paper = {
  new_dust = vela.dust.P23:with { R_B = 4.3, sigma_R_B = 0.4, gamma = 3.44 },
  cosmology = vela.cosmology.kinematic { q0 = -0.51, j0 = 1 },
  released = vela.data.pantheon_plus():ladder(),
}
paper.repaired = paper.released:repair_siblings()

function paper.with_dust(ladder, dust) return vela.dust.replace(ladder, { from = vela.dust.P23, to = dust }) end

function paper.calibrators(ladder) return ladder:where(function(row) return row.IS_CALIBRATOR == 1 end) end

-- As in the release, a host without a mass counts as light.
function paper.massive(row) return row.HOST_LOGMASS ~= nil and row.HOST_LOGMASS > 10 end

function paper.light(row) return not paper.massive(row) end

function paper.massive_and_red(row) return paper.massive(row) and row.c > 0 end

-- A model's σ(c), scaled to the catalogue's floors as in section 2.3.
function paper.floor(dust, c, host) return 0.83 * dust:floor(c, host) end

function paper.variances(ladder)
  local covariance = ladder:covariance()
  return vela.table({ variance = list.map(ladder, function(_, i) return covariance:get(i, i) end) }):column "variance"
end

-- Eq. 8: the H0 that the flow gives to an M_B.
function paper.H0_of(M_B) return 73 * 10 ^ ((M_B + 19.25) / 5) end

-- The paper used the released covariance even where the new dust model leaves it indefinite.
function paper.fit(ladder) return vela.ladder.fit(ladder, { cosmology = paper.cosmology, indefinite = "allow" }) end

function paper.control_test(ladder, where, among)
  return vela.ladder.control_test(ladder,
    { where = where, among = among, cosmology = paper.cosmology, indefinite = "allow" })
end

-- One row a calibrator: its merged colour, and the M_B that all its rows give with their covariance. As in the control
-- tests, it is `massive` if all its rows are, which the two of 2005df are not.
function paper.supernovae(ladder)
  local function rows_of(sn) return ladder:where(function(row) return row.name == sn.name end) end
  return paper.calibrators(vela.data.pantheon_plus()):supernovae():with {
    c_error = function(sn) return sn.var_c ^ 0.5 end,
    M_B = function(sn) return vela.ladder.fit(rows_of(sn)).M_B end,
    M_B_error = function(sn) return vela.ladder.fit(rows_of(sn)).M_B_error end,
    massive = function(sn) return #rows_of(sn):where(paper.light) == 0 end,
  }
end

-- The names of the calibrators that are in the low-mass bin while a sibling in the same host is in the high one.
function paper.misplaced_siblings()
  local calibrators, names = paper.calibrators(paper.released), {}
  for _, row in calibrators:rows() do
    local siblings = calibrators:where(function(other)
      return other.CEPH_DIST == row.CEPH_DIST and other.name ~= row.name and paper.massive(other)
    end)
    if paper.light(row) and #siblings > 0 and names[#names] ~= row.name then names[#names + 1] = row.name end
  end
  return names
end

-- A table of paper | as published | repaired.
local Comparison = {}
Comparison.__index = Comparison

function paper.comparison(title) return setmetatable({ title = title, lines = {}, marks = {} }, Comparison) end

-- `results` holds a result from each covariance, and `show` turns one into text.
function Comparison:add(label, published, results, show)
  local line = { label, beside.published(published) .. " " }
  for i, result in ipairs(results) do
    local invalid = list.positions(result.marks)[marks.INVALID]
    line[i + 2] = show(result, i) .. (invalid and "*" or " ")
    self.marks, self.invalid = marks.union(self.marks, result.marks), self.invalid or invalid
  end
  table.insert(self.lines, line)
end

function Comparison:__tostring()
  return marks.banner(self.marks)
    .. layout.grid(self.lines, { header = { self.title, "paper ", "as published ", "repaired " }, align = "lrrr" })
    .. (self.invalid and "\n* From a covariance that is not positive definite: not a valid likelihood." or "")
end

-- What `make` gives for the ladder as released, and with its siblings repaired.
function paper.both(make) return { make(paper.released), make(paper.repaired) } end

function paper.sigmas(test) return ("%.2fσ (%d of %d)"):format(test.significance, #test.names, test.pool) end

return paper
