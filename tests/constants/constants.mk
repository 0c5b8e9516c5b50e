# `make constants` rewrites the kernels' fitted constants; `make test-constants` checks that it would change nothing.
.PHONY: constants test-constants

FITTED := src/sn/kernels/fitted.h

build/constants: $(wildcard tests/constants/*.[ch] src/sn/kernels/*.h src/sn/*.h) src/sn/legendre.c
	@mkdir -p $(@D)
	$(call briefly,compile $@)$(CC) $(C_LANGUAGE) $(WARNINGS) -O2 -fno-math-errno -ffp-contract=off -o $@ \
	  $(filter %.c,$^) $(library_flags)

build/fitted.h: build/constants
	$< > $@

constants: build/fitted.h
	cp $< $(FITTED)

lint: test-constants
test-constants: build/fitted.h
	diff $(FITTED) $<
