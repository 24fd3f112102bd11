"""Runs a solver's program in Python 3.12 or later. bridge.py describes the exchange."""

import runpy
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse


class Problem(SimpleNamespace):
    def dense_X(self) -> np.ndarray:
        return self.X.toarray(order="F") if sparse.issparse(self.X) else self.X


def pose(fields: dict[str, Any]) -> Problem:
    # Views, so that nothing can be remembered by an array's identity.
    problem = Problem(**{k: v[:] if isinstance(v, np.ndarray) else v for k, v in fields.items()})
    shape = problem.n_samples, problem.n_features
    if "indptr" in fields:
        problem.X = sparse.csc_matrix((problem.X, problem.indices, problem.indptr), shape)
    else:
        problem.X = problem.X.reshape(shape, order="F")
    problem.fit_intercept = bool(problem.fit_intercept)
    return problem


def checksums(fields: dict[str, Any]) -> dict[str, int]:
    arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    return {name: array.view(f"u{array.itemsize}").sum() for name, array in arrays.items()}


def answer(solve: Callable[..., Any], fields: dict[str, Any], replies: BinaryIO) -> None:
    stop_val = fields.pop("stop_val")
    before, problem = checksums(fields), pose(fields)
    cpu, wall = time.process_time(), time.perf_counter()
    coefs, intercepts = solve(problem, stop_val)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if changed := [name for name, total in checksums(fields).items() if total != before[name]]:
        raise ValueError(f"solve overwrites {' and '.join(changed)}; work on a copy")
    coefs = coefs.toarray() if sparse.issparse(coefs) else coefs
    numbers = np.concatenate([np.ravel(coefs), np.ravel(intercepts)], dtype=float)
    replies.write(f"solved {wall} {cpu} {numbers.size}\n".encode())
    replies.write(numbers.data)


def serve(program: str, requests: Any, replies: BinaryIO) -> None:
    # The package needs a newer Python as a whole, but its NumPy-only modules serve here too.
    package = sys.modules["benchmark_lasso"] = ModuleType("benchmark_lasso")
    package.__path__ = [str(Path(__file__).parents[2])]
    sys.path.append(str(Path(program).parent))  # last, so that glmnet.py can import glmnet
    solve = runpy.run_path(program)["solve"]
    # Loose tolerances are asked for on purpose, and the score tells all.
    warnings.simplefilter("ignore")
    replies.write(b"ready\n")
    replies.flush()
    fields: dict[str, Any] = {}
    for line in requests:
        name, kind, value = line.decode()[:-1].split(" ", 2)
        if kind == "number":
            fields[name] = int(value) if value.lstrip("-").isdigit() else float(value)
        elif kind == "text":
            fields[name] = value
        else:
            fields[name] = np.empty(int(value), kind)
            requests.readinto(fields[name])
        if name == "new":
            fields.clear()
        elif name == "stop_val":
            answer(solve, fields, replies)
            replies.flush()


if __name__ == "__main__":
    with open(3, "wb") as replies:
        try:
            serve(sys.argv[1], sys.stdin.buffer, replies)
        except Exception as error:
            traceback.print_exc()
            message = " ".join(f"error {type(error).__name__}: {error}".split())
            replies.write(f"{message}\n".encode(errors="replace"))
