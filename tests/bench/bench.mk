.PHONY: bench-peers

bench: build/exponentials
build/exponentials: tests/bench/exponentials.c src/sn/kernels/vector.h
	$(CC) -Isrc -O2 -march=native -o $@ $<

# The peers come from conda-forge. PEERS may name an environment that already has them.
PEERS ?= $(abspath build/peers)
$(PEERS)/bin/cmdstan:
	micromamba create -y -q -p $(PEERS) -c conda-forge python=3.11 numpyro jax cmdstan

build/stan/model_a: tests/bench/peers/model_a.stan | $(PEERS)/bin/cmdstan
	@mkdir -p $(@D)
	cp $< $@.stan
	micromamba run -p $(PEERS) make -C $(PEERS)/bin/cmdstan MAKEFLAGS= $(abspath $@) \
	  STANCFLAGS=--O1 STAN_CPP_OPTIMS=true STAN_NO_RANGE_CHECKS=true

bench-peers: $(VELA) build/stan/model_a
	$(WITH_DATA) taskset -c 0,1 $(VELA) --quiet --out build/stan tests/bench/peers/race.lua $(PEERS)/bin/python
