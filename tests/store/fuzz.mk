# Damages a saved fit in many ways, and loads it each time.
FUZZ_RUNS ?= 20000

.PHONY: fuzz-saved
fuzz: fuzz-saved
fuzz-saved: $(VELA)
	VELA_FUZZ_RUNS=$(FUZZ_RUNS) $(WITH_DATA) $(VELA) --quiet tests/run.lua --filter=works tests/store/loaded_spec.lua
