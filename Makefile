PYTHON ?= python3
BIN := .venv/bin
LABEL_STUDIO ?= build/label-studio

.PHONY: run test test-platforms lint benchmarks demos screenshot

run: .venv/installed
	$(BIN)/reliability dashboard $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

test-platforms: .venv/installed-dev $(LABEL_STUDIO)/bin/label-studio
	$(BIN)/python -m tests.platforms.label_studio $(LABEL_STUDIO)/bin/label-studio
	$(BIN)/pytest tests/platforms

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed-benchmarks
	$(BIN)/python -m benchmarks $(ARGS)

demos: .venv/installed
	$(BIN)/python demo_data/generate.py

screenshot: .venv/installed-dev
	$(BIN)/python -m tests.browser.screenshot docs/scorecard.png

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(LABEL_STUDIO)/bin/label-studio:
	$(PYTHON) -m venv $(LABEL_STUDIO)
	$(LABEL_STUDIO)/bin/pip install --quiet --no-compile 'label-studio==1.23.*'

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/installed

.venv/installed-benchmarks: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,benchmarks]'
	touch $@ .venv/installed .venv/installed-dev
