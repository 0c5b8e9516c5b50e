-- Tables of host galaxies' distances: `host supernovae mu sigma`, with a covariance.

local Matrix = require "vela.table.matrix"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local combine_rows = require "vela.sn.data.host_rows"
local constants = require "vela.cosmology.constants"
local dialects = require "vela.sn.data.dialects"
local fail = require "vela.base.fail"
local linalg = require "vela.core.linalg"
local list = require "vela.base.list"
local reading = require "vela.table.read"
local settings = require "vela.base.settings"
local spellings = require "vela.sn.data.names"

local hosts = {}

local COLUMNS = { "host", "supernovae", "mu", "sigma" }
-- From the Magellanic Clouds to z = 0.2; a distance in megaparsecs or a missing-value code mostly falls outside.
local LEAST_MODULUS, GREATEST_MODULUS = 18, 40
local PECULIAR = 0.003 -- 900 km/s, as a redshift
local HUBBLE_MODULUS = 25 + 5 * math.log(constants.LIGHT_SPEED / constants.REFERENCE_H0, 10) -- of c/H0
local GROUPS, GROUP_ERROR = { "method", "source" }, "sigma_zero_point" -- the columns used unless others are named
local MASER_ERROR = 0.032 -- mag, of the distance to NGC 4258

hosts.split = spellings.split

---@return vela.Table
function hosts.published()
  local file = reading.read(settings.root .. "/data/cepheid_hosts.txt")
  local sigma, first, second = file:column "sigma", file:column "shared_1", file:column "shared_2"
  return file:select(COLUMNS):with_covariance(Matrix._tabulate(#file, function(i, j)
    return i == j and sigma[i] ^ 2 or first[i] * first[j] + second[i] * second[j]
  end))
end

---@return vela.Table
function hosts.cepheids()
  return settings.simulated and require("vela.sn.data.stand_in").release().hosts or hosts.published()
end

---@param given vela.Table
---@param name string
---@return vela.Column
local function column_of(given, name)
  local names = given:names()
  local found = dialects.match(names, name)
  if not found then
    fail("hosts need host, supernovae, mu and sigma; there is no %s among %s", name, table.concat(names, ", "))
  end
  return given:column(found --[[@as string]])
end

---@param given vela.Table
---@return string[] names of each row's host
---@return table<string, string[]> supernovae of each host
local function read_names(given)
  local host_column, listed = column_of(given, "host"), column_of(given, "supernovae")
  local names, supernovae, host_of, first_spelling = {}, {}, {}, {}
  for i = 1, #given do
    local written = tostring(host_column[i] or fail("row %d of the hosts has no host name", i))
    local name = first_spelling[spellings.label_key(written)] or written
    first_spelling[spellings.label_key(written)] = name
    local own = hosts.split(tostring(listed[i] or ""))
    if #own == 0 then fail("host %s has no supernovae", name) end
    names[i], supernovae[name] = name, supernovae[name] or {}
    for _, supernova in ipairs(own) do
      local key = spellings.key(supernova)
      if (host_of[key] or name) ~= name then
        fail("supernova %s is in both %s and %s", supernova, host_of[key], name)
      end
      if not host_of[key] then table.insert(supernovae[name], supernova) end
      host_of[key] = name
    end
  end
  return names, supernovae
end

---@param given vela.Table
---@param names string[]
---@param name string
---@param low number
---@param high number
---@return number[]
local function read_numbers(given, names, name, low, high)
  local values = column_of(given, name)
  return list.map(names, function(host, i)
    local value = values[i]
    if type(value) ~= "number" or not (value > low and value < high) then
      fail("host %s: %s must be in magnitudes, between %g and %g, not %s", host, name, low, high,
        value == nil and "missing" or check.describe(value))
    end
    return value + 0.0
  end)
end

---@param given vela.Table
---@param names string[]
---@param covariance vela.Matrix|string|number[][]
---@return vela.Table given with that covariance
local function with_matrix(given, names, covariance)
  local correlated = given:with_covariance(covariance, type(covariance) == "string" and { kind = "total" } or nil)
  local total = correlated:covariance() --[[@as vela.Matrix]]
  if not linalg.cholesky(total) then fail "the hosts' covariance is not positive definite" end
  if not dialects.match(given:names(), "sigma") then return correlated end
  local errors = total:_errors()
  for i, sigma in ipairs(read_numbers(given, names, "sigma", 0, 5)) do
    if math.abs(errors[i] - sigma) > 0.005 + 0.01 * sigma then
      fail("host %s: sigma is %g but the covariance gives %.3g; the matrix must be the total, in the table's order",
        names[i], sigma, errors[i])
    end
  end
  return correlated
end

---@param given vela.Table
---@param group any
---@return string[] names of the columns that name the groups
local function group_columns(given, group)
  if group == nil then return list.filter(GROUPS, function(name) return given:has(name) end) end
  return list.map(list.is_plain(group) and group or { group }, function(name)
    if type(name) == "string" then return name end
    return fail("group of hosts must be the name of a column, or a list of names, not %s", check.describe(name))
  end)
end

---@param given vela.Table
---@param names string[]
---@param options vela.HostsOptions
---@return fun(i: integer, j: integer): number covariance that two rows have by being in one group
local function within_groups(given, names, options)
  local errors = options.group_error or given:has(GROUP_ERROR) and GROUP_ERROR
  local keys = group_columns(given, options.group or nil)
  if not errors and not options.group then return function() return 0 end end
  if not errors or not keys[1] then
    fail "an error that is shared within groups needs both `group`, the columns that name them, and `group_error`"
  end
  if type(errors) ~= "string" then given, errors = given:with { [GROUP_ERROR] = errors }, GROUP_ERROR end
  local shared = read_numbers(given, names, errors, -1e-9, 5)
  local groups = list.map(names, function(name, i)
    return table.concat(list.map(keys, function(key)
      return spellings.label_key(tostring(given:column(key)[i] or fail("host %s has no %s in row %d", name, key, i)))
    end), "\n")
  end)
  return function(i, j) return groups[i] == groups[j] and shared[i] * shared[j] or 0 end
