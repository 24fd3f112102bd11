"""Hashes of everything that a cached curve depends on and that benchopt does not see."""

import ast
import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import resources
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from scipy import sparse

CODE_SUFFIXES = (".py", ".c", ".cpp", ".h", ".R", ".jl", *EXTENSION_SUFFIXES)
# These only start runs and present them, so an edit there keeps the cache.
UNTIMED_FOLDERS = ("cli", "report", "studies")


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
def imports_hash(plugin: Path) -> str:
    """Of the code that a plugin uses and that can change with no new version: the author's.

    It is read from the source, so an import counts even if it is lazy or inside a function.
    """
    seen: dict[str, bytes] = {}
    waiting: list[Traversable] = [plugin]
    while waiting:
        file = waiting.pop()
        if str(file) not in seen:
            seen[str(file)] = file.read_bytes()
            if file.name.endswith(".py"):
                waiting += _used_files(seen[str(file)], plugin.parent)
    return hashlib.sha256(b"".join(seen.values())).hexdigest()[:16]


def _used_files(source: bytes, folder: Path) -> Iterator[Traversable]:
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError:  # importing it will say so
        return
    for node in nodes:
        match node:
            case ast.Import(names):
                for alias in names:
                    yield from _own_package(alias.name.partition(".")[0], folder)
            case ast.ImportFrom(str(name), level=0):
                yield from _own_package(name.partition(".")[0], folder)
            case ast.Call(
                ast.Name("import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name)), *_],
            ):
                yield from _own_package(name.partition(".")[0], folder)
            case ast.Constant(str(name)) if name.endswith(CODE_SUFFIXES):
                if os.path.isfile(folder / name):  # a program or a library that it loads
                    yield folder / name


@cache
def _own_package(name: str, folder: Path) -> list[Traversable]:
    """Its files, unless it is this package, or Python's, or an installed one."""
    if name in ("", "__main__", "benchmark_lasso", *sys.stdlib_module_names):
        return []
    spec = find_spec(name) or PathFinder.find_spec(name, [str(folder)])
    places = map(Path, spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    # Installed code can be in any folder of the path, but always beside its metadata.
    own = [p for p in places if p.exists() and not any(p.parent.glob("*.dist-info"))]
    return [file for p in own for file in (_code_files(p) if p.is_dir() else [p])]


def _code_files(folder: Traversable, skipped: tuple[str, ...] = ()) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            if entry.name not in skipped:
                yield from _code_files(entry)
        elif entry.name.endswith(CODE_SUFFIXES):
            yield entry


def _installed_releases() -> list[tuple[str, int]]:
    # Any of them may be behind a contributed solver. The folders' names hold the versions, and
    # their dates show a package that was built again under the same one.
    found = (info for entry in sys.path for info in Path(entry).glob("*.*-info"))
    return sorted({(info.name, info.stat().st_mtime_ns) for info in found})
