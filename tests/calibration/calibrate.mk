# On the real redshifts and errors where there is a catalogue, and else on the stand-in's.
.PHONY: calibrate
calibrate: $(VELA)
	$(WITH_DATA) $(VELA) $(if $(DATA),,--simulated) --out build/calibrate tests/calibration/model_a.lua $(MOCKS)

.PHONY: calibrate-union3
calibrate-union3: $(VELA)
	$(WITH_DATA) $(VELA) --out build/calibrate tests/calibration/union3.lua $(MOCKS)

.PHONY: test-union3
test-union3: $(VELA)
	$(WITH_DATA) $(VELA) tests/calibration/union3_fits.lua $(SEEDS)
