# make lint: the format, and the checks of .clang-tidy. It needs CUDA's and MPI's headers.
# `make tidy/api/queue.c` checks one file.

# Their verdicts change from version to version.
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14

CODE_FOLDERS := include api vbatched batched kernels aux bench examples tests
CODE := $(sort $(shell find $(wildcard $(CODE_FOLDERS)) -regextype egrep \
                            -regex '.*\.(c|h|cpp|cu|cuh)'))
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c %.cpp %.cu,$(CODE)))

# Clang 14 cannot parse the toolkit's device headers, so it sees kernels as the emulator does.
TIDY_FLAGS.c := -std=c11 -D_DEFAULT_SOURCE -fopenmp $(CUDA_INCLUDES) -DSHOAL_WITH_CUDA
TIDY_FLAGS.cpp := -std=c++17 -Itests/emulator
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
