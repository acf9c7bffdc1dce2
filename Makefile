# Needs Python 3.14, git and make. Everything is installed in .venv.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: install demo test lint docs

install: .venv/.installed  ## Install Backstory, with its bytecode so that it starts fast

demo: install  ## Index a small vault, and show a search, a `why` and an as-of answer
	@$(BIN)/backstory demo

test: .venv/.installed-dev  ## Run the tests, but for the slow ones
	$(BIN)/pytest -m "not slow" $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p backstory
	$(BIN)/lint-imports

docs: .venv/.installed-dev  ## Write the generated pages again
	$(BIN)/python tests/interfaces/reference.py
	$(BIN)/python tests/analysts/pages.py

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --editable .
	$(BIN)/python -m compileall -q .pkg/backstory/*.py graph ingest cli cypher
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --editable '.[dev]'
	@touch $@
