"""The benchmark's own work: its steps beside one pass over X, and its commands."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from inputs import Input

from benchmark_lasso.criteria import CRITERIA
from benchmark_lasso.criteria.base import CertifiedCriterion
from benchmark_lasso.criteria.inputs import check_data
from benchmark_lasso.plugin.fingerprint import data_hash
from benchmark_lasso.plugin.reference import NativeOracle

ROOT = Path(__file__).parents[2]
_scratch = tempfile.TemporaryDirectory()
# Run from a small process, because a child inherits its parent's peak memory.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _beside_a_pass(make_call: Callable[[Any, np.ndarray], Any]) -> Any:
    def calls(d: Input) -> Any:
        X, y = check_data(d.X, d.y)
        return make_call(X, y), lambda: X.T @ y

    return "one pass", calls


def _reference(judge_class: Any, X: Any, y: np.ndarray) -> Any:
    judge = judge_class(X, y, 0.3, True)
    return lambda: judge.certify(NativeOracle(judge))


def _scoring(judge_class: Any, X: Any, y: np.ndarray) -> Any:
    judge = judge_class(X, y, 0.3, True)
    judge.certificate = judge.certify(NativeOracle(judge))
    beta = np.zeros(judge.beta_shape())
    beta[..., :50] = 0.01
    return lambda: judge.score(beta)


OVERHEAD_ROWS: dict[str, Any] = {"hash": _beside_a_pass(lambda X, y: lambda: data_hash(X, y))} | {
    f"{step}, `{name}`": _beside_a_pass(partial(make_call, judge_class))
    for step, make_call in (("score", _scoring), ("reference", _reference))
    for name, judge_class in CRITERIA.items()
    if issubclass(judge_class, CertifiedCriterion)
}


def _folder(d: Input) -> Path:
    """The input as a CSV file, a suite that races `native` on it, and links to the plugins."""
    folder = Path(_scratch.name, d.name.split()[0])
    if not folder.exists():
        folder.mkdir()
        table = pd.DataFrame(d.X).add_prefix("x").assign(y=d.y)
        table.to_csv(folder / "table.csv", index=False, float_format="%.5f")
        suite = {
            "dataset": [{"file": {"path": "table.csv", "target": "y"}}],
            "objective": [{"Sparse regression": {"criterion": "lasso", "reg": 0.1}}],
            "solver": ["native"],
        }
        (folder / "suite.yml").write_text(yaml.safe_dump(suite))
        for name in ("objective.py", "config.yml", "datasets", "solvers", "plots"):
            (folder / name).symlink_to(ROOT / name)
    return folder


def _run(command: str, d: Input) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    arguments = [sys.executable, "-c", _MEASURE, *command.split()]
    seconds, kilobytes = subprocess.check_output(arguments, cwd=_folder(d)).split()
    return float(seconds), int(kilobytes) / 1024


COMMAND_ROWS = {
    f"`{command}`": partial(_run, command)
    for command in (
        "benchmark-lasso --help",
        "benchmark-lasso describe table.csv --target y",
        "benchopt run . --config suite.yml --no-display",
        "benchmark-lasso run --suite suite.yml --out out",
        "benchmark-lasso report out/results.parquet --out page",
        "benchmark-lasso check-solver solvers/native.py",
    )
}
