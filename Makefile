PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)

.PHONY: run site test speed sanitize install

run: install
	benchmark-lasso run --suite quick --out outputs

# The page, and the figures in the README and the manual, from the committed results.
site: install
	benchmark-lasso report results/*/results.parquet --out site $(if $(LINK),--link "$(LINK)")
	python ci/figures.py

test: .venv/.test
	ci/lint
	ci/test

speed: install
	python ci/speed/matrix.py

sanitize: .venv/.test
	ci/sanitize

install: .venv/.build

# One stamp for each dependency group. The install is editable because benchopt imports the package
# from the checkout. It then recompiles on import, and remembers ninja by its full path.
# celer has no wheel. With neither build isolated, the two compile at the same time.
.venv/.build .venv/.test: .venv/.%: pyproject.toml | .venv/bin/uv
	NINJA="$(VENV)/bin/ninja" "$(VENV)/bin/uv" pip install --quiet --python "$(VENV)" --group $* \
		--compile-bytecode --editable . \
		--no-build-isolation-package benchmark_lasso --no-build-isolation-package celer
	touch $@

# uv downloads and compiles in parallel, which pip does not.
.venv/bin/uv:
	$(PYTHON) -m venv "$(VENV)"
	"$(VENV)/bin/pip" install --quiet --disable-pip-version-check uv
