-- What is particular to the chains of other samplers: where their names are, and the burn-in that they may begin with.

local File = require "vela.table.read.file"
local errors = require "vela.base.errors"
local files = require "vela.core.files"
local list = require "vela.base.list"
local records = require "vela.core.records"
local subject = require "vela.base.subject"
local weights = require "vela.table.weights"

local chains = {}

-- A row is astray if its ln P lies this far below the median of the chain's second half: a fixed depth, and so many of
-- that half's standard deviations. A draw of a Gaussian does so with a chance below 1e-12, in any number of dimensions.
local DEPTH, DEVIATIONS = 20, 10
local LEAST_SHARE = 1e-6 -- of the weight. Nested sampling begins astray too, but gives those rows next to none.
local LEAST_ROWS = 20

local MOST_HEADER_BYTES = 1 << 18

---anesthetic has a line of names, perhaps one of labels, and one that calls the second column "weights".
---@param file vela.InputFile
---@return vela.Header? header nil for another format
function chains.anesthetic(file)
  local delimiter = file.text:sub(1, MOST_HEADER_BYTES):match '\n[" ]*([,;\t])[" ]*weights'
  if not delimiter then return nil end
  local top = records.split(file.text, { format = "plain", delimiter = delimiter, position = 1, line = 1 }, 3)
  local last = top[2] and top[2][1] == "labels" and top[3] or top[2]
  if not (last and list.equal(last, { "", "weights" }) and top[1][1] == "" and top[1][2] == "") then return nil end
  return { names = list.join(last, list.slice(top[1], 3)), kinds = {}, marks = {}, weights = { "weights" },
    place = { format = "plain", delimiter = delimiter, position = last.next_position, line = last.next_line } }
end

---GetDist, CosmoMC and MontePython name the parameters of root_1.txt, root.1.txt or root.txt in root.paramnames.
---@param file vela.InputFile
---@param width integer of its rows
---@return string[]? names of its columns
function chains.names_beside(file, width)
  local stem = file.path:gsub("%.gz$", ""):match "^(.*)%.txt$"
  local root = stem and list.find({ stem, stem:match "^(.*)[_.]%d+$" }, function(each)
    return files.kind(each .. ".paramnames") == "file"
  end)
  if not root then return nil end
  local beside, names = File.new(root .. ".paramnames"), { "weight", "minuslogpost" }
  beside:load()
  for line in beside:lines() do names[#names + 1] = line.text:match "^%s*([^%s#*][^%s*]*)" end
  if #names ~= width then
    file:refuse("it has %d columns, but %s names %d parameters to follow the weight and the posterior; name the "
      .. "columns, with { names = { ... } }", width, beside.path, #names - 2)
  end
  table.insert(file.sources, beside.sources[1])
  return names
end

---@param ln_p vela.Column with the chain's weights on it
---@return integer? rows before the chain first reaches its usual ln P, if some of them are astray
local function burn_in_of(ln_p)
  local half = #ln_p // 2
  local late = ln_p:take(list.generate(#ln_p - half, function(i) return half + i end))
  local usual, sd = late:median(), late:sd()
  if not sd then return nil end
  local floor = usual - DEPTH - DEVIATIONS * sd
  local last = half
  while last > 0 and not (ln_p[last] and ln_p[last] < floor) do last = last - 1 end
  if last == 0 or ln_p:map(function(value) return value < floor end):mean() < LEAST_SHARE then return nil end
  while last < half and (ln_p[last + 1] or floor) < usual do last = last + 1 end
  return last
end

---@param file vela.InputFile
---@param t vela.Table all its rows
---@param rows integer? how many the user leaves out; unless given, a burn-in is looked for, and told of
---@return vela.Table
function chains.past_burn_in(file, t, rows)
  if rows then
    if rows >= #t then file:refuse("it has %d rows, and a burn_in of %d leaves none", #t, rows) end
    return t:_keep(list.generate(#t - rows, function(i) return rows + i end), "burn-in left out")
  end
  if #t < LEAST_ROWS or subject.name_column(t) then return t end
  local is_sound, ln_p = errors.try(weights.log_probability, t) -- bad weights are refused when they are used
  local found = is_sound and ln_p and burn_in_of(ln_p)
  if found then
    file:note("its first %d rows are burn-in, up to %.0f below the peak in ln P, and spoil every statistic; leave them "
      .. "out with { burn_in = %d }", found, ln_p:max() - ln_p:min(), found)
  end
  return t
end

return chains