end

---@param given vela.Table
---@param names string[]
---@param options vela.HostsOptions
---@return vela.Table given with its total covariance
local function with_errors(given, names, options)
  local covariance = options.covariance or given:covariance()
  if (covariance == nil) == (options.shared_error == nil) or covariance and (options.group or options.group_error) then
    fail("say in one way how the hosts' errors are correlated: by a covariance, or by shared_error, the error in mag "
      .. "that they have in common (0 if they are independent)")
  end
  if covariance then return with_matrix(given, names, covariance) end
  local shared, own = check.number(options.shared_error, "shared_error"), read_numbers(given, names, "sigma", 0, 5)
  if shared < 0 then fail("shared_error is %g, and cannot be negative", shared) end
  local in_group = within_groups(given, names, options)
  return given:with_covariance(Matrix._tabulate(#own, function(i, j)
    return shared ^ 2 + in_group(i, j) + (i == j and own[i] ^ 2 or 0)
  end))
end

---@return vela.Table
function hosts.measurements()
  local file = reading.read(settings.root .. "/data/host_distances.txt")
  local rows = with_errors(file, (read_names(file)), { shared_error = MASER_ERROR })
  return rows:with { sigma_own = file:column "sigma", sigma = rows:covariance():_errors() }
end

---@param given vela.Table|string
---@param options? vela.HostsOptions
---@return vela.Table
function hosts.new(given, options)
  options = check.options(options, { "shared_error", "group", "group_error", "covariance" }, "hosts")
  if type(given) == "string" then given = reading.read(given) end
  if #check.instance(given, Table, "the hosts") == 0 then fail "the table of hosts is empty" end
  local names, supernovae = read_names(given)
  local mu = read_numbers(given, names, "mu", LEAST_MODULUS, GREATEST_MODULUS)
  local correlated = with_errors(given, names, options)
  local found = combine_rows(names, mu, correlated:covariance() --[[@as vela.Matrix]])
  return Table.new(COLUMNS, { host = found.hosts, mu = found.mu,
    supernovae = list.map(found.hosts, function(name) return table.concat(supernovae[name], ",") end),
    sigma = found.covariance:_errors(),
  }, { marks = given.marks, meta = list.merged(correlated.meta, { agreement = found.agreement }) })
    :with_covariance(found.covariance)
end

---@param given vela.Table of hosts
---@param catalogue? table<string, string> the supernova of every name and alias
---@return fun(name: string): integer? row_of the host of a supernova, by any of its names
---@return { name: string, row: integer }[] strangers the hosts' supernovae that the catalogue lacks
function hosts.finder(given, catalogue)
  local known_as, rows, strangers = spellings.finder(catalogue or {}), {}, {}
  for row, listed in ipairs(column_of(check.instance(given, Table, "hosts"), "supernovae"):list()) do
    for _, name in ipairs(hosts.split(tostring(listed))) do
      local supernova = known_as(name) or name
      local key = spellings.key(supernova)
      if (rows[key] or row) ~= row then fail("supernova %s is listed in two hosts", supernova) end
      rows[key] = row
      if not known_as(name) then table.insert(strangers, { name = name, row = row }) end
    end
  end
  return function(name) return rows[spellings.key(known_as(name) or name)] end, strangers
end

---Names of one year differ by a letter, so a slip is told from an absent supernova by the redshift.
---@param z number
---@param mu any
local function could_be_at(z, mu)
  local expected = type(mu) == "number" and 10 ^ ((mu - HUBBLE_MODULUS) / 5)
  return not expected or math.abs(z - expected) < PECULIAR + 0.2 * expected
end

---@param name string
---@return boolean whether vela's own tables list it. It is then a real supernova, and no slip for another
local function is_published(name)
  local listed = list.join(hosts.published():column("supernovae"):list(),
    hosts.measurements():column("supernovae"):list())
  return list.contains(list.map(hosts.split(table.concat(listed, ",")), spellings.key), spellings.key(name))
end

---@param given vela.Table
---@param identity vela.data.Identity
---@param z? number[] by row; with it, a listed name that is nearly one of the catalogue's is an error
---@return string[] host_of each row that has one
---@return string[] strangers the hosts' supernovae that the catalogue lacks
function hosts.of_rows(given, identity, z)
  local row_of, strangers = hosts.finder(given, identity.catalogue)
  local names, mu = read_names(given), dialects.match(given:names(), "mu") and column_of(given, "mu") or {}
  local host_of = list.map(identity.names, function(name) return names[row_of(name)] end)
  local function refuse_slip(stranger, redshifts)
    local rows = list.filter(list.numbers(#identity.written), function(row)
      return not host_of[row] and could_be_at(redshifts[row] or 0, mu[stranger.row])
    end)
    local meant = spellings.near(stranger.name, list.map(rows, function(row) return identity.written[row] end))
    if meant and not is_published(stranger.name) then
      fail('host %s lists "%s", which the catalogue lacks; did you mean "%s"? If not, take it off the list',
        names[stranger.row], stranger.name, meant)
    end
  end
  return host_of, list.map(strangers, function(stranger)
    if z then refuse_slip(stranger, z) end
    return stranger.name
  end)
end

return hosts
