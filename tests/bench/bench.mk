.PHONY: bench-peers bench-numpyro bench-surveys

bench: build/exponentials
build/exponentials: tests/bench/exponentials.c src/sn/kernels/vector.h
	$(CC) -Isrc -O2 -march=native -o $@ $<

# The peers come from conda-forge. PEERS may name an environment that already has them.
PEERS ?= $(abspath build/peers)
$(PEERS)/bin/cmdstan:
	micromamba create -y -q -p $(PEERS) -c conda-forge python=3.11 numpyro jax pandas scipy cmdstan

build/stan/model_a: tests/bench/peers/model_a.stan | $(PEERS)/bin/cmdstan
	@mkdir -p $(@D)
	cp $< $@.stan
	micromamba run -p $(PEERS) make -C $(PEERS)/bin/cmdstan MAKEFLAGS= $(abspath $@) \
	  STANCFLAGS=--O1 STAN_CPP_OPTIMS=true STAN_NO_RANGE_CHECKS=true

RACE = $(WITH_DATA) taskset -c 0,1 $(VELA) --quiet --out build/stan tests/bench/peers/race.lua $(PEERS)/bin/python
bench-peers: $(VELA) build/stan/model_a
	$(RACE) $(SEEDS)

# Once the peers are there, `make bench` also sets a gradient beside NumPyro's.
bench: $(if $(wildcard $(PEERS)/bin/python),bench-numpyro)
bench-numpyro: $(VELA) | $(PEERS)/bin/cmdstan
	@$(RACE) gradient

# The independent implementations of dark energy and Union3 are not part of vela. PEER_SCRIPTS names their folder, and
# FIT=fit also samples Union3 in both.
PEER_SCRIPTS ?= $(abspath $(wildcard ../shared/peers))
bench: $(if $(and $(PEER_SCRIPTS),$(wildcard $(PEERS)/bin/python)),bench-surveys)
bench-surveys: $(VELA)
	@$(WITH_DATA) taskset -c 0,1 $(VELA) --quiet tests/bench/peers/surveys.lua $(PEERS)/bin/python $(PEER_SCRIPTS) $(FIT)
