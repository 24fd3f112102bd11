"""The arrays that solvers get: a copy, restored before each curve."""

from typing import Any

import numpy as np
from scipy import sparse

# Several peers refuse read-only arrays. One buffer serves all curves, because benchopt keeps
# each solver alive, and with it whatever arrays it was given.
_buffers: dict[str, np.ndarray] = {}


def lend(X: Any) -> Any:
    """A writable copy of X, in Fortran order or CSC, that is good until the next call."""
    if sparse.issparse(X):
        X = X.tocsc()
        parts = tuple(_restored(name, getattr(X, name)) for name in ("data", "indices", "indptr"))
        return sparse.csc_matrix(parts, shape=X.shape)
    return _restored("data", X)


def _restored(name: str, array: np.ndarray) -> np.ndarray:
    buffer = _buffers.get(name)
    if buffer is None or (buffer.shape, buffer.dtype) != (array.shape, array.dtype):
        buffer = _buffers[name] = np.empty_like(array, order="F")
    np.copyto(buffer, array)
    return buffer.view()
