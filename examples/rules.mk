# The examples are built as a user's programs would be: on the public header and libshoal.so alone.

BEAMFORMER := $(BUILD)/examples/beamformer
RECORDING ?= # a multichannel WAV file for test-examples to run on as well

all: $(BEAMFORMER)

$(BUILD)/obj/examples/%.c.o: INCLUDES := -Iinclude

$(BEAMFORMER): $(call objects,$(wildcard examples/beamformer/*.c)) $(BUILD)/libshoal.so
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(filter %.o,$^) -L$(BUILD) -Wl,-rpath,'$$ORIGIN/..' \
	    -lshoal -lsndfile -lfftw3f -lm -o $@

demo: $(BEAMFORMER) $(BUILD)/shoal-bench
	$(BEAMFORMER)
	@echo
	$(BUILD)/shoal-bench potrf gesv_nopiv cov_solve --n 8,32

.PHONY: test test-examples
test: test-examples
test-examples: $(BEAMFORMER)
	tests/examples/beamformer.sh $(BEAMFORMER) $(RECORDING)
