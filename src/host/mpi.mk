# MPI=1 lets batches run across MPI ranks. MPICC compiles the one file that calls MPI, and links.
MPICC ?= mpicc
ifeq ($(MPI),1)
export OMPI_CC := $(CC)
export MPICH_CC := $(CC)
$(OBJ)/host/mpi.o $(VELA): private override CC := $(MPICC)
$(OBJ)/host/mpi.o: private FEATURES += -DVELA_MPI
endif

# Changes only when MPI is switched on or off.
$(OBJ)/mpi.choice: FORCE
	@mkdir -p $(@D)
	@echo '$(if $(filter 1,$(MPI)),$(MPICC),none)' > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
$(OBJ)/host/mpi.o: $(OBJ)/mpi.choice

# Needs Open MPI. It builds a vela of its own, and leaves build/vela as it is.
.PHONY: test-mpi
test-mpi:
	$(MAKE) VARIANT=mpi MPI=1 test SPECS=tests/batch/mpi.lua
