# `make try-tools` starts each benchmark, fuzzer and long study. One passes if it ends well or outlives TRY_SECONDS.
TRY_SECONDS ?= 10
TRY = $(WITH_DATA) timeout $(TRY_SECONDS) $(VELA) --quiet --out $(abspath build/tried/$(notdir $@))
OUTLIVES = > /dev/null || [ $$? = 124 ]

TRIED_SCRIPTS := $(patsubst %,try/%,$(filter-out %/features_bench.lua,$(wildcard tests/bench/*_bench.lua)) \
  $(wildcard tests/calibration/*.lua))
TRIED_FEATURES := $(patsubst tests/bench/features/%.lua,try/%,$(shell grep -l 'USUAL' tests/bench/features/*.lua))
TRIED_RACES := $(patsubst %,try/%,$(wildcard tests/bench/peers/*.lua))

.PHONY: try-tools try-fuzzers $(TRIED_SCRIPTS) $(TRIED_FEATURES) $(TRIED_RACES)
try-tools: $(TRIED_SCRIPTS) $(TRIED_FEATURES) $(TRIED_RACES) try-fuzzers build/exponentials
	$(TRY) tests/bench/features_bench.lua expressions $(OUTLIVES)

$(TRIED_SCRIPTS): try/%: $(VELA) build/exponentials
	$(TRY) $* $(OUTLIVES)

$(TRIED_FEATURES): try/%: $(VELA)
	$(TRY) tests/bench/features_bench.lua $* 1 $(OUTLIVES)

# The peers take gigabytes to install, so vela's side of each race runs against a mock of them.
$(TRIED_RACES): try/%: $(VELA)
	$(TRY) $* tests/bench/peers/mock_python.sh . $(OUTLIVES)

# With a seed and a count, a change fails or passes alike each time.
try-fuzzers: $(VELA)
	$(MAKE) fuzz FUZZ_OPTIONS='-seed=1 -runs=100' FUZZ_SECONDS=10 FUZZ_RUNS=200
