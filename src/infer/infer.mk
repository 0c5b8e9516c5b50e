# Without fused multiply-adds, the metric's products are the same bits on every instruction set.
$(OBJ)/infer/%.o: CODE_GENERATION += -ffp-contract=off
FEATURES += -fopenmp-simd
