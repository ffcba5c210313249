# `make grade` and `make test` set up all that they need in .venv.

PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11 python,\
	$(shell $(name) -c 'import sys; sys.version_info >= (3, 11) and print("$(name)")' 2>/dev/null)))
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

# Some images set it, and then each of the tests' many processes would compile the kit anew.
unexport PYTHONDONTWRITEBYTECODE

# The sample class has a folder of its own, so that it never stands in a real class's way.
OUT ?= $(if $(SUBMISSIONS),grades,grades-sample)

# A path is quoted for the shell, so ~ is expanded here.
path = '$(subst ','\'',$(if $(filter ~/%,$(firstword $(1))),$(subst ~/,$(HOME)/,$(1)),$(1)))'

.PHONY: grade test test-slow test-installs lint handout messages mutants bench pins

grade: .venv/base
	@$(BIN)/queens grade $(call path,$(or $(SUBMISSIONS),examples)) --out $(call path,$(OUT)) $(ARGS)

test: .venv/dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal -m "not installs and not slow" $(ARGS)

test-slow: .venv/dev
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder -m slow $(ARGS)

test-installs: .venv/dev
	$(BIN)/python -m pytest -n 2 -m installs $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --allow-untyped-calls assignment/reinas.py
	$(BIN)/lint-imports --no-cache

handout: .venv/base
	$(BIN)/queens handout --out assignment --force

messages: .venv/base
	$(BIN)/python -m tools.messages $(ARGS)

mutants: .venv/dev
	$(BIN)/queens mutants $(ARGS)

bench: .venv/dev
	$(BIN)/python -m tools.bench $(ARGS)

pins: .venv/base
	$(INSTALL) uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header \
		--no-annotate --upgrade pyproject.toml -o constraints.txt

.venv/pyvenv.cfg:
	@$(if $(PYTHON),,$(error Python 3.11 or later is needed))
	@$(PYTHON) -m venv .venv

.venv/base: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing the kit in .venv" >&2
	@$(INSTALL) -e .
	@$(BIN)/python -m compileall -q grader
	@touch $@

.venv/dev: .venv/base
	@echo "Installing the test tools in .venv" >&2
	@$(INSTALL) -e '.[dev]'
	@touch $@
