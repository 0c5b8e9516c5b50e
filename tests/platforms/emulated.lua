-- Runs the specs in a vela under qemu, and has those that start vela start it under qemu too.
local settings = require "vela.base.settings"
settings.executable = settings.root .. "/tests/platforms/qemu.sh"
dofile(settings.root .. "/tests/run.lua")
