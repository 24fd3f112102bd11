"""Hashes of everything that a cached curve depends on and that benchopt does not see."""

import hashlib
import inspect
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import resources
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from scipy import sparse

CODE_SUFFIXES = (".py", *EXTENSION_SUFFIXES)
# These only start runs and present them, so an edit there keeps the cache.
UNTIMED_FOLDERS = ("cli", "report", "runs", "studies")


def data_hash(X: Any, y: np.ndarray, truth: Mapping[str, Any] | None = None) -> str:
    """Of data in the form that `check_data` returns."""
    truth = truth or {}
    arrays = [X.data, X.indices, X.indptr] if sparse.issparse(X) else [X.T]
    arrays += [y, *(np.asarray(truth[key], dtype=float) for key in sorted(truth))]
    digest = xxhash.xxh3_128(repr(X.shape).encode())  # as quick as reading X
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


@cache
def code_hash() -> str:
    """Of this package's sources and compiled modules, and of all installed packages' versions."""
    digest = hashlib.sha256(repr((sys.version, _installed_releases())).encode())
    for file in _code_files(resources.files("benchmark_lasso"), UNTIMED_FOLDERS):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def imports_hash(module_name: str) -> str:
    """Of the code that a plugin imports and that can change with no new version: the author's."""
    installed = [sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")]
    values = vars(sys.modules[module_name]).values() if module_name in sys.modules else ()
    names = {module.__name__.split(".")[0] for module in map(inspect.getmodule, values) if module}
    digest = hashlib.sha256()
    for name in sorted(names - {"benchmark_lasso"}):
        origin = getattr(sys.modules.get(name), "__file__", None)
        if origin and not any(map(Path(origin).is_relative_to, installed)):
            is_package = hasattr(sys.modules[name], "__path__")
            for file in _code_files(resources.files(name)) if is_package else [Path(origin)]:
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _code_files(folder: Traversable, skipped: tuple[str, ...] = ()) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            if entry.name not in skipped:
                yield from _code_files(entry)
        elif entry.name.endswith(CODE_SUFFIXES):
            yield entry


def _installed_releases() -> list[str]:
    # Any of them may be behind a contributed solver. The folders' names hold the versions.
    return sorted({info.name for entry in sys.path for info in Path(entry).glob("*.*-info")})
