PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PIP_DISABLE_PIP_VERSION_CHECK := 1
export PATH := $(VENV)/bin:$(PATH)

.PHONY: run test speed sanitize install

run: install
	benchmark-lasso run --suite quick --out outputs

test: .venv/.test-tools
	ci/lint
	ci/test

speed: install
	python ci/speed/matrix.py

sanitize: .venv/.test-tools
	ci/sanitize

install: .venv/.installed

# Editable, because benchopt imports the package from the checkout. Such an install recompiles
# on import, so it remembers ninja by its full path and keeps its build tools.
EDITABLE := NINJA="$(VENV)/bin/ninja" "$(VENV)/bin/pip" install --quiet --no-build-isolation --editable

.venv/.installed: pyproject.toml
	test -x "$(VENV)/bin/pip" || $(PYTHON) -m venv "$(VENV)"
	"$(VENV)/bin/pip" install --quiet meson-python ninja cython scipy
	$(EDITABLE) .
	touch $@

.venv/.test-tools: .venv/.installed
	$(EDITABLE) ".[test,glmnet,spams]"
	touch $@
