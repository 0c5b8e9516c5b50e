# `make figures` draws the papers' figures into build/figures; SIMULATED=1 draws them from the stand-in.
FIGURES ?= $(sort $(wildcard examples/figures/*.lua))
FIGURE_RUNS := $(FIGURES:%=%.run)

.PHONY: figures $(FIGURE_RUNS)
figures: $(FIGURE_RUNS)

$(FIGURE_RUNS): %.run: % $(VELA)
	$(if $(DATA),VELA_DATA='$(DATA)') $(VELA) $(if $(filter-out 0,$(SIMULATED)),--simulated) --out build/figures $<
