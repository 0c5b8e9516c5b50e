# Nothing reads the floating-point flags, and without them a loop with a choice in it can be vectorised.
$(OBJ)/model/%.o: CODE_GENERATION += -fno-trapping-math
