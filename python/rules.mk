# make python       the package, in $(BUILD)/python, for use through PYTHONPATH
# make test-python  its tests, with each of NumPy, PyTorch and CuPy that is installed
# make lint-python  ruff and mypy
#
# The tests and the lint run in a virtual environment, which they make. With `VENV=` they use the
# packages that $(PYTHON) has, and download nothing.

PYTHON ?= python3
VENV ?= $(BUILD)/venv
PYTEST_FLAGS ?=
PACKAGES += python3-dev python3-venv

PYTHON_INCLUDES = -isystem \
    "$(shell "$(PYTHON)" -c 'import sysconfig; print(sysconfig.get_path("include"))')"
$(BUILD)/obj/python/%.c.o: INCLUDES += $(PYTHON_INCLUDES)
tidy/python/%: TIDY_FLAGS.c += $(PYTHON_INCLUDES)

EXTENSION := $(BUILD)/python/shoal/_native.abi3.so
$(EXTENSION): $(call objects,$(wildcard python/native/*.c)) $(BUILD)/libshoal.a
	@mkdir -p $(@D)
	$(CC) -shared -Wl,--exclude-libs,ALL $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/python/shoal/%.py: python/shoal/%.py
	install -Dm644 $< $@

$(VENV)/installed: python/requirements.txt | $(filter deps,$(MAKECMDGOALS))
	"$(PYTHON)" -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

TOOLS := $(if $(VENV),$(VENV)/installed)
RUN_TOOL := "$(if $(VENV),$(VENV)/bin/python,$(PYTHON))" -m
PYTHON_SOURCES := setup.py python/shoal $(wildcard python/bench/*.py python/examples/*.py)

.PHONY: python test-python lint-python
python: $(EXTENSION) $(addprefix $(BUILD)/,$(wildcard python/shoal/*.py))

test-python: python $(TOOLS)
	PYTHONPATH="$(abspath $(BUILD)/python)" $(RUN_TOOL) pytest --quiet $(PYTEST_FLAGS)

lint-python: $(TOOLS)
	$(RUN_TOOL) ruff check --no-cache setup.py python tests/install
	$(RUN_TOOL) ruff format --no-cache --check setup.py python tests/install
	$(RUN_TOOL) mypy --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)
