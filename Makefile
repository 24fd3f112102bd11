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

PIP := "$(VENV)/bin/pip" install --quiet
REQUIRED := "$(VENV)/bin/python" ci/requirements.py

# Editable, because benchopt imports the package from the checkout. Such an install recompiles on
# import, so it keeps its build tools and remembers ninja by its full path. The dependencies come
# first, since any that has no wheel needs the build isolation that this install must do without.
.venv/.installed: pyproject.toml
	test -x "$(VENV)/bin/pip" || $(PYTHON) -m venv "$(VENV)"
	$(REQUIRED) | $(PIP) ninja --requirement /dev/stdin
	NINJA="$(VENV)/bin/ninja" $(PIP) --no-deps --no-build-isolation --editable .
	touch $@

# The optional peers have no wheel for some platforms. Their tests are then skipped.
.venv/.test-tools: .venv/.installed
	$(REQUIRED) test | $(PIP) --requirement /dev/stdin
	-$(REQUIRED) glmnet | $(PIP) --only-binary :all: --requirement /dev/stdin
	-$(REQUIRED) spams | $(PIP) --only-binary :all: --requirement /dev/stdin
	touch $@
