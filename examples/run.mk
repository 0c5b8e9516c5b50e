# `make run` alone chooses its data by itself, and says which.
RUN := --out build/run examples/model_a.lua

run: $(VELA)
	@if [ -n '$(DATA)' ]; then \
	  echo 'Using the real catalogue in $(DATA)$(if $(VELA_DATA), (VELA_DATA))' >&2; \
	  VELA_DATA='$(DATA)' $(VELA) $(RUN); \
	elif catalogue=$$($(VELA) -e 'require "vela.sn.data.fetch"("pantheon_plus", "Pantheon+SH0ES.dat")'); then \
	  echo "Using the real catalogue $$catalogue" >&2; \
	  $(VELA) $(RUN); \
	else \
	  echo 'No real catalogue: using the SIMULATED stand-in' >&2; \
	  $(VELA) --simulated $(RUN); \
	fi
