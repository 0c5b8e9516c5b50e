-- What the specs of tables share.
local support = require "support"
local vela = require "vela"

local tables = {}

function tables.read(text, options) return vela.data.read(support.file(text), options) end

-- The path of a file in tests/table/files.
function tables.fixture(name) return support.root .. "/tests/table/files/" .. name end

-- Asserts that a file with this text is refused, in a message that holds each of the other texts.
function tables.refused(text, ...)
  support.fails(function() tables.read(text) end, "cannot read", ...)
end

-- A table as plain values, for `assert.are.same`.
function tables.contents(t)
  local contents = {}
  for j, name in ipairs(t:names()) do
    contents[j] = { name = name, kind = t:column(name):kind(), rows = #t, values = t:column(name):list() }
  end
  return contents
end

function tables.gzip(text)
  local pipe <close> = assert(io.popen("gzip -c " .. support.quote(support.file(text))))
  return pipe:read "a"
end

-- Keeps the notes of the enclosing `describe` out of the report.
function tables.quietly()
  local busted, settings = require "busted", require "vela.base.settings"
  local was = settings.quiet
  busted.before_each(function() settings.quiet = true end)
  busted.after_each(function() settings.quiet = was end)
end

return tables
