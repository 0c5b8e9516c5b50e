# Without fused multiply-adds, the metric's products are the same bits on every instruction set.
$(OBJ)/infer/%.o: CODE_GENERATION += -ffp-contract=off
FEATURES += -fopenmp-simd
# clang warns of each such loop that calls libm, and so stays scalar.
FEATURES += -Wno-pass-failed
