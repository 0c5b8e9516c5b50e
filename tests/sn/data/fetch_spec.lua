local files = require "vela.core.files"
local release = require "vela.sn.data.pantheon"
local support = require "support"

-- `git hash-object` gives this id for "hello\n".
local NO_WAITS = 'require("vela.host.worker").wait = function() end ' -- between tries
local FETCH_HELLO = NO_WAITS .. [[require("vela.sn.data.releases").ALL[1].files =
  { { name = "a+b", blob = "ce013625030ba8dba906f756967f9e9ca394464a" } }; require "vela.sn.data.fetch"()]]
local COUNT = { "-e", "print(#vela.data.pantheon_plus())" }

describe("fetch", function()
  local served, server, port

  setup(function()
    served = support.folder()
    server = io.popen(table.concat(require("vela.base.list").map({ support.vela,
      support.root .. "/tests/support/file_server.lua", served }, support.quote), " "))
    port = assert(server:read "n")
  end)

  teardown(function()
    local client = assert(require("socket").connect("127.0.0.1", port))
    client:send "GET /stop HTTP/1.0\r\n\r\n"
    server:close()
    client:close()
  end)

  -- Gives the result and the cache's folder.
  local function run(arguments, options)
    options = options or {}
    local result = support.run(arguments, { cwd = options.home, env = { VELA_DATA = false, no_proxy = "*",
      VELA_OFFLINE = options.offline or false,
      VELA_MIRROR = ("http://127.0.0.1:%d/%s"):format(port, options.path or "") } })
    return result, result.folder .. "/.cache/vela/pantheon_plus"
  end

  local function assert_failed(message, result, cache)
    assert.equal(1, result.status)
    assert.matches(message, result.err, 1, true)
    assert.same({}, files.list(cache) or {})
  end

  it("puts a checked file in the cache, downloads it once, and replaces a damaged one", function()
    support.write(served .. "/a+b", "hello\n")
    local result, cache = run { "-e", FETCH_HELLO }
    assert.same({ 0, cache .. "/a+b\n", { "a+b" } }, { result.status, result.out, files.list(cache) })
    assert.equal(0, run({ "-e", FETCH_HELLO }, { home = result.folder, offline = "1" }).status)
    support.write(cache .. "/a+b", "hell")
    run({ "-e", FETCH_HELLO }, { home = result.folder })
    assert.equal("hello\n", support.read(cache .. "/a+b"))
  end)

  it("keeps nothing that is absent, cut short or different", function()
    assert_failed("404", run { "fetch" })
    support.write(served .. "/a+b", "hello\n")
    assert_failed("could not download", run({ "-e", FETCH_HELLO }, { path = "cut/cut/cut" }))
    support.write(served .. "/" .. release.CATALOGUE, "CID zHD\n")
    assert_failed("is not the released file", run { "-e", NO_WAITS .. 'require "vela.sn.data.fetch"()' })
  end)

  it("tries a broken download again, but not a file that is not there", function()
    support.write(served .. "/a+b", "hello\n")
    for _, faults in ipairs { "cut/busy", "silent/unmeasured" } do
      local result, cache = run({ "-e", FETCH_HELLO }, { path = faults })
      assert.equal(2, select(2, result.err:gsub("trying again", "")), result.err)
      assert.equal("hello\n", support.read(cache .. "/a+b"))
    end
    os.remove(served .. "/a+b")
    assert.not_matches("trying again", run({ "-e", FETCH_HELLO }).err)
  end)

  it("gets many files together, and goes on after a break with those that it lacks", function()
    local script = [[local releases = require "vela.sn.data.releases"
      releases.ALL[1].files = require("vela.base.list").generate(70, function(i)
        return { name = "inner/" .. i, blob = releases.blob_id("file " .. i) }
      end)
      require "vela.sn.data.fetch"()]]
    for i = 1, 69 do support.write(served .. "/" .. i, "file " .. i) end
    local broken, cache = run { "-e", script }
    assert.matches("could not download .*inner/70", broken.err)
    assert.same({ 69, { "inner" } }, { #files.list(cache .. "/inner"), files.list(cache) })
    for i = 1, 69 do os.remove(served .. "/" .. i) end
    support.write(served .. "/70", "file 70")
    local result = run({ "-e", script }, { home = broken.folder })
    assert.same({ 0, cache .. "\n", "file 70" }, { result.status, result.out, support.read(cache .. "/inner/70") })
  end)

  support.with_data("has the pins of the light curves and the surfaces", function(folder)
    local releases, count = require "vela.sn.data.releases", 0
    for _, name in ipairs { "pantheon_plus_photometry", "salt3" } do
      for _, file in ipairs(releases.named(name).files) do
        assert.equal(file.blob, releases.blob_id(support.read(("%s/%s/%s"):format(folder, name, file.name))))
        count = count + 1
      end
    end
    assert.equal(1461, count)
  end)

  it("is forbidden by VELA_OFFLINE", function()
    support.write(served .. "/a+b", "hello\n")
    assert_failed("VELA_OFFLINE forbids", run({ "-e", FETCH_HELLO }, { offline = "1" }))
  end)

  support.with_data("accepts the real catalogue, which scripts then find", function(folder)
    support.write(served .. "/" .. release.CATALOGUE, support.read(folder .. "/pantheon_plus/" .. release.CATALOGUE))
    local result = run { "fetch" }
    assert.matches("could not download .*STAT%%2BSYS.cov", result.err)
    assert.equal("1701\n", run(COUNT, { home = result.folder }).out)
  end)

  support.with_data("takes Union3 by its long name, and keeps it by a short one", function(folder)
    support.write(served .. "/" .. require("vela.sn.data.releases").named("union3").files[1].remote,
      support.read(folder .. "/union3/inputs.pickle"))
    local result = run { "fetch", "union3" }
    assert.same({ "inputs.pickle" }, files.list(result.folder .. "/.cache/vela/union3"), result.err)
    assert.equal("2087\n", run({ "-e", "print(#vela.data.union3())" }, { home = result.folder }).out)
    assert.matches('did you mean "union3"', run({ "fetch", "union" }).err)
  end)

  support.with_data("takes ZTF DR2", function(folder)
    support.write(served .. "/ZTF_G25.csv", support.read(folder .. "/ztf_dr2/ZTF_G25.csv"))
    local result = run { "fetch", "ztf_dr2" }
    assert.equal("932\n", run({ "-e", "print(#vela.data.ztf_dr2())" }, { home = result.folder }).out, result.err)
  end)
end)

describe("finding the release", function()
  local function folder_with(inside, rows)
    local folder = support.folder()
    files.make_folders(folder .. inside)
    support.write(folder .. inside .. "/" .. release.CATALOGUE, "CID zHD\n" .. ("a 0.1\n"):rep(rows))
    return folder
  end

  it("looks in VELA_DATA, then in the cache", function()
    local data, cache = folder_with("/pantheon_plus", 1), folder_with("/vela/pantheon_plus", 2)
    assert.equal("1\n", support.run(COUNT, { env = { VELA_DATA = data, XDG_CACHE_HOME = cache } }).out)
    assert.equal("2\n", support.run(COUNT, { env = { VELA_DATA = support.folder(), XDG_CACHE_HOME = cache } }).out)
  end)

  it("fails without data, and names both ways out", function()
    local result = support.run(COUNT, { env = { VELA_DATA = "/nowhere" } })
    assert.same({ 1, "" }, { result.status, result.out })
    assert.matches("/nowhere/pantheon_plus.*vela fetch.*%-%-simulated", result.err)
  end)
end)
