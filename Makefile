PYTHON ?= python3
export PYTHON
BIN = .venv/bin
SERVE = $(BIN)/python -m http.server --bind 127.0.0.1 --directory site
# Each core has a process of tests already, so BLAS's own threads would only wait for one another.
# The tests start hundreds of processes, and under PYTHONDONTWRITEBYTECODE each would compile the package again.
PYTEST = trap 'find icc_report -name __pycache__ -prune -exec rm -r {} +' EXIT; \
	$(BIN)/python -m compileall -q -j 0 icc_report && OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist loadgroup

.PHONY: demo test quick golden lint docs reference bench findings fuzz validate accessible wheel messages system-demo system-test

demo: .venv/installed  ## The sample's report, in out/
	$(BIN)/icc-report build sample_items.yaml -o out/sample.html -o out/sample.pdf -o out/sample.docx

test: system-test .venv/developing
	$(PYTEST)

quick: .venv/developing  ## The tests that are not marked slow
	$(PYTEST) -m "not slow"

golden: .venv/developing  ## Rewrite tests/golden after a change that you meant; then read its diff
	$(BIN)/pytest -q tests/project/test_golden.py --rewrite-golden

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

wheel: system-test .venv/developing
	scripts/check-wheel.sh

docs: .venv/developing  ## The documentation site, in site/, served if run in a terminal; the commands of docs/gallery.md make its gallery
	rm -rf docs/gallery
	sed -n '/^```sh/,/^```$$/{/^```/!p;}' docs/gallery.md | PATH="$(BIN):$$PATH" sh -e
	$(BIN)/zensical build --strict --clean
	@echo "The site is in site/. Its search needs a server: $(SERVE)"
	@if [ -t 0 ] && [ -t 1 ]; then $(SERVE); fi

reference: .venv/developing  ## Rewrite the generated tables of the manual
	$(BIN)/python scripts/reference.py

bench: system-test .venv/installed  ## The figures of docs/speed.md; takes about half an hour
	$(BIN)/python -m pip install --quiet -e '.[bench]'
	$(BIN)/python benchmarks/reports.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/parts.py
	$(BIN)/python benchmarks/sittings.py
	$(BIN)/python benchmarks/calibration.py
	$(BIN)/python benchmarks/long_tests.py
	$(BIN)/python benchmarks/exports.py
	$(BIN)/python benchmarks/groups.py
	$(BIN)/python benchmarks/scoring.py

findings: .venv/installed  ## The error rates of docs/validation.md; takes about half an hour
	$(BIN)/python -m pip install --quiet -e '.[bench]'
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/findings.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/wrong_labels.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/coverage_of_errors.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/fairness.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/drift.py

fuzz: .venv/developing  ## Damaged files against each reader, for half a minute each
	$(BIN)/python tests/fuzz.py 30

validate: .venv/installed .r/installed  ## Our numbers against R's mirt and TAM; SEED=N repeats a run
	$(BIN)/python validation/run.py $(SEED:%=--seed %)

accessible: system-test .venv/installed .verapdf/installed  ## Each kind of PDF against PDF/UA-1, with veraPDF
	$(BIN)/python validation/accessible.py micromamba run --prefix "$(CURDIR)/.verapdf" verapdf

messages: .venv/developing  ## Every translatable message, as the start of a new language
	mkdir -p out
	$(BIN)/pybabel -q extract -F pyproject.toml -o out/messages.pot .

system-demo system-test:
	@scripts/system-packages.sh $(@:system-%=%)

.venv/installed: pyproject.toml | system-demo
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/developing: .venv/installed
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@

.r/installed:
	@command -v micromamba >/dev/null || { echo "This needs micromamba on the PATH, to install R, mirt and TAM \
	from conda-forge into .r/. Install micromamba, and run this again." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.r" --override-channels --channel conda-forge r-mirt r-tam r-jsonlite
	touch $@

.verapdf/installed:
	@command -v micromamba >/dev/null || { echo "This needs micromamba on the PATH, to install veraPDF \
	from conda-forge into .verapdf/. Install micromamba, and run this again." >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.verapdf" --override-channels --channel conda-forge verapdf
	touch $@
