# The CUDA back end compiled for the host, with the emulator that runs it and the emulator's tests.

SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# The stand-in headers go before the toolkit's. Kernels call fma(), which is slow without -march.
EMULATED_CXX = $(CXX) -std=c++23 -Itests/emulator $(INCLUDES) $(WARNINGS) -Wno-unknown-pragmas \
               -MMD -MP -march=native -g1

# The checks left out cost much compile time, and find little that ASan's own do not. Frames have to
# stay on their stacks, since ASan does not know of the fibers.
LIGHTER_CHECKS := -fno-sanitize-address-use-after-scope -fno-sanitize=null,object-size,vptr \
                  --param asan-use-after-return=0
EMULATED_KERNEL_FLAGS := -O1 $(SANITIZE) $(LIGHTER_CHECKS)

# The emulator itself is not instrumented; ASan still checks what it passes to the C library.
EMULATOR_FLAGS := -O3 -fno-builtin-memchr -fno-builtin-memmove

emulated = $(patsubst %,$(BUILD)/emulated/%.o,$(1))
EMULATED_CUDA_OBJECTS := $(call emulated,$(CUDA_SOURCES) $(wildcard tests/emulator/*.cpp)) \
                         $(call objects,tests/emulator/switch.S)

$(BUILD)/emulated/%.cu.o: %.cu $(BUILD)/configuration
	@mkdir -p $(@D)
	$(EMULATED_CXX) $(EMULATED_KERNEL_FLAGS) -fno-exceptions -include prelude.h \
	    -x c++ -c $< -o $@

$(BUILD)/emulated/kernels/cuda/%.c.o: kernels/cuda/%.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(COMPILE) -Itests/emulator $(SANITIZE) -g1 -c $< -o $@

$(call emulated,tests/emulator/self_test.cpp): EMULATOR_FLAGS := $(EMULATED_KERNEL_FLAGS)
$(BUILD)/emulated/%.cpp.o: %.cpp $(BUILD)/configuration
	@mkdir -p $(@D)
	$(EMULATED_CXX) $(EMULATOR_FLAGS) -c $< -o $@
