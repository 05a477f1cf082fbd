PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

# The tests start hundreds of processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: lab lint quick test all-tests

lab: .venv/installed
	$(BIN)/evalcourse lab

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

quick: lint
	$(PYTEST) -m "not slow"

# Side by side, since mypy uses only one core.
test: .venv/installed-dev
	$(MAKE) --no-print-directory --jobs 2 lint all-tests

all-tests: .venv/installed-dev
	$(PYTEST)

.venv/pyvenv.cfg:
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'evalcourse needs Python 3.11 or newer. Name one: make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Most of the installed modules are never imported, and compiling them all takes a minute.
.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	touch $@ .venv/installed
