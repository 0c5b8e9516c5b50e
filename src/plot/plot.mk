# The smoothing's loops choose between quotients, which may be vectorised only if no division traps.
$(OBJ)/plot/surface.o: CODE_GENERATION += -fopenmp-simd -fno-trapping-math
