# The examples are built as a user's programs would be: on the public header and libshoal.so alone.

BEAMFORMER := $(BUILD)/examples/beamformer
MULTIFRONTAL := $(BUILD)/examples/multifrontal
MUSIC := $(BUILD)/examples/music
RECORDING ?= # a multichannel WAV file for test-examples to run on as well
MATRICES ?= # likewise, a folder of Matrix Market files

EXAMPLES := $(BEAMFORMER) $(MULTIFRONTAL) $(MUSIC)
all: $(EXAMPLES)

$(BUILD)/obj/examples/%.c.o: INCLUDES := -Iinclude

$(BEAMFORMER): $(call objects,$(wildcard examples/beamformer/*.c))
$(BEAMFORMER): EXAMPLE_LIBS := -lsndfile -lfftw3f
$(MULTIFRONTAL): $(call objects,$(wildcard examples/multifrontal/*.c))
$(MULTIFRONTAL): EXAMPLE_LIBS := -lcholmod -lumfpack
$(MUSIC): $(call objects,$(wildcard examples/music/*.c))

$(EXAMPLES): $(call objects,$(wildcard examples/common/*.c)) $(BUILD)/libshoal.so
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $(filter %.o,$^) -L$(BUILD) -Wl,-rpath,'$$ORIGIN/..' \
	    -lshoal $(EXAMPLE_LIBS) -lm -o $@

demo: $(EXAMPLES) $(BUILD)/shoal-bench
	$(BEAMFORMER)
	@echo
	$(MULTIFRONTAL)
	@echo
	$(MUSIC)
	@echo
	$(BUILD)/shoal-bench potrf gesv_nopiv cov_solve --n 8,32

.PHONY: test test-examples
test: test-examples
test-examples: $(EXAMPLES)
	tests/examples/beamformer.sh $(BEAMFORMER) $(RECORDING)
	tests/examples/multifrontal.sh $(MULTIFRONTAL) $(MATRICES)
	tests/examples/music.sh $(MUSIC)
