PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PROVIDER := tests/oidc_provider

.PHONY: run test lint

run: .venv/installed
	$(BIN)/python manage.py serve --demo --port $(PORT)

# Three workers keep two cores busy while a test waits. Without cached bytecode, each server that
# a test starts would compile the whole product again.
test: .venv/installed-dev $(PROVIDER)/node_modules/.package-lock.json
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 3 --dist worksteal -rfEs

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one with PYTHON=, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -r requirements-dev.txt
	@touch $@

# The OpenID provider of the single sign-on tests, which are skipped where there is no Node.js.
$(PROVIDER)/node_modules/.package-lock.json: $(PROVIDER)/package-lock.json
	if command -v npm >/dev/null; then cd $(PROVIDER) && npm ci --ignore-scripts --no-audit --no-fund --loglevel error; fi
