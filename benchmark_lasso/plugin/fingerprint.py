"""Hashes of everything that a cached curve depends on and that benchopt does not see."""

import hashlib
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import resources
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

CODE_SUFFIXES = (".py", *EXTENSION_SUFFIXES)
# These only start runs and present them, so an edit there keeps the cache.
UNTIMED_FOLDERS = ("cli", "report", "runs", "studies", "__pycache__")


def data_hash(X: Any, y: np.ndarray, truth: Mapping[str, Any] | None = None) -> str:
    """Of data in the form that `check_data` returns."""
    arrays = [X.data, X.indices, X.indptr] if sparse.issparse(X) else [X.T]
    arrays += [y, *(np.asarray(truth[key], dtype=float) for key in sorted(truth or {}) if truth)]
    digest = hashlib.sha256(repr(X.shape).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


@cache
def code_hash() -> str:
    """Of this package's sources and compiled modules, and of all installed packages' versions."""
    digest = hashlib.sha256(repr((sys.version, _installed_releases())).encode())
    for file in _code_files(resources.files("benchmark_lasso")):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def _code_files(folder: Traversable) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            if entry.name not in UNTIMED_FOLDERS:
                yield from _code_files(entry)
        elif entry.name.endswith(CODE_SUFFIXES):
            yield entry


def _installed_releases() -> list[str]:
    # Any of them may be behind a contributed solver. The folders' names hold the versions.
    return sorted({info.name for entry in sys.path for info in Path(entry).glob("*.*-info")})
