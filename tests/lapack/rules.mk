# LAPACK's own testers, with Shoal behind a shim. These are not part of `make test`.
#
# make test-lapack        on the CPU, in the emulator, and on the GPU if there is one
# make test-lapack-quick  small orders on the CPU
# make test-lapack-cpu SUITES="lu cholesky" TYPES=dz  a part; run.sh names the suites

PACKAGES += liblapack-test libblas-test

SHIM_OBJECTS := $(call objects,$(wildcard tests/lapack/*.c) tests/random_rules.c)

$(BUILD)/lapack/shim.so: $(SHIM_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared $(LDFLAGS) $^ $(LIBS) -o $@

# The emulator is compiled anew: as part of a shared library, and without the sanitizers.
SHIM_EMULATED_CXX = $(EMULATED_CXX) -fPIC -fvisibility=hidden -ftls-model=initial-exec
SHIM_EMULATED_SOURCES := $(CUDA_SOURCES) $(filter-out %_test.cpp,$(wildcard tests/emulator/*.cpp))

$(BUILD)/lapack/%.cu.o: %.cu $(BUILD)/configuration
	@mkdir -p $(@D)
	$(SHIM_EMULATED_CXX) -O1 -fno-exceptions -include prelude.h -x c++ -c $< -o $@

$(BUILD)/lapack/%.cpp.o: %.cpp $(BUILD)/configuration
	@mkdir -p $(@D)
	$(SHIM_EMULATED_CXX) -O3 -c $< -o $@

$(BUILD)/lapack/%.c.o: %.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(COMPILE) -Itests/emulator -c $< -o $@

$(BUILD)/lapack/shim-emulated.so: $(SHIM_OBJECTS) $(SHIM_EMULATED_SOURCES:%=$(BUILD)/lapack/%.o) \
                                  $(call objects,$(CORE_SOURCES) tests/emulator/switch.S)
	$(CXX) -shared $(LDFLAGS) $^ $(CORE_LIBS) -o $@

# The back end, and two lists of orders: for the built-in tuning table, and for random rules.
define run_testers
SHOAL_TEST_BACKEND=$(1) tests/lapack/run.sh $< $(BUILD)/lapack/$@/table "$(2)" $(SUITES)
SHOAL_TEST_BACKEND=$(1) SHOAL_SHIM_SEED=$${SHOAL_SHIM_SEED:-1} \
    tests/lapack/run.sh $< $(BUILD)/lapack/$@/random "$(3)" $(SUITES)
endef

# The orders of LAPACK's own input files; and others, up to the testers' limit.
USUAL_ORDERS := 0 1 2 3 5 10 50
LARGER_ORDERS := 4 7 17 33 132

.PHONY: test-lapack test-lapack-quick test-lapack-cpu test-lapack-emulator test-lapack-gpu
test-lapack: test-lapack-cpu test-lapack-emulator \
             $(if $(filter 1+,$(CUDA)$(if $(GPU_ARCHS),+)),test-lapack-gpu)

# Whether Netlib's eigenvectors pass after hetrd turns on its last bits, and so on the processor.
test-lapack-quick: export EXCEPT := hetrd
test-lapack-quick: $(BUILD)/lapack/shim.so
	$(call run_testers,cpu,0 1 2 5 20,3 17)

test-lapack-cpu: $(BUILD)/lapack/shim.so
	$(call run_testers,cpu,$(USUAL_ORDERS),$(LARGER_ORDERS))

# At order 35 Netlib's own MRRR fails the eigensolvers' tester, without any call of Shoal.
test-lapack-emulator: $(BUILD)/lapack/shim-emulated.so
	$(call run_testers,cuda,0 1 5 18,3 34)

test-lapack-gpu: $(BUILD)/lapack/shim.so
	$(call run_testers,cuda,$(USUAL_ORDERS),$(LARGER_ORDERS))
