-- The scripts of examples/, run as users run them.
local assert = require "luassert"
local support = require "support"

local examples = {}

-- Asserts that the script ends well, and that its fits converge even where it reads their problems itself.
-- options: simulated, seed, and the script's own arguments.
function examples.run(name, options)
  options = options or {}
  local command = { "--quiet", "--seed", support.seed(options.seed or 1), options.simulated and "--simulated" or nil }
  table.insert(command, ("%s/examples/%s"):format(support.root, name))
  for _, argument in ipairs(options.arguments or {}) do table.insert(command, argument) end
  local result = support.run(command)
  assert.equal(0, result.status, result.err)
  assert(not result.out:find("NOT CONVERGED", 1, true), result.out)
  return result
end

return examples
