# shoal-bench, and the test of its readers and its exit status.

BENCH_SOURCES := $(filter-out bench/cuda/%,$(wildcard bench/*.c bench/*/*.c))
BENCH_LIBS := -llapacke
ifeq ($(CUDA),1)
BENCH_SOURCES += $(wildcard bench/cuda/*.c bench/cuda/*.cu)
BENCH_LIBS += -lcusolver -lcublas
endif

all: $(BUILD)/shoal-bench

$(BUILD)/shoal-bench: $(call objects,$(BENCH_SOURCES)) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(BENCH_LIBS) $(LIBS) -o $@

.PHONY: test test-bench
test: test-bench
test-bench: $(BUILD)/shoal-bench
	tests/bench/shoal-bench.sh $(BUILD)/shoal-bench

$(BUILD)/findings-test: $(call objects,tests/bench/findings.c \
                               $(filter-out bench/main.c,$(BENCH_SOURCES))) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcriterion $(BENCH_LIBS) $(LIBS) -o $@

.PHONY: test-tune
test: test-tune
test-tune: $(BUILD)/shoal-bench $(BUILD)/findings-test
	$(BUILD)/findings-test
	tests/bench/tune.sh $(BUILD)/shoal-bench

# make plots CSV=results.csv, which needs gnuplot.
.PHONY: plots doc-plots
plots:
	bench/plots.sh "$${CSV:?give the output of shoal-bench --csv, as in make plots CSV=results.csv}" $(BUILD)/plots

doc-plots:
	bench/plots.sh docs/measured/orders.csv docs/measured
