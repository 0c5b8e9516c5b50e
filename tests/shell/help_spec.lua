local annotations = require "vela.shell.help.annotations"
local index = require "vela.shell.help.index"
local list = require "vela.base.list"
local support = require "support"
local topics = require "vela.shell.help.topics"

local function help(code)
  local result = support.run { "-e", code }
  return result.out:gsub("%s+", " ") .. result.err
end

local function shows(code, ...)
  local text = help(code)
  for _, part in ipairs { ... } do assert.matches(part, text, 1, true) end
end

-- What an entry's annotations lack, or nil.
local function lack(entry)
  if not entry.block or entry.block.text == "" then return entry.name .. " has no description" end
  local described = list.positions(list.map(entry.block.params, function(param) return param.name:match "[^?]*" end))
  for name in (entry.block.code:match "function[^(]*(%b())" or ""):gmatch "[%w_]+" do
    if not described[name] then return ("%s has no @param for %s"):format(entry.name, name) end
  end
end

describe("the annotations", function()
  it("describe every public function, method and value", function()
    local lacking = {}
    for _, entry in ipairs(topics.entries) do lacking[#lacking + 1] = lack(entry) end
    assert.same({}, lacking)
  end)

  it("give each public table of options a name of its own", function()
    local seen = {}
    for path, blocks in pairs(index.blocks) do
      for _, block in pairs(blocks) do
        local class = index.classes[block.class]
        if class and not class.variable and block.fields[1] then
          assert(not seen[class], ("%s is declared in both %s and %s"):format(class.name, seen[class], path))
          seen[class] = path
        end
      end
    end
    assert.is_not_nil(next(seen))
  end)

  it("would be found lacking without a description or a parameter", function()
    local blocks = annotations.read(support.file "function T:a() end\n---B.\n---@param x any\nfunction T:b(x, y) end")
    assert.equal("a has no description", lack { name = "a", block = blocks[1] })
    assert.equal("b has no @param for y", lack { name = "b", block = blocks[4] })
  end)

  it("cover each method that the public classes have at run time", function()
    local lacking, checked = {}, 0
    for _, holder in ipairs { package.loaded, debug.getregistry() } do
      for _, metatable in pairs(holder) do
        local name = type(metatable) == "table" and rawget(metatable, "__name")
        local class = name and topics.class(name)
        for key, member in pairs(class and metatable or {}) do
          if type(member) == "function" and key:find "^%a" and (debug.getlocal(member, 1) or "self") == "self" then
            checked = checked + 1
            if not topics.entry_of(member) then lacking[#lacking + 1] = class.noun .. ":" .. key end
          end
        end
      end
    end
    assert.same({}, lacking)
    assert.is_true(checked > 40)
  end)

  it("are read with types that hold blanks, and texts that run on", function()
    local block = annotations.read(support.file [[
---One
---sentence.
---@class A: B
---@field f fun(a: number, b: string): any the function
---@field g { x: number }|"a b"? runs
---  on
---@field _hidden number
---Internal:
---@field also_hidden number
local A = {}]])[10]
    assert.same({ "One sentence.", "A", "B" }, { block.text, block.class, block.parents })
    assert.same({ { name = "f", type = "fun(a: number, b: string): any", text = "the function" },
      { name = "g?", type = '{ x: number }|"a b"', text = "runs on" } }, block.fields)
  end)

  it("make doc/reference.md", function()
    assert(support.read(support.root .. "/doc/reference.md") == require "vela.shell.help.reference"(),
      "doc/reference.md is stale: run make reference")
  end)

  it("make a stub for editors that declares all that vela holds", function()
    local stub = assert(load(require "vela.shell.help.stub"(), "stub", "t", {}))()
    for _, entry in ipairs(index.entries) do
      if type(entry.value) == "function" then
        assert.is_function(load("return " .. entry.name, "name", "t", { vela = stub })(), entry.name)
      end
    end
  end)
end)

describe("help", function()
  it("lists what there is", function() shows("help()", "vela.prior", "uniform", "population", "prompt") end)

  it("explains a function, with its options, by value and by name", function()
    shows("help(vela.likelihood.hubble_flow)", "vela.likelihood.hubble_flow(options)", "sigma_v?", "vela.Selection")
    for _, name in ipairs { "hubble_flow", "likelihood.hubble_flow", "vela.likelihood.hubble_flow" } do
      assert.equal(help "help(vela.likelihood.hubble_flow)", help(("help %q"):format(name)))
    end
  end)

  it("explains objects, methods and groups", function()
    shows("help(vela.table { a = { 1 } })", "vela.Table", "table:where")
    shows("help(vela.table { a = { 1 } }.where)", "table:where(test)")
    shows("help 'sne:where'", "table:where(test)")
    shows("help(vela.table { a = { 1 } }:column 'a')", "column:mean")
    shows("help(vela.matrix { { 1 } }.size)", "matrix:size()")
    shows("help(vela.prior)", "vela.prior.normal A Gaussian.")
    shows("help(vela.dust.P23)", "Popovic", "dust:with")
  end)

  it("shows a page of the manual, and searches", function()
    shows("help 'install'", "# Installing")
    shows("help 'gaussian'", "vela.prior.truncated_normal")
  end)

  it("shows the comment on a user's function", function()
    local script = support.file "---Doubles.\n---@param x number any\nlocal function twice(x) end\nhelp(twice)"
    assert.equal("twice(x)\n  Doubles.\n  x  any  [number]\n", support.run { script }.out)
  end)

  it("says so when it has nothing", function()
    shows("help 'unifrom'", '(command line):1: unknown topic "unifrom"; did you mean "uniform"?')
    shows("help(vela.nothing)", "help was given nil")
    shows("help({})", "no help on this table")
    shows("help(string.rep)", "string.rep is Lua's own")
  end)
end)
