"""The arrays that solvers get: a copy, restored before each set-up."""

from typing import Any

import numpy as np
from scipy import sparse

from ..criteria.base import Criterion

# Several peers refuse read-only arrays. One buffer serves all curves, so that a run holds X only
# twice, whatever the solvers keep.
_buffers: dict[str, np.ndarray] = {}


def statement(judge: Criterion, criterion: str) -> dict[str, Any]:
    """What solvers are told of a problem. The arrays are the judge's own."""
    problem = {"X": judge.X, "y": judge.y, "fit_intercept": judge.fit_intercept}
    return problem | judge.parameters() | ({"criterion": criterion} if judge.announced else {})


def lend(problem: dict[str, Any]) -> dict[str, Any]:
    """With writable copies. That of X, in Fortran order or CSC, is good until the next call."""
    small = {k: v.copy() for k, v in problem.items() if k != "X" and isinstance(v, np.ndarray)}
    return problem | small | {"X": _lent_matrix(problem["X"])}


def _lent_matrix(X: Any) -> Any:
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
