# The entry points. The work is done by the scripts in scripts/project/; docs/development.md has the details.
PYTHON ?= python3
BIN := .venv/bin
# A file stays on one worker, so that what its tests share is built once.
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --durations 10
# What `make bench` times: any patterns and options of `curvebench run`.
BENCH ?= 'amd64-*' openssl libsodium awslc crrl
# What `make regress` compares the working tree with, and any patterns and options of `curvebench compare`.
BASE ?= HEAD~1
REGRESS ?=
# What `make tune` searches, and for how long: see docs/tuning.md.
TUNE ?=

.NOTPARALLEL:
.PHONY: bench sweep regress peers venv system-packages lock generate tune lint format test test-full clean

bench: .venv/run.stamp
	$(BIN)/python scripts/project/peers.py --optional
	@mkdir -p build
	$(BIN)/curvebench run $(BENCH) --page build/bench.html

sweep: .venv/run.stamp
	$(BIN)/python scripts/project/peers.py --optional
	$(BIN)/curvebench run --config full

regress: .venv/run.stamp
	@$(BIN)/curvebench compare --base '$(BASE)' $(REGRESS)

peers: .venv/run.stamp
	$(BIN)/python scripts/project/peers.py

venv: .venv/dev.stamp

.venv/%.stamp: pyproject.toml constraints.txt
	@sh scripts/project/venv.sh '$(PYTHON)' $*
	@touch $@

system-packages:
	@sh scripts/project/system-packages.sh test

lock: venv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
	    pyproject.toml -o constraints.txt

generate: venv
	$(BIN)/python -m curvebench_scripts.generate

tune: venv
	$(BIN)/python -m curvebench_scripts.tune $(TUNE)

lint: venv
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python scripts/project/lint_c.py

format: venv
	$(BIN)/ruff format
	$(BIN)/python scripts/project/lint_c.py --format

test: system-packages lint
	$(BIN)/python scripts/project/peers.py --optional
	$(PYTEST) -m 'not full'

test-full: test
	@sh scripts/project/system-packages.sh test-full
	$(PYTEST) -m full

clean:
	rm -rf .venv build dist .mypy_cache .pytest_cache .ruff_cache
