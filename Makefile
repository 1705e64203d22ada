PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: lab test lint bench install

lab: .venv/.course
	@$(BIN)/rlcourse lab workspace

test: install
	$(BIN)/pytest --numprocesses logical --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install
	$(INSTALL) ".[bench]"
	set -e; for benchmark in benchmarks/[!_]*.py; do echo "== $$benchmark"; $(BIN)/python $$benchmark; done

install: .venv/.installed

.venv/.course: pyproject.toml | $(BIN)/pip
	@echo "Installing the course in .venv. This takes a minute or two, once."
	@$(INSTALL) .
	@touch $@

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) ".[dev]"
	@touch $@ .venv/.course

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("rlcourse needs Python 3.11 or later: try make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -m venv .venv
