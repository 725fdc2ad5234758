# Needs Python 3.11+, Java 17+ and make. Everything else is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/.runnable
READY := .venv/.ready
# uv does not read pip's settings, so it is handed the index that pip would use.
PIP_INDEX_URL ?= $(shell $(BIN)/python -m pip config get global.index-url 2>/dev/null)
export UV_DEFAULT_INDEX ?= $(PIP_INDEX_URL)
SEAWEED := $(CURDIR)/.venv/seaweedfs

.PHONY: install demo test test-quick test-packaging test-thorough test-gateway test-servers \
	test-faults test-producers test-standalone test-catalog test-jars test-connect test-s3 bench bench-week \
	lint format constraints clean

install: $(READY)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "nirboard needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# The product alone, and the product with the tools to test it.
$(RUNNABLE): EXTRAS :=
$(READY): EXTRAS := [dev]
$(RUNNABLE) $(READY): pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraint constraints.txt --editable '.$(EXTRAS)'
	$(BIN)/python -m compileall -q lib
	touch $@ $(RUNNABLE)

demo: $(RUNNABLE)
	$(BIN)/nirboard demo

# One worker has the Spark session, and the other takes the tests that need none.
test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

# Everything that needs no Spark.
test-quick: $(READY)
	$(BIN)/pytest -m 'not (spark or packaging or thorough or gateway or servers or cluster or faults or producers)'

# A wheel and a git install, each in a new environment outside the checkout, and spark-submit.
test-packaging: $(READY)
	$(BIN)/pytest -m packaging

# The long simulations, and most tests that run whole commands on a lake.
test-thorough: $(READY)
	$(BIN)/pytest -m thorough --numprocesses 2 --dist loadfile

# A real LiteLLM proxy; a real MLflow server; processes that are killed, starved and raced.
test-gateway test-servers test-faults: test-%: $(READY)
	$(BIN)/pytest -m $*

# The newest SDKs and tracers talk to a mock model, and nirboard reads what they wrote.
test-producers: $(READY)
	$(BIN)/pytest -m producers

# A master with two workers; a Hive catalog; Delta's jars from a folder; a Spark Connect server.
test-standalone test-catalog test-jars test-connect: test-%: $(READY)
	$(BIN)/pytest -m cluster tests/cluster/test_$*.py

test-s3: $(SEAWEED)/bin/weed
	PATH="$$PATH:$(SEAWEED)/bin" $(BIN)/pytest -m cluster tests/cluster/test_s3.py

$(SEAWEED)/bin/weed: | $(READY)
	micromamba create --yes --quiet --prefix $(SEAWEED) --channel conda-forge seaweedfs

# Every ratio in benchmarks/README.md. It takes about 50 minutes on two cores, and 15 GB of disk.
bench: $(READY)
	$(BIN)/python -m benchmarks.speed

# Only the simulated week of 128,000 sessions, which is most of that.
bench-week: $(READY)
	$(BIN)/python -m benchmarks.speed week

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

.PHONY: docs
docs: $(READY)
	$(BIN)/python docs/command_reference.py

# The file holds versions and no addresses, so it serves any index.
constraints: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

clean:
	rm -rf .venv dist nirboard-demo nirboard-demo-logs
