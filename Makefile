PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
INSTALLED := .venv/.installed

.PHONY: repro test lint snapshots ranker pins

repro: $(INSTALLED)
	@test -e .git || git init --quiet # A ZIP download has no repository, and DVC needs one.
	dvc repro
	@echo "The report is eval/results/report.html"

test: $(INSTALLED)
	pytest

lint: $(INSTALLED)
	ruff check .
	ruff format --check .
	mypy
	lint-imports

$(INSTALLED): requirements.txt pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --no-compile --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# The snapshots' stages are frozen, and are thawed only while they are rebuilt. See docs/snapshots.md.
rebuild = trap 'dvc freeze --quiet $(addprefix data/dvc.yaml:,$1)' EXIT; \
	dvc unfreeze --quiet $(addprefix data/dvc.yaml:,$1) && \
	for stage in $1; do dvc repro --force --single-item data/dvc.yaml:$$stage || exit; done

snapshots: $(INSTALLED)
	$(call rebuild,taxonomy brown counts)

ranker: $(INSTALLED)
	$(call rebuild,$(if $(LM),lm) $(if $(LM)$(ENCODER),encoder) answers guess context)

pins: $(INSTALLED)
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev pyproject.toml -o requirements.txt
