-- Keeps a sampler's state in a folder, so that a killed run goes on to the very same draws.

local check = require "vela.base.check"
local codec = require "vela.store.codec"
local cpu = require "vela.core.cpu"
local disk = require "vela.base.disk"
local fail = require "vela.base.fail"
local files = require "vela.core.files"
local identity = require "vela.store.identity"
local inputs = require "vela.base.inputs"
local list = require "vela.base.list"
local marks = require "vela.base.marks"
local output = require "vela.base.output"
local provenance = require "vela.store.provenance"
local settings = require "vela.base.settings"
local terminal = require "vela.host.terminal"

local FILE, LABEL = "/" .. disk.CHECKPOINT, "checkpoint 1"

-- A kill costs a tenth of the run so far, or LONGEST_GAP seconds; but writing never takes over 5 % of the time.
local LONGEST_GAP, GAPS_PER_RUN, GAP_PER_WRITE = 30, 10, 20

---@class vela.store.Checkpoint: vela.Checkpoint
---@field identity vela.store.Identity
---@field lock vela.core.Lock? none on an MPI rank that only reads
---@field opened number seconds
---@field due number seconds
local Checkpoint = {}
Checkpoint.__index = Checkpoint

-- Taken once a model: a likelihood written in Lua may count its calls, or cache.
local of_models = setmetatable({}, { __mode = "k" }) ---@type table<vela.Model, vela.store.Identity>

---A model that is plain data says all that its draws depend on. One that holds Lua code depends on the whole run.
---@param model vela.Model
---@param run table<string, string|number|boolean>
---@return vela.store.Identity
local function identify(model, run)
  if not of_models[model] then
    local origin, of_run = provenance.of_model(model), not model.joint.has_gradient and identity.of_run() or nil
    of_models[model] = list.merged(of_run, provenance.identity(origin, "priors"), provenance.identity(origin, "data"), {
      ["vela's version"] = settings.version,
      ["the build of vela"] = provenance.build(),
      ["the instruction set"] = cpu.instruction_set(),
      ["the model"] = identity.checksum(model),
      ["the marks"] = table.concat(model.marks, ", "),
      ["the passphrase"] = model.marks[1] and inputs.checksum { kind = "variable", name = marks.PASSPHRASE },
    })
  end
  local facts = list.merged(of_models[model])
  for option, value in pairs(run) do facts["the option " .. option] = value end
  return facts
end

---@param path string the folder
---@param facts vela.store.Identity
---@return vela.RunState? state
local function recall(path, facts)
  local sealed = disk.read(path .. FILE)
  if not sealed then return nil end
  local bytes = disk.unseal(sealed, LABEL) or fail("%s is damaged; remove it to start again", path .. FILE)
  local saved = codec.decode(bytes)
  local changed = provenance.changes(saved.identity, facts) or identity.obstacle(facts)
  if changed then
    fail("the checkpoint in %s is of another run: %s. Name another folder, or remove %s", path, changed, path .. FILE)
  end
  return saved.state
end

---@param name string the folder, as the user gave it
---@param model vela.Model
---@param run table<string, string|number|boolean> the options that fix the draws
---@return vela.store.Checkpoint
function Checkpoint.open(name, model, run)
  local path, facts, now = output.locate(check.text(name, "checkpoint")), identify(model, run), terminal.now()
  local lock, state
  if output.repeating then state = recall(path, facts) else lock, state = disk.claim(path, recall, facts) end
  return setmetatable({ state = state, path = path, identity = facts, lock = lock, opened = now, due = now },
    Checkpoint)
end

---@param state vela.RunState
function Checkpoint:save(state)
  local before = self.state or { journal = {} }
  local is_news = #state.journal > #before.journal or state.sampler and state.sampler ~= before.sampler
  if not (self.lock and is_news) then return end
  local sealed = disk.seal(codec.encode { identity = self.identity, state = state }, LABEL)
  disk.must("write", self.path .. FILE, files.write(self.path .. FILE, sealed))
end

---Saves if it is time to.
---@param get_state fun(): vela.RunState
function Checkpoint:offer(get_state)
  local began = terminal.now()
  if began < self.due then return end
  self:save(get_state())
  local now = terminal.now()
  self.due = now + math.max(math.min((now - self.opened) / GAPS_PER_RUN, LONGEST_GAP), (now - began) * GAP_PER_WRITE)
end

function Checkpoint:__close()
  if self.lock then self.lock:close() end
end

return Checkpoint
