# The example needs an MPI, so it is built and tested only on request.

MPICC ?= mpicc
MPIEXEC ?= mpiexec
MPI_EXAMPLE := $(BUILD)/examples/mpi

ifneq ($(filter mpi-example test-mpi,$(MAKECMDGOALS)),)
PACKAGES += $(if $(shell command -v $(MPICC)),,mpich libmpich-dev)
endif

$(BUILD)/obj/examples/mpi/%.c.o: private override CC := $(MPICC)
ifeq ($(CUDA),1)
$(BUILD)/obj/examples/mpi/%.c.o: INCLUDES := -Iinclude $(CUDA_INCLUDES) -DSHOAL_WITH_CUDA
$(MPI_EXAMPLE): EXAMPLE_LIBS := $(CUDA_RUNTIME)
endif

$(MPI_EXAMPLE): $(call objects,$(wildcard examples/mpi/*.c examples/common/*.c)) $(BUILD)/libshoal.so
	@mkdir -p $(@D)
	$(MPICC) $(LDFLAGS) $(filter %.o,$^) -L$(BUILD) -Wl,-rpath,'$$ORIGIN/..' \
	    -lshoal $(EXAMPLE_LIBS) -lm -o $@

.PHONY: mpi-example test-mpi
mpi-example: $(MPI_EXAMPLE)
test-mpi: $(MPI_EXAMPLE)
	tests/examples/mpi.sh $(MPI_EXAMPLE) $(MPIEXEC)
