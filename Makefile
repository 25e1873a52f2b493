# make            the library, shoal-bench and the examples, in $(BUILD)
# make deps       installs what is missing (Debian, Ubuntu)
# make demo       runs the examples and a short bench table
# make test       runs the tests on the CPU, in the emulator, and on the GPU if there is one
# make lint       checks the format, and runs clang-tidy
# make python     the Python package; see docs/python.md
# make install    installs under $(DESTDIR)$(PREFIX); see docs/install.md
# make dist       a source archive of the last commit
#
# CUDA=1 or 0 overrides the search for a GPU. CUDA_ARCHS lists compute capabilities, as "80 90".

version_part = $(shell sed -n 's/^.define SHOAL_VERSION_$(1) //p' include/shoal/version.h)
INTERFACE_VERSION := $(call version_part,MAJOR).$(call version_part,MINOR)
VERSION := $(INTERFACE_VERSION).$(call version_part,PATCH)
SONAME := libshoal.so.$(INTERFACE_VERSION)

BUILD ?= build
CUDA_HOME ?= $(or $(patsubst %/bin/nvcc,%,$(shell command -v nvcc)),/usr/local/cuda)
NVCC ?= $(CUDA_HOME)/bin/nvcc
GPU_ARCHS := $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
                            | sed -n 's/^\([0-9]*\)\.\([0-9]\)$$/\1\2/p'))
CUDA ?= $(if $(GPU_ARCHS),1,0)
CUDA_ARCHS ?= $(or $(GPU_ARCHS),90)

MAKEFLAGS += --no-builtin-rules --jobs=$(shell nproc)
.DELETE_ON_ERROR:
.SECONDARY:

OBJCOPY ?= objcopy
CFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
INCLUDES := -I. -Iinclude
COMPILE = $(CC) -std=c23 -D_DEFAULT_SOURCE $(INCLUDES) $(WARNINGS) -Wpedantic -MMD -MP \
          -fPIC -fvisibility=hidden -fopenmp $(CFLAGS)
# nvcc has no later standard.
COMPILE_CUDA = $(NVCC) -std=c++20 $(INCLUDES) -MMD -MP -O3 \
               $(foreach a,$(CUDA_ARCHS),-gencode arch=compute_$(a),code=sm_$(a)) \
               --compress-mode=size -Xfatbin -compress-all $(if $(WERROR),-Werror all-warnings) \
               $(addprefix -Xcompiler=,$(WARNINGS) -fPIC -fvisibility=hidden -fno-exceptions) \
               $(NVCCFLAGS)

CORE_SOURCES := $(wildcard api/*.c api/flat/*.c vbatched/*.c batched/*.c aux/*.c \
                           kernels/cpu/*.c kernels/cpu/instances/*.c)
CUDA_SOURCES := $(wildcard kernels/cuda/*.c kernels/cuda/*.cu)
objects = $(patsubst %,$(BUILD)/obj/%.o,$(1))

CORE_LIBS := -fopenmp -llapacke -lopenblas -lm
CUDA_INCLUDES := -isystem $(CUDA_HOME)/include
CUDA_RUNTIME := -L$(CUDA_HOME)/lib64 -Wl,-rpath,$(CUDA_HOME)/lib64 -lcudart
ifeq ($(CUDA),1)
LIBRARY_OBJECTS := $(call objects,$(CUDA_SOURCES) $(CORE_SOURCES))
LIBS := $(CORE_LIBS) $(CUDA_RUNTIME) -lstdc++
INCLUDES += $(CUDA_INCLUDES) -DSHOAL_WITH_CUDA
else
LIBRARY_OBJECTS := $(call objects,$(CORE_SOURCES) kernels/no_cuda.c)
LIBS := $(CORE_LIBS)
endif

.PHONY: all demo deps clean
all: $(BUILD)/libshoal.so $(BUILD)/libshoal.a

# Objects depend on this file, which changes when the configuration does.
CONFIGURATION := $(CUDA) $(CUDA_ARCHS) $(CC) $(CFLAGS) $(NVCCFLAGS) $(WERROR)
ifneq ($(file < $(BUILD)/configuration),$(CONFIGURATION))
$(shell mkdir -p $(BUILD))
$(file > $(BUILD)/configuration,$(CONFIGURATION))
endif
# In `make deps test`, nothing is compiled before the packages are there.
$(BUILD)/configuration: | $(filter deps,$(MAKECMDGOALS))

$(BUILD)/obj/%.c.o: %.c $(BUILD)/configuration
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/configuration
	@mkdir -p $(@D)
	$(COMPILE_CUDA) -c $< -o $@

$(BUILD)/obj/%.S.o: %.S
	@mkdir -p $(@D)
	$(CC) -c $< -o $@

$(BUILD)/libshoal.so: $(LIBRARY_OBJECTS)
	$(CC) -shared -Wl,-soname,$(SONAME) $(LDFLAGS) $^ $(LIBS) -o $@
	ln -sf libshoal.so $(BUILD)/$(SONAME)

# One object, so that the internal names can be local, and clash with none of a program's.
$(BUILD)/libshoal.a: $(LIBRARY_OBJECTS)
	$(LD) -r --force-group-allocation $^ -o $(BUILD)/obj/shoal.o
	$(OBJCOPY) --wildcard --keep-global-symbol='shoal_*' $(BUILD)/obj/shoal.o
	$(AR) rcs $@ $(BUILD)/obj/shoal.o

PACKAGES := build-essential pkg-config libopenblas-openmp-dev liblapacke-dev liblapack3 libblas3 \
            libsndfile1-dev libfftw3-dev libsuitesparse-dev libcriterion-dev

# A folder comes before its subfolders, which may use its variables. The emulator's rules are
# included by those of the tests.
include $(sort $(wildcard */rules.mk))
include $(filter-out tests/emulator/%,$(sort $(wildcard examples/*/rules.mk tests/*/rules.mk)))
include $(wildcard .ci/rules.mk)

deps:
	@missing=$$(for p in $(PACKAGES); do \
	    dpkg-query -W -f='$${Status}\n' $$p 2>/dev/null | grep -q 'ok installed' || echo $$p; done); \
	sudo=$$([ $$(id -u) = 0 ] || echo sudo); \
	[ -z "$$missing" ] || { $$sudo apt-get update && $$sudo apt-get install -y $$missing; }

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name venv -prune -o -name '*.d' -print)
