# make lint: the format, and the checks of .clang-tidy. It needs CUDA's, MPI's and Python's headers.
# `make tidy/api/queue.c` checks one file.
#
# make check-architectures  compiles the kernels for the GPUs that Shoal is not developed on
# make check-architectures KERNELS="sort.cu gemm_warps.cu"  only some

# Their verdicts change from version to version.
CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22

CODE_FOLDERS := include api vbatched batched kernels aux bench examples tests python/native
CODE := $(sort $(shell find $(wildcard $(CODE_FOLDERS)) -regextype egrep \
                            -regex '.*\.(c|h|cpp|cu|cuh)'))
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c %.cpp %.cu,$(CODE)))

# Clang sees kernels as the emulator does.
TIDY_FLAGS.c := -std=c23 -D_DEFAULT_SOURCE -fopenmp $(CUDA_INCLUDES) -DSHOAL_WITH_CUDA
# glibc 2.36 keeps this macro from Clang.
TIDY_FLAGS.c += '-DCMPLX(x, y)=__builtin_complex((double)(x), (double)(y))'
TIDY_FLAGS.cpp := -std=c++23 -Itests/emulator
# The analyzer explores each template instance anew, so a kernel gets a shorter search.
TIDY_FLAGS.cu := $(TIDY_FLAGS.cpp) -x c++ -include prelude.h \
                 -Xclang -analyzer-config -Xclang max-nodes=10000

MPI_INCLUDES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I mpi))
tidy/examples/mpi/%: TIDY_FLAGS.c += $(MPI_INCLUDES)

.PHONY: lint check-format $(TIDY_TARGETS)
lint: check-format $(TIDY_TARGETS)

check-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(CODE)

# Without carets, clang does not count the warnings that it hides in system headers.
$(TIDY_TARGETS): tidy/%:
	@$(CLANG_TIDY) --quiet $* -- -I. -Iinclude -fno-caret-diagnostics $(TIDY_FLAGS$(suffix $*))

$(BUILD)/architectures/%.o: override CUDA_ARCHS := 80 89 100 120
$(BUILD)/architectures/%.o: kernels/cuda/% $(BUILD)/configuration
	@mkdir -p $(@D)
	$(COMPILE_CUDA) -c $< -o $@

.PHONY: check-architectures
check-architectures: \
    $(patsubst %,$(BUILD)/architectures/%.o,$(or $(KERNELS),$(notdir $(filter %.cu,$(CUDA_SOURCES)))))
