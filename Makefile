PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder
NEWEST := 3.15
COLAB := 3.13
SAMPLE := tests/lectures/test_01_knn.py tests/solutions/test_a1_knn.py \
	tests/staff/scoring/test_warm_worker.py

# uv is much quicker. It does not read pip's settings, such as a mirror, so pip is tried next.
# pip would take a minute to compile the modules, most of which are never imported.
install = { uv --version 2>/dev/null && uv pip install --python $(VENV) $1; } \
	|| $(BIN)/python -m pip install --no-compile $1

# The tests start hundreds of processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab lint quick test all-tests newest newest-sample colab standalone wine manual
.PRECIOUS: build/python%

lab: $(VENV)/installed
	$(BIN)/evalcourse lab

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

quick: lint
	$(PYTEST) -m "not slow"

# Side by side, since mypy uses only one core.
test: $(VENV)/installed-dev
	$(MAKE) --no-print-directory --jobs 2 lint all-tests

all-tests: $(VENV)/installed-dev
	$(PYTEST) $(TESTS)

standalone: $(VENV)/installed-dev
	$(BIN)/python -m tests.benchmarks.standalone $(NOTEBOOKS)

# The tests, on the newest Python and on the newest libraries, which are installed anew each time.
newest: build/python$(NEWEST)
	rm -rf build/newest
	$(MAKE) --no-print-directory all-tests VENV=build/newest PYTHON=$</bin/python

newest-sample:
ifneq ($(shell command -v micromamba),)
	$(MAKE) --no-print-directory newest TESTS="-n0 $(SAMPLE)"
else
	@echo "There is no micromamba, so nothing was run on Python $(NEWEST)."
endif

# Every standalone notebook, on Colab's Python and libraries.
colab: build/python$(COLAB)
	$(MAKE) --no-print-directory standalone VENV=build/colab PYTHON=$</bin/python

wine: $(VENV)/installed-dev
	$(BIN)/python -m tests.install.wine

manual: $(VENV)/installed-dev
	$(BIN)/python -m tests.install.manual

build/python%:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge python=$*

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'evalcourse needs Python 3.11 or newer. Name one: make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Installing evalcourse and its libraries in $(VENV). The first time can take a few minutes."
	@$(call install,--editable .)
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Installing evalcourse and the tools that test it in $(VENV)."
	@$(call install,--editable ".[dev]")
	@touch $@ $(VENV)/installed
