-- Joins two catalogues whose names differ, by position and peak date.

local Fields = require "vela.sn.data.fields"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local fail = require "vela.base.fail"
local identity = require "vela.table.identity"
local joining = require "vela.table.join"
local list = require "vela.base.list"

local nearby = {}

---@alias vela.data.Sighting { row: integer, ra: number, dec: number, peak: number } angles in degrees

---@param t vela.Table
---@param days number|false
---@return vela.data.Sighting[] sightings of the rows that have all they need, by declination
local function sightings_of(t, days)
  local fields, found = Fields.new(t), {}
  if not (fields.sources.ra and fields.sources.dec and (fields.sources.peak or not days)) then
    fail "join_nearby needs the columns ra and dec in both tables, and peak unless { days = false }; rename yours"
  end
  local ra, dec, peak = fields:numbers "ra", fields:numbers "dec", fields:numbers "peak"
  for row = 1, #t do
    if ra[row] and dec[row] and (peak[row] or not days) then
      found[#found + 1] = { row = row, ra = ra[row], dec = dec[row], peak = peak[row] }
    end
  end
  table.sort(found, function(a, b) return a.dec < b.dec end)
  return found
end

---@return table<integer, integer>
local function find_partners(mine, theirs, arcseconds, days)
  local partners, first, radius = {}, 1, arcseconds / 3600
  for _, one in ipairs(mine) do
    while theirs[first] and theirs[first].dec < one.dec - radius do first = first + 1 end
    for k = first, #theirs do
      local other = theirs[k]
      if other.dec > one.dec + radius then break end
      local is_near = identity.separation(one.ra, one.dec, other.ra, other.dec) <= arcseconds
      if is_near and (not days or math.abs(one.peak - other.peak) <= days) then
        if partners[one.row] then
          fail("cannot join: rows %d and %d of the other table are both near row %d; give fewer arcseconds, or cut one",
            partners[one.row], other.row, one.row)
        end
        partners[one.row] = other.row
      end
    end
  end
  return partners
end

---@class vela.NearbyOptions: vela.JoinOptions
---@field arcseconds? number how far apart partners may be; 5 by default
---@field days? number|false how far apart their peaks may be; 5 by default, and false ignores the dates

---Like `join`, but pairs the rows by position and peak date: `a:join_nearby(b, { suffix = "_b" })`.
---@param self vela.Table
---@param other vela.Table
---@param options? vela.NearbyOptions
---@return vela.Table
function nearby.join_nearby(self, other, options)
  check.instance(other, Table, "what is joined")
  options = list.merged({ arcseconds = identity.SAME.arcseconds, days = identity.SAME.days },
    check.options(options, { "arcseconds", "days", "unmatched", "suffix" }, "join_nearby"))
  local days, names = options.days and check.number(options.days, "days"), Fields.new(self):texts "name" or {}
  local arcseconds = check.number(options.arcseconds, "arcseconds")
  return joining.attach(self, other, { keys = {}, label = function(row) return names[row] end,
    partners = find_partners(sightings_of(self, days), sightings_of(other, days), arcseconds, days),
    step = ("join within %g arcseconds%s"):format(options.arcseconds, days and (" and %g days"):format(days) or "") },
    options)
end

return nearby
