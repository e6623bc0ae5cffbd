PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
JS_BIN := node_modules/.bin
JS_READY := node_modules/.installed

.PHONY: install demo test test-plain lint lint-js format
install: $(READY)

$(READY): requirements.lock pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python scripts/install_torch.py
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[dev]"
	touch $@

# Only the checks of the JavaScript need Node.
$(JS_READY): package-lock.json package.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

demo: $(READY)
	$(BIN)/goeswith demo

# Many tests start Python, which may be set to keep no bytecode. And xdist's own order would leave
# the longest test, which is alone in its file, for last.
test: $(READY)
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-plain:
	$(PYTHON) scripts/plain_install.py

lint: $(READY) lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

lint-js: $(JS_READY)
	$(JS_BIN)/eslint --max-warnings 0 src eslint.config.js
	$(JS_BIN)/tsc

format: $(READY) $(JS_READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(JS_BIN)/eslint --fix src eslint.config.js
