"""Read one results file into the report's own columns. Only this module knows the stored format."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmark_lasso.plugin.provenance import FORMAT_VERSION
from benchmark_lasso.report.names import split_name, without_folders

KEY = ["dataset", "objective", "solver"]
STATUS_COLUMNS = [*KEY, "status", "detail"]
ENVIRONMENT = ["cpu", "machine", "threads", "blas", "packages"]

_REQUIRED = {
    "dataset_name": "dataset",
    "objective_name": "objective",
    "solver_name": "solver",
    "p_obj_criterion": "criterion",
    "idx_rep": "repetition",
    "time": "time",
    "objective_provenance": "provenance",
}
_OPTIONAL = ["stop_val", "sampling_strategy", "run_date"]


@dataclass(frozen=True)
class ResultsFile:
    """``points`` has one row per timed point; its metrics keep their ``objective_`` prefix."""

    name: str
    points: pd.DataFrame
    status: pd.DataFrame
    command: str | None
    workers: int | None


def read_file(path: Path) -> ResultsFile:
    """Read a file that benchopt or ``benchmark-lasso run`` wrote. Nothing is unpickled."""
    try:
        if path.suffix == ".csv":
            return from_table(pd.read_csv(path), path.name)
        schema = pq.read_schema(path)
        wanted = [c for c in schema.names if c in _REQUIRED or c in _OPTIONAL or is_metric(c)]
        table = pq.read_table(path, columns=wanted).to_pandas()
    except (pa.ArrowException, pd.errors.ParserError, UnicodeDecodeError) as error:
        raise ValueError(f"{path.name} is not a readable results file: {error}") from error
    metadata = json.loads((schema.metadata or {}).get(b"_meta_json", b"{}"))
    return from_table(table, path.name, metadata.get("benchmark_lasso"))


def from_table(table: pd.DataFrame, name: str, run: dict[str, Any] | None = None) -> ResultsFile:
    """Check and tidy benchopt's table; ``run`` is what ``benchmark-lasso run`` stored beside it."""
    run = run or {}
    if run:
        _check_version(run, name)
        if table.empty:
            table = pd.DataFrame(columns=list(_REQUIRED))
    if "objective_provenance" in table:
        # Before the columns are checked: a later format may have renamed them.
        texts = table["objective_provenance"].fillna("{}")
        provenance = {text: _provenance(text, name) for text in texts.unique()}
    if missing := [column for column in _REQUIRED if column not in table]:
        raise ValueError(
            f"{name} is not a results file of this benchmark: it lacks {', '.join(missing)}"
        )
    metrics = [column for column in table.select_dtypes("number") if is_metric(column)]
    points = table.reindex(columns=[*_REQUIRED, *_OPTIONAL, *metrics]).rename(columns=_REQUIRED)
    points = points.drop(columns="provenance").reset_index(drop=True)
    facts = pd.DataFrame.from_dict(provenance, orient="index", columns=_FACTS)
    points[_FACTS] = facts.loc[texts].reset_index(drop=True)
    points["run_date"] = points["run_date"].fillna("").astype(str)
    # A smaller tolerance and a larger iteration count both ask for more work.
    stop = pd.to_numeric(points.pop("stop_val"), errors="coerce").astype(float).fillna(0)
    points["effort"] = stop.mask(points.pop("sampling_strategy") == "Tolerance", -stop)

    status = pd.DataFrame(run.get("status", []), columns=STATUS_COLUMNS).fillna("").astype(str)
    status["criterion"] = [split_name(o)[1].get("criterion", o) for o in status["objective"]]
    for frame, columns in ((points, KEY), (status, [*KEY, "detail"])):
        for column in columns:
            public = {text: without_folders(text) for text in frame[column].unique()}
            frame[column] = frame[column].map(public).astype(str)
    command = without_folders(run["command"]) if run.get("command") else None
    return ResultsFile(name, points, status, command, run.get("workers"))


def is_metric(column: str) -> bool:
    return column.startswith("objective_") and column not in _REQUIRED


_FACTS = [*ENVIRONMENT, "data_hash", "n_samples", "n_features"]


def _provenance(text: str, name: str) -> list[Any]:
    record = json.loads(text)
    _check_version(record, name)
    record["packages"] = ", ".join(f"{k} {v}" for k, v in sorted(record["packages"].items()))
    described = [without_folders(str(record[key])) for key in (*ENVIRONMENT, "data_hash")]
    return [*described, record["n_samples"], record["n_features"]]


def _check_version(record: dict[str, Any], name: str) -> None:
    version = record.get("format_version")
    if not isinstance(version, int):
        raise ValueError(f"{name} holds rows that are not from this benchmark: no format version")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{name} is in results format {version}, and this release reads up to format "
            f"{FORMAT_VERSION}: upgrade benchmark_lasso"
        )
