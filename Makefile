# Each target sets up its own environment in .venv. It needs Python 3.11 or later.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/vottool predict demo/recordings --language en --metadata demo/speakers.csv --out-dir demo-output --csv demo-output/vot.csv --overwrite
	$(BIN)/vottool report demo-output/vot.csv demo-output --by accent --by category
	$(BIN)/lexaccess predict "p r aa l iy" --top 3

test: .venv/installed-dev
	$(BIN)/python -m pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
