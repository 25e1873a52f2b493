# make test-mutations  checks that the emulator's suites catch the faults in list.txt
# make test-mutations KERNELS="sort.cu gemm_warps.cu"  only some

# A faulty kernel is compiled without the sanitizers, which is faster. They could only catch more.
.PHONY: test-mutations
test-mutations: $(BUILD)/shoal-tests-emulated
	@COMPILE_KERNEL='$(strip $(filter-out -MMD -MP,$(EMULATED_CXX)) -O1 -g0 \
	                         -fno-exceptions -include prelude.h -x c++)' \
	LINK_TESTS='$(CXX) $(SANITIZE) $(LDFLAGS)' LIBRARIES='$(TEST_LIBS) $(CORE_LIBS)' \
	OBJECTS='$(strip $(EMULATED_TEST_OBJECTS) $(call objects,$(INSTANCE_SOURCES)))' \
	    tests/mutations/run.sh tests/mutations/list.txt $(BUILD) $(KERNELS)
