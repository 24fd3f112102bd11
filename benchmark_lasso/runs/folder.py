"""The output folder: finished curves as they come, the results, and those of earlier runs."""

import fcntl
import filecmp
import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.plugin.benchopt_hooks import to_parquet
from benchmark_lasso.plugin.provenance import FORMAT_VERSION
from benchmark_lasso.report.tables import write_csv
from benchmark_lasso.runs.status import Outcome, Status

RESULTS, STATUS = "results.parquet", "status.csv"
TABLES = ("leaderboard.csv", "problems.csv", "comparisons.csv")
PRODUCTS = (RESULTS, STATUS, *TABLES, "index.html", "figures", "latex")


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.results = path / RESULTS
        # What back ends write, private paths included. It is removed when the run ends.
        self.scratch = path.resolve() / ".scratch"
        self._curves = path / ".curves"

    def recall(self, key: str) -> Outcome | None:
        try:
            stored = json.loads((self._curves / f"{key}.json").read_bytes(), object_hook=_shared)
        except FileNotFoundError, ValueError:  # never run, or cut short by a power cut
            return None
        return Outcome(**stored | {"status": Status(stored["status"])})

    def keep(self, key: str, outcome: Outcome) -> Outcome:
        """Store a curve. It comes back as `recall` gives it, so that a resumed run is the same."""
        self._curves.mkdir(exist_ok=True)
        draft = self.scratch / "curve.json"
        draft.write_text(json.dumps(asdict(outcome), default=_plain))
        draft.replace(self._curves / f"{key}.json")
        return self.recall(key) or outcome

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            (self._curves / f"{key}.json").unlink(missing_ok=True)

    def write_results(
        self, points: list[dict[str, Any]], status: list[dict[str, Any]], command: str, workers: int
    ) -> Path | None:
        """Write the results and the status table. Returns where earlier ones were moved."""
        draft = self.scratch / RESULTS
        if points:
            run = dict(
                format_version=FORMAT_VERSION, command=command, workers=workers, status=status
            )
            to_parquet(pd.DataFrame(points), draft, {"benchmark_lasso": run})
            if self.results.exists() and filecmp.cmp(draft, self.results, shallow=False):
                return None
        archive = self._move_products()
        if points:
            draft.replace(self.results)
        write_csv(pd.DataFrame(status), self.path / STATUS)
        return archive

    def products(self) -> list[Path]:
        return [self.path / name for name in PRODUCTS if (self.path / name).exists()]

    def _move_products(self) -> Path | None:
        products = self.products()
        if not products:
            return None
        date = f"{datetime.fromtimestamp(products[0].stat().st_mtime):%Y-%m-%d_%H%M%S}"
        names = (f"{date}_{number}" if number > 1 else date for number in count(1))
        archive = next(
            path for name in names if not (path := self.path / "earlier" / name).exists()
        )
        archive.mkdir(parents=True)
        for product in products:
            product.rename(archive / product.name)
        return archive


@contextmanager
def claim(path: Path) -> Iterator[OutputFolder]:
    """Open the folder for one run at a time."""
    path.mkdir(parents=True, exist_ok=True)
    folder = OutputFolder(path)
    found = [product.name for product in folder.products()]
    if found and not {RESULTS, STATUS} & {*found}:
        raise ValueError(f"{path / found[0]} is not from a run, and is in the way: change --out")
    lock = os.open(path, os.O_RDONLY)
    try:
        with suppress(OSError):  # some cluster file systems have no locks
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ValueError(f"Another run is writing to {path}") from None
        folder.scratch.mkdir(exist_ok=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder.scratch, ignore_errors=True)
    finally:
        os.close(lock)


def _shared(record: dict[str, Any]) -> dict[str, Any]:
    """Every point repeats the same long texts, which need only one copy in memory."""
    return {key: sys.intern(v) if isinstance(v, str) else v for key, v in record.items()}


def _plain(value: Any) -> Any:
    """JSON for NumPy's types, and for whatever a plugin takes as a parameter."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
