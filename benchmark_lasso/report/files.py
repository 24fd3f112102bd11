"""Read one results file into the report's own columns. Only this module knows the formats."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmark_lasso.plugin.provenance import FORMAT_VERSION
from benchmark_lasso.report.names import split_name, without_folders
from benchmark_lasso.report.rules import HOST

KEY = ["dataset", "objective", "solver"]
STATUS_COLUMNS = [*KEY, "status", "detail"]
# What describes the machine and its software, as texts.
ENVIRONMENT = ["cpu", "cores", "memory", "system", "machine", "blas", "packages"]

_REQUIRED = {
    "dataset_name": "dataset",
    "objective_name": "objective",
    "solver_name": "solver",
    "p_obj_criterion": "criterion",
    "idx_rep": "repetition",
    "time": "time",
    "objective_provenance": "provenance",
}
# Each stored column's name here, and its value where a file lacks it, as format 1 lacks the costs.
_OPTIONAL: dict[str, tuple[str, Any]] = {
    "stop_val": ("effort", 0),
    "sampling_strategy": ("strategy", ""),
    "run_date": ("run_date", ""),
    "solver_description": ("description", ""),
    "time_limit": ("time_limit", np.nan),
    "objective_cpu_time": ("cpu_time", np.nan),
    "objective_setup_time": ("setup_time", np.nan),
    "objective_peak_memory": ("peak_memory", np.nan),
    "objective_busy": ("busy", False),
    "objective_unranked": ("unranked", ""),
}
# Format 1 has the machine's size and system in benchopt's own columns only.
_BENCHOPT_FACTS = ["system-cpus", "system-ram (GB)", "platform", "platform-release"]
_FACTS = [
    *ENVIRONMENT,
    *("format", "threads", "data_hash", "n_samples", "n_features", "data_notes", "solver_packages"),
]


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
        known = {*_REQUIRED, *_OPTIONAL, *_BENCHOPT_FACTS}
        wanted = [column for column in schema.names if column in known or is_metric(column)]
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
    table = table.reset_index(drop=True)
    # Before the columns are checked: a later format may have renamed them.
    facts = _facts(table, name) if "objective_provenance" in table else None
    if missing := [column for column in _REQUIRED if column not in table]:
        raise ValueError(
            f"{name} is not a results file of this benchmark: it lacks {', '.join(missing)}"
        )
    points = _points(table).join(facts)
    status = pd.DataFrame(run.get("status", []), columns=[*STATUS_COLUMNS, "threads"])
    status[STATUS_COLUMNS] = status[STATUS_COLUMNS].fillna("").astype(str)
    status["criterion"] = [split_name(o)[1].get("criterion", o) for o in status["objective"]]
    # A run in format 1 had one thread count, and did not store it with the statuses.
    only_count = points["threads"].max() if len(points) else 1
    status["threads"] = status["threads"].fillna(only_count).astype(int)
    for frame, texts in ((points, ["description", "unranked"]), (status, ["detail"])):
        for column in [*KEY, *texts]:
            public = {text: without_folders(text) for text in frame[column].unique()}
            frame[column] = frame[column].map(public).astype(str)
        # Noted here, so that it follows the solver through any change of name.
        frame["host"] = frame["solver"].str.fullmatch(rf"{HOST}(\[.*\])?( #\d+)?")
    command = without_folders(run["command"]) if run.get("command") else None
    return ResultsFile(name, points, status, command, run.get("workers"))


def is_metric(column: str) -> bool:
    return column.startswith("objective_") and column not in _REQUIRED and column not in _OPTIONAL


def _points(table: pd.DataFrame) -> pd.DataFrame:
    metrics = [column for column in table.select_dtypes("number") if is_metric(column)]
    points = table[[*_REQUIRED, *metrics]].rename(columns=_REQUIRED).drop(columns="provenance")
    stored = table.reindex(columns=list(_OPTIONAL))
    stored["stop_val"] = pd.to_numeric(stored["stop_val"], errors="coerce").astype(float)
    for column, (own_name, default) in _OPTIONAL.items():
        kind = float if column == "stop_val" else type(default)
        points[own_name] = stored[column].astype(object).fillna(default).astype(kind)
    # A smaller tolerance and a larger iteration count both ask for more work.
    points.loc[points.pop("strategy") == "Tolerance", "effort"] *= -1
    return points


def _facts(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Each row's provenance, as columns. Few rows differ, and each is parsed once."""
    codes, texts = pd.factorize(table["objective_provenance"].fillna("{}"))
    firsts = table.reindex(columns=_BENCHOPT_FACTS).iloc[np.unique(codes, return_index=True)[1]]
    records = [
        _provenance(json.loads(text), benchopts, name)
        for text, benchopts in zip(texts, firsts.astype(object).fillna("").to_numpy(), strict=True)
    ]
    facts = pd.DataFrame(records, columns=_FACTS).iloc[codes].reset_index(drop=True)
    return facts.astype({"format": int, "threads": int})


def _provenance(record: dict[str, Any], benchopts: Any, name: str) -> dict[str, Any]:
    _check_version(record, name)
    cores, gigabytes, *system = benchopts
    gigabytes = record["memory"] / 2**30 if "memory" in record else gigabytes
    texts = {key: record[key] for key in ("cpu", "machine", "blas", "data_hash")} | {
        "cores": record.get("cores", cores and int(cores)),
        "memory": gigabytes and f"{gigabytes:.0f} GiB",
        "system": record.get("system", " ".join(system).strip()),
        "packages": _releases(record["packages"]),
        "solver_packages": _releases(record.get("solver_packages", {})),
        "data_notes": "\n".join(f"{k}: {v}" for k, v in record.get("data_notes", {}).items()),
    }
    public = {key: without_folders(str(text)) for key, text in texts.items()}
    return record | public | {"format": record["format_version"]}


def _releases(packages: dict[str, str]) -> str:
    return ", ".join(f"{package} {version}" for package, version in sorted(packages.items()))


def _check_version(record: dict[str, Any], name: str) -> None:
    version = record.get("format_version")
    if not isinstance(version, int):
        raise ValueError(f"{name} holds rows that are not from this benchmark: no format version")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{name} is in results format {version}, and this release reads up to format "
            f"{FORMAT_VERSION}: upgrade benchmark_lasso"
        )
