PYTHON ?= python3
BIN := .venv/bin
export DO_NOT_TRACK := 1
export BERTSORT_DEMO_DATABASE ?= demo.duckdb
# Many tests start Python, which would otherwise compile the package each time.
unexport PYTHONDONTWRITEBYTECODE
# Each file goes whole to one worker, in the order that tests/conftest.py gives.
ON_TWO_CORES := --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: setup demo lint macros test test-quick test-floors test-newest test-install test-warehouses

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dbt,dev]"
	touch $@

demo: setup
	$(BIN)/dbt build --project-dir . --profiles-dir .
	@$(BIN)/python scripts/show_demo.py $(BERTSORT_DEMO_DATABASE)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Writes macros/generated from the Python that owns its facts.
macros: setup
	$(BIN)/python -m bertsort_sql.dbt.generated_macros macros/generated

# One torch thread a worker: more would fight over the cores.
test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest -rfEs $(ON_TWO_CORES)

QUICK_TESTS := tests/test_architecture.py tests/encoding \
	$(addprefix tests/api/test_,functions.py bert_sort_encoder.py) \
	$(addprefix tests/dictionary/test_,seen_rows.py scoring.py) \
	tests/files/test_csv.py tests/lookup/test_placement.py \
	tests/ordering/rules/test_rules.py tests/ordering/labels tests/seed/test_seed_file.py

# A part of each layer's tests, with neither dbt nor a language model, for use while editing.
test-quick: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest $(ON_TWO_CORES) $(QUICK_TESTS)

.venv-floors/.installed: pyproject.toml constraints.txt floors.txt
	test -x .venv-floors/bin/python || $(PYTHON) -m venv .venv-floors
	.venv-floors/bin/python -m pip install --quiet --constraint constraints.txt \
		--constraint floors.txt --editable ".[dbt,dev]"
	touch $@

# The same tests as `make test`, on the oldest supported libraries.
test-floors: .venv-floors/.installed
	OMP_NUM_THREADS=1 .venv-floors/bin/pytest $(ON_TWO_CORES)

# The newest dbt-core asks for an optional parser that downloads a binary while installing. So its
# other dependencies come with 1.12.0, which takes a parser that has a wheel.
.venv-newest/.installed: pyproject.toml constraints.txt
	test -x .venv-newest/bin/python || $(PYTHON) -m venv .venv-newest
	.venv-newest/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[dbt,dev]"
	.venv-newest/bin/python -m pip install --quiet dbt-core==1.12.0 opentelemetry-api \
		dbt-core-experimental-parser==2.0.0a4
	.venv-newest/bin/python -m pip install --quiet --upgrade --no-deps dbt-core
	touch $@

# The same tests as `make test`, on the newest dbt-core.
test-newest: .venv-newest/.installed
	OMP_NUM_THREADS=1 .venv-newest/bin/pytest $(ON_TWO_CORES)

.venv/.warehouses-installed: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt \
		--editable ".[postgres,spark,warehouse-tests]"
	touch $@

# Programs that cannot share .venv. The first three need micromamba.
FROM_CONDA = micromamba create --quiet --yes --override-channels --channel conda-forge --prefix $(CURDIR)/$@
FROM_PYPI = $(PYTHON) -m venv $@ && $@/bin/python -m pip install --quiet
.engines/trino:
	$(FROM_CONDA) --no-deps trino-server
.engines/mysql:
	$(FROM_CONDA) mysql-server
.engines/libduckdb:
	$(FROM_CONDA) libduckdb
.engines/fusion: | .engines/libduckdb
	$(FROM_PYPI) dbt==2.0.0rc196 || (rm -rf $@; false)
.engines/emulators:
	$(FROM_PYPI) "fakesnow[server]" "snowflake-connector-python<5" bqemulator numpy "sqlglot[c]" \
		duckdb==1.5.5 duckdb-extension-spatial==1.5.5 || (rm -rf $@; false)

ENGINES ?= duckdb postgres spark clickhouse trino snowflake bigquery portable fusion mysql
PROGRAMS = $(filter trino mysql fusion,$(ENGINES)) $(if $(filter snowflake bigquery,$(ENGINES)),emulators)

# Installs, starts and stops each of ENGINES. Needs PostgreSQL's `initdb`, and Java 17 or later.
test-warehouses: .venv/.warehouses-installed $(addprefix .engines/,$(PROGRAMS))
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/warehouses --numprocesses 2 --dist loadgroup --engines="$(ENGINES)"

# Installs the wheel and the last commit into new virtual environments, which takes minutes.
test-install: setup
	$(BIN)/pytest -m install tests/test_install.py
