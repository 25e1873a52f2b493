# The same suites make three programs. shoal-tests has the library as it is built. In
# shoal-tests-emulated the CUDA back end runs on the emulator, and all is sanitized but the CPU's
# vector kernels, which take long to compile. shoal-tests-sanitized has those sanitized too.
#
# SHOAL_TEST_BACKEND=cpu|cuda  the back end under test
# SHOAL_TEST_SCALE=full|small  the long lists of cases, or the emulator's short ones
# SHOAL_TEST_TRIAL=number      only that trial of each test, as a failure prints it
# SHOAL_TEST_EVERY=number      only every so many trials of the long lists
# make test-emulator TEST_FLAGS="--filter 'potrf/*'"  some tests on one back end

include tests/emulator/rules.mk

TEST_SOURCES := $(wildcard tests/*.c tests/harness/*.c tests/routines/*.c)
TEST_LIBS := -lcriterion -llapacke -pthread

sanitized = $(patsubst %,$(BUILD)/sanitized/%.o,$(1))

$(BUILD)/sanitized/%.c.o: %.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(COMPILE) -USHOAL_WITH_CUDA $(SANITIZE) -O1 -g1 -c $< -o $@

$(BUILD)/sanitized/kernels/cpu/instances/%: SANITIZE += $(LIGHTER_CHECKS)

$(BUILD)/shoal-tests: $(call objects,$(TEST_SOURCES)) $(LIBRARY_OBJECTS)
	$(CC) $(LDFLAGS) $^ $(TEST_LIBS) $(LIBS) -o $@

INSTANCE_SOURCES := $(wildcard kernels/cpu/instances/*.c)
EMULATED_TEST_OBJECTS := $(EMULATED_CUDA_OBJECTS) \
    $(call sanitized,$(filter-out $(INSTANCE_SOURCES),$(CORE_SOURCES)) $(TEST_SOURCES))

$(BUILD)/shoal-tests-emulated: $(call objects,$(INSTANCE_SOURCES))
$(BUILD)/shoal-tests-sanitized: $(call sanitized,$(INSTANCE_SOURCES))
$(BUILD)/shoal-tests-emulated $(BUILD)/shoal-tests-sanitized: $(EMULATED_TEST_OBJECTS)
	$(CXX) $(SANITIZE) $(LDFLAGS) $^ $(TEST_LIBS) $(CORE_LIBS) -o $@

# Three threads share most counts out unevenly. They must not spin, since tests run side by side.
run_tests = OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive SHOAL_TEST_BACKEND=$(2) \
            $(BUILD)/$(1) $(TEST_FLAGS)

.PHONY: test test-cpu test-sanitized test-emulator test-gpu
test: $(BUILD)/shoal-tests $(BUILD)/shoal-tests-emulated
	$(call run_tests,shoal-tests,cpu)
	$(call run_tests,shoal-tests-emulated,cuda)
ifeq ($(CUDA)$(if $(GPU_ARCHS),+),1+)
	$(call run_tests,shoal-tests,cuda)
endif

test-cpu: $(BUILD)/shoal-tests
	$(call run_tests,shoal-tests,cpu)

test-sanitized: $(BUILD)/shoal-tests-sanitized
	$(call run_tests,shoal-tests-sanitized,cpu)

test-emulator: $(BUILD)/shoal-tests-emulated
	$(call run_tests,shoal-tests-emulated,cuda)

test-gpu: $(BUILD)/shoal-tests
	$(call run_tests,shoal-tests,cuda)
