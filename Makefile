PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo page test test-all floors platforms lint benchmarks docs samples

demo: $(VENV)/.installed
	$(BIN)/tcs demo

page: $(VENV)/.installed
	$(BIN)/python -m tcs.page output/tcs.html

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -n auto -m "not slow"

test-all: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -n auto

floors: $(VENV)/.installed-dev
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)/floors
	$(BIN)/uv pip install --quiet --python $(VENV)/floors --resolution lowest-direct --editable .
	$(BIN)/uv pip freeze --quiet --python $(VENV)/floors --exclude-editable > $(VENV)/floors/lowest.txt
	$(BIN)/uv pip install --quiet --python $(VENV)/floors --constraint $(VENV)/floors/lowest.txt \
		hypothesis ironcalc marionette-driver openxml-audit pdfplumber playwright pytest pytest-xdist
	$(VENV)/floors/bin/python -m pytest -n auto

platforms: $(VENV)/.installed-dev
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/python -m benchmarks platforms

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks

docs: $(VENV)/.installed
	$(BIN)/python docs/build.py

samples: $(VENV)/.installed
	$(BIN)/python sample_fleets/build.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.installed
