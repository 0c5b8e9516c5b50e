-- The choices of `make deps`, with stand-ins for the package managers that only say how they were called.
local process = require "vela.host.process"
local support = require "support"

local MANAGERS = {
  ["apt-get"] = 'echo "apt-get $*"',
  ["dpkg-query"] = "false",
  sudo = 'echo "sudo $*"',
  brew = '[ "$1" = install ] && echo "brew $*"',
  conda = 'echo "conda $*"; mkdir -p "$VELA_CONDA/conda-meta"',
}

-- machine: the programs that it has, and `groups` and `system`. Gives a function that runs deps.sh there.
local function on(machine)
  local folder, programs = support.folder(), { uname = "echo " .. (machine.system or "Linux"),
    id = ('[ "$1" = -u ] && echo 1000 || echo %s'):format(machine.groups or "astro") }
  for _, name in ipairs(machine) do programs[name] = MANAGERS[name] end
  for name, script in pairs(programs) do
    process.run { "chmod", "+x", support.write(folder .. "/" .. name, "#!/bin/sh\n" .. script) }
  end
  return function(conda_packages)
    local result = process.run { "sh", "-c", [[cd "$1" &&
      for tool in cat grep ln mkdir rm; do ln -sf "$(command -v $tool)" .; done &&
      env -i PATH="$1" VELA_CONDA="$1/packages" /bin/sh "$2" libgsl-dev "$3" lua@5.4]], "sh", folder,
      support.root .. "/src/host/deps.sh", conda_packages or "gsl" }
    assert.same({ 0, "" }, { result.status, result.err })
    return result.out
  end
end

describe("make deps", function()
  it("uses apt for an administrator, or when there is nothing else", function()
    assert.matches("sudo .*install .* libgsl%-dev\n",
      on { "apt-get", "dpkg-query", "sudo", "conda", groups = "astro sudo" }())
    assert.matches("sudo .*install .* libgsl%-dev\n", on { "apt-get", "dpkg-query", "sudo" }())
  end)

  it("uses conda without root, and again only when the list has changed", function()
    local deps = on { "apt-get", "dpkg-query", "sudo", "conda" }
    assert.matches("\nconda create .* conda%-forge gsl\n$", deps())
    assert.equal("", deps())
    assert.matches("\nconda install .* gsl libzip\n$", deps "gsl libzip")
  end)

  it("prefers Homebrew on a Mac", function()
    assert.equal("brew install lua@5.4\n", on { "brew", "conda", system = "Darwin" }())
  end)

  it("lists what is needed where it can install nothing", function()
    assert.matches("micromamba.*libgsl%-dev", on {}())
  end)
end)

describe("the build", function()
  it("passes on no request for OpenMP, which Apple's compiler rejects, nor half of one", function()
    for _, request in ipairs { "-fopenmp", "-Xpreprocessor -fopenmp" } do
      local stand_in = support.file(('echo "-I/openblas %s -lopenblas"'):format(request))
      local result = process.run { "make", "-n", "-C", support.root, "VARIANT=flags", "PKG_CONFIG=sh " .. stand_in,
        "objects", "build/vela-flags" }
      assert.matches("-isystem /openblas -lopenblas", result.out, 1, true)
      assert.is_nil(result.out:find "%-fopenmp%s" or result.out:find "Xpreprocessor")
    end
  end)
end)
