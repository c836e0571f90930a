PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint

demo: $(READY)
	$(BIN)/longgraph summarize examples/corpus/cool-roofs.pdf --top 4
	$(BIN)/longgraph index examples/corpus -o demo.hsgm
	$(BIN)/longgraph ask demo.hsgm "How much notice must a boat owner give to end the agreement?" --top 2

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
