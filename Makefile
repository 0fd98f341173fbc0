PYTHON ?= python3
export PYTHON
BIN = .venv/bin

.PHONY: demo test lint docs bench fuzz wheel messages system-demo system-test

demo: .venv/installed  ## The sample's report, in out/
	$(BIN)/icc-report build sample_items.yaml -o out/sample.html -o out/sample.pdf

test: system-test .venv/developing
	$(BIN)/pytest -q -n auto

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

wheel: system-test .venv/developing
	scripts/check-wheel.sh

docs: .venv/developing  ## The documentation site, in site/, with a gallery made from the sample
	$(BIN)/icc-report build sample_items.yaml -o docs/gallery/index.md -o docs/gallery/report.html -o docs/gallery/report.pdf
	$(BIN)/zensical build --strict --clean

bench: system-test .venv/installed  ## The figures of docs/speed.md; takes about 20 minutes
	$(BIN)/python -m pip install --quiet -e '.[bench]'
	$(BIN)/python benchmarks/reports.py
	$(BIN)/python benchmarks/calibration.py

fuzz: .venv/developing  ## Damaged files against each reader, for three minutes each
	$(BIN)/python tests/fuzz.py 180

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
