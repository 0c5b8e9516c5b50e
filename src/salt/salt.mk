# Without fused multiply-adds, a band's sums are the same bits on every instruction set.
$(OBJ)/salt/%.o: CODE_GENERATION += -ffp-contract=off
