# The C samples of the manual.

.PHONY: test test-manual
test: test-manual
test-manual: $(BUILD)/libshoal.so
	CC="$(CC)" tests/manual/samples.sh $(BUILD) $(CUDA_HOME) README.md docs/*.md
