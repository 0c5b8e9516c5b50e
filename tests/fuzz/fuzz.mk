# `make fuzz` runs libFuzzer on each parser, and `make fuzz-NAME` on one. It needs clang.
# The inputs that it keeps, and any that fails, go in build/fuzz/.
# Leaks are looked for at exit only: after a single input, Lua's garbage passes for one.
FUZZ_SECONDS ?= 60
FUZZ_OPTIONS ?=
FUZZ_BYTES := 1024
fuzz-fits: FUZZ_BYTES := 11520
fuzz-kcor: FUZZ_BYTES := 20160
FUZZ_TARGETS := $(addprefix fuzz-,plain fitres ecsv vizier ipac cds numpy fits covariance packed \
  photometry kcor surface)
FUZZ_SOURCES := tests/fuzz/harness.c $(wildcard src/table/*.c src/platform/*.c src/salt/*.c) \
  $(patsubst %,src/%.c,host/blas host/system host/terminal model/product model/quadratic model/symmetric \
    model/semiseparable model/solver infer/workers) \
  $(patsubst %,src/sn/%.c,neighbours measurement merge) \
  $(patsubst %,src/bind/%.c,catalogue column column_math digest files fits json linalg matrix node numpy records source \
    salt spelling zip)

.PHONY: fuzz $(FUZZ_TARGETS)
fuzz: $(FUZZ_TARGETS)

build/vela-fuzz: $(FUZZ_SOURCES) $(wildcard src/table/*.h src/bind/*.h)
	@mkdir -p $(@D)
	clang $(C_LANGUAGE) $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	  -o $@ $(FUZZ_SOURCES) $(library_flags)

$(FUZZ_TARGETS): fuzz-%: build/vela-fuzz
	@mkdir -p build/fuzz/$*
	VELA_FUZZ=$* $< -max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_BYTES) -timeout=10 -verbosity=0 -print_funcs=0 \
	  $(FUZZ_OPTIONS) -detect_leaks=0 -print_final_stats=1 -artifact_prefix=build/fuzz/$*- build/fuzz/$*
