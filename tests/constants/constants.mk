# `make constants` rewrites the fitted constants; `make test-constants` checks that it would change nothing.
.PHONY: constants test-constants

FITTED := src/sn/kernels/fitted.h
TAIL_SERIES := src/model/operations/tail_series.h
RECOMBINATION := lua/vela/cosmology/recombination_fit.lua

build/constants: $(wildcard tests/constants/*.[ch] src/sn/kernels/*.h src/sn/*.h) src/sn/legendre.c
	@mkdir -p $(@D)
	$(call briefly,compile $@)$(CC) $(C_LANGUAGE) $(WARNINGS) -O2 -fno-math-errno -ffp-contract=off -o $@ \
	  $(filter %.c,$^) $(library_flags)

build/fitted.h: build/constants
	$< > $@

build/recombination_fit.lua: $(VELA) FORCE
	$(VELA) --quiet tests/constants/recombination.lua > $@

constants: build/fitted.h build/recombination_fit.lua
	cp build/fitted.h $(FITTED)
	build/constants tail > $(TAIL_SERIES)
	cp build/recombination_fit.lua $(RECOMBINATION)

lint: test-constants
test-constants: build/fitted.h build/recombination_fit.lua
	diff $(FITTED) build/fitted.h
	build/constants tail | diff $(TAIL_SERIES) -
	diff $(RECOMBINATION) build/recombination_fit.lua
