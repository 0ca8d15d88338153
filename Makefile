PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/service
	$(BIN)/gazed demo

test: .venv/tools
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 4 --dist worksteal

lint: .venv/tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/tools
	$(BIN)/python -m benchmarks

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/service: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable .
	$(BIN)/python -m compileall -q service
	touch $@

# The browser tests take jsPsych from npm, and say so when it is missing.
.venv/tools: .venv/service tests/browser/package.json
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable ".[lsl]" --editable clients/python --group dev
	! command -v npm >/dev/null || npm install --prefix tests/browser --no-package-lock --no-audit --no-fund
	touch $@
