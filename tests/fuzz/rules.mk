# make fuzz: libFuzzer on the reader of tuning files, under ASan and UBSan. Its seed is fixed.
# make fuzz FUZZ_FLAGS=-max_total_time=600  searches for longer, from a new seed
# It needs the Debian packages clang-22 and libclang-rt-22-dev.

FUZZ_CC ?= clang-22
FUZZ_FLAGS ?= -seed=1 -runs=10000

# The kernels are those of the plain build: they are not what is fuzzed, and are slow to compile.
FUZZED_SOURCES := $(filter-out kernels/%,$(CORE_SOURCES)) tests/fuzz/tuning_file.c
FUZZ_SANITIZE := -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

$(BUILD)/fuzz/%.c.o: %.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(FUZZ_CC) -std=c23 -D_DEFAULT_SOURCE -I. -Iinclude -MMD -MP -O1 -g $(FUZZ_SANITIZE) -c $< -o $@

$(BUILD)/fuzz/tuning-file: $(FUZZED_SOURCES:%=$(BUILD)/fuzz/%.o) \
        $(call objects,$(filter-out $(FUZZED_SOURCES),$(CORE_SOURCES)) kernels/no_cuda.c)
	$(FUZZ_CC) $(FUZZ_SANITIZE) $(LDFLAGS) $^ $(CORE_LIBS:-fopenmp=-lgomp) -o $@

.PHONY: fuzz
fuzz: $(BUILD)/fuzz/tuning-file
	rm -rf $(BUILD)/fuzz/corpus && mkdir $(BUILD)/fuzz/corpus
	OMP_NUM_THREADS=1 $< -timeout=20 -verbosity=0 -print_final_stats=1 -print_funcs=0 \
	    -artifact_prefix=$(BUILD)/fuzz/ $(FUZZ_FLAGS) $(BUILD)/fuzz/corpus tests/fuzz/seeds
