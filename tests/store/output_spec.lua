local support = require "support"
local digest = require "vela.core.digest"
local files = require "vela.core.files"
local output = require "vela.base.output"
local settings = require "vela.base.settings"

describe("digests", function()
  it("match the test vectors of FIPS 180", function()
    assert.equal("a9993e364706816aba3e25717850c26c9cd0d89d", digest.sha1 "abc")
    assert.equal("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", digest.sha256 "abc")
  end)
end)

describe("a lock", function()
  it("is refused until its holder lets go", function()
    local path = support.folder() .. "/lock"
    local held = assert(files.lock(path))
    assert.is_false(files.lock(path))
    held:close()
    assert(files.lock(path)):close()
  end)
end)

describe("output.write", function()
  it("puts a relative path under --out, making the folders", function()
    local before, folder = settings.out, support.folder()
    finally(function() settings.out = before end)
    settings.out = folder .. "/out/"
    assert.equal(folder .. "/out/a/b.txt", output.write("a/b.txt", { "one\0", "two" }))
    assert.equal("one\0two", support.read(folder .. "/out/a/b.txt"))
    assert.same({ "b.txt" }, files.list(folder .. "/out/a"))
  end)

  it("writes through a link and keeps the mode", function()
    local target = support.file "old"
    assert(os.execute(("chmod 600 %s && ln -s %s %s.link"):format(target, target, target)))
    output.write(target .. ".link", "new")
    assert.equal("new", support.read(target))
    assert.equal("rw-------", require("lfs").attributes(target, "permissions"))
  end)

  it("names the path and the cause of a failure", function()
    local file = support.file "text"
    support.fails(function() output.write(file .. "/below", "") end, file, "Not a directory")
    support.fails(function() output.write(support.folder(), "") end, "cannot write", "Is a directory")
    support.fails(function() output.write("", "") end, "empty")
  end)
end)
