PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo check test lint lowest wine bench gallery setup setup-dev

demo: setup
	$(BIN)/lightrender fade-motion

# Compiling first matters if PYTHONDONTWRITEBYTECODE is set: each process that a test starts would otherwise compile again.
check test: lint
	$(BIN)/python -m compileall -q render
	$(BIN)/pytest -n 2 --dist worksteal -q $(SELECTION)

# The quick tier, for every edit. `is_slow` in tests/conftest.py has the rule.
check: SELECTION := -m "not slow"

lint: setup-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Tests the oldest dependency versions that pyproject.toml allows, in a temporary environment.
lowest: setup
	$(BIN)/python tools/lowest.py

# Tests the Windows wheels with Windows Python under Wine. It needs micromamba, and is not part of CI.
wine: .venv/installed-dev
	@sh tools/system-packages.sh gl wine
	bash tools/wine.sh

# `make bench ONLY=fade_motion` runs a single benchmark.
bench: setup-dev
	$(BIN)/python -m bench $(ONLY)

gallery: setup
	$(BIN)/python tools/gallery.py

setup: .venv/installed
	@sh tools/system-packages.sh gl

setup-dev: .venv/installed-dev node_modules/installed
	@sh tools/system-packages.sh gl chromium fonts

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lightrender needs Python 3.11 or newer: make PYTHON=...")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh tools/system-packages.sh venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

# Node is needed only for linting and tests, not to run the lab.
node_modules/installed: package.json
	@sh tools/system-packages.sh node
	npm install --silent --no-audit --no-fund
	@touch $@
