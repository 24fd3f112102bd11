"""Combine results files: whole curves only, and nothing pooled that is not comparable."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from benchmark_lasso.report.files import ENVIRONMENT, KEY, STATUS_COLUMNS, ResultsFile
from benchmark_lasso.report.names import count, format_accuracy, listing
from benchmark_lasso.report.rules import ACCURACIES

# A solver with one of these statuses tried the problem, so having no curve counts against it.
ATTEMPTED = ("converged", "stalled", "timed out", "unranked", "failed", "crashed")
FAILURES = ("failed", "crashed")
_PROBLEM = ["dataset", "objective"]
_ENTRY = ["setup", *KEY]
# What a stored status is about: one run can sweep the number of threads.
_STORED_ENTRY = [*KEY, "threads"]


@dataclass(frozen=True)
class Results:
    """``status`` has one row per (setup, dataset, objective, solver), ``points`` its curves.

    A setup is a set of timings that may be compared: one machine, thread count and format.
    ``environments`` describes each, and its ``site`` numbers those that differ in threads alone.
    """

    files: Sequence[ResultsFile]
    points: pd.DataFrame
    status: pd.DataFrame
    environments: pd.DataFrame
    notes: list[str]

    @property
    def hosts(self) -> set[str]:
        """The host's entry: one solver, unless it races another version of itself."""
        frames = [frame for file in self.files for frame in (file.points, file.status)]
        return {solver for frame in frames for solver in frame["solver"][frame["host"]].unique()}


def combine(files: Sequence[ResultsFile]) -> Results:
    if not files:
        raise ValueError("give at least one results file")
    # Oldest first; files that tie stay in the order given.
    files = sorted(files, key=lambda file: max(file.points["run_date"].unique(), default=""))
    notes: list[str] = []
    points = pd.concat([f.points.assign(file=i) for i, f in enumerate(files)], ignore_index=True)
    points = _unsplice(points)
    points["setup"] = _setups(points, notes)
    points["variant"] = _data_variants(points)
    status = pd.concat(
        [_entries(file, points[points["file"] == i]).assign(file=i) for i, file in enumerate(files)]
    )
    status = _place_curveless(status.reset_index(drop=True))
    _name_variants(points, status, notes)
    status = _newest(status, notes)
    points = points.merge(status[["file", *_ENTRY]], on=["file", *_ENTRY])
    status = _with_absent(status).sort_values(_ENTRY, ignore_index=True)
    environments = _environments(points)
    return Results(files, points, status, environments, notes + _run_notes(files, environments))


def of_dataset(status: pd.DataFrame) -> pd.Series:
    """Which rows tell of a dataset that gave no data. They count against no solver."""
    return status["detail"].str.startswith("dataset: ")


def _unsplice(points: pd.DataFrame) -> pd.DataFrame:
    """`benchopt merge` leaves an older run's tail on a shorter rerun: keep the newest run."""
    age = pd.Series(pd.factorize(points["run_date"], sort=True)[0], index=points.index)
    curve = [points[column] for column in ("file", "cpu", "format", *_STORED_ENTRY, "repetition")]
    return points[age == age.groupby(curve).transform("max")].copy()


def _setups(points: pd.DataFrame, notes: list[str]) -> pd.Series:
    """Number the setups. One file's nodes form one setup when their processors are the same."""
    columns = ["file", "format", "cpu", "threads"]
    machines = points.groupby(columns)["machine"].unique()
    identities = [(*run[1:], *sorted(nodes)) for run, nodes in machines.items()]
    numbers = {identity: i + 1 for i, identity in enumerate(dict.fromkeys(identities))}
    if len({(cpu, *nodes) for _, cpu, _, *nodes in numbers}) > 1:
        notes.append(
            "These timings come from different machines. Each of the "
            f"{len(numbers)} setups has its own leaderboards, and they are never compared."
        )
    if (points["format"] == 1).any():
        notes.append(
            "Results in format 1 were timed by earlier rules, which charged a solver's `run` alone "
            "and did not check for remembered answers, extra threads or a busy machine. They are "
            "never compared with later ones."
        )
    if (nodes := max(map(len, machines), default=1)) > 1:
        notes.append(
            f"One file holds timings from {nodes} different machines with the same processor, "
            "and they are compared. Differences in their load or memory are not corrected."
        )
    setups = pd.Series([numbers[i] for i in identities], machines.index, dtype=int, name="setup")
    return points[columns].join(setups, on=columns)["setup"]


def _data_variants(points: pd.DataFrame) -> pd.Series:
    """Number the different data under one name. Repetitions may differ, solvers may not."""
    draws = points[[*_PROBLEM, "repetition", "data_hash"]].drop_duplicates()
    draws["variant"] = draws.groupby([*_PROBLEM, "repetition"]).cumcount()
    variant = points[list(draws)[:-1]].merge(draws, how="left")["variant"].set_axis(points.index)
    return variant.groupby([points[column] for column in ("file", *_ENTRY)]).transform("max")


def _entries(file: ResultsFile, points: pd.DataFrame) -> pd.DataFrame:
    """The file's recorded statuses, and inferred ones for the curves that have none."""
    keys = [*_ENTRY, "threads", "criterion", "variant"]
    reached = points.reindex(columns=[*keys, "repetition", "objective_suboptimality"])
    scores = reached.pop("objective_suboptimality")
    # Under a criterion that has a suboptimality, NaN is as far off as can be.
    certified = scores.notna().groupby(reached["criterion"]).transform("any")
    scores = scores.mask(certified & scores.isna(), float("inf"))
    best = scores.groupby([reached[key] for key in reached]).min()
    curves = best.groupby(keys).max().rename("worst").reset_index()
    curves["unranked"] = points.groupby(keys)["unranked"].max().to_numpy()
    entries = curves.merge(file.status, on=_STORED_ENTRY, how="outer", suffixes=("", "_named"))
    entries["criterion"] = entries["criterion"].fillna(entries.pop("criterion_named"))
    unrecorded, short = entries["status"].isna(), entries["worst"] > min(ACCURACIES)
    entries.loc[unrecorded, ["status", "detail"]] = "converged", "inferred from the curve"
    entries.loc[unrecorded & short, "status"] = "stalled"
    entries.loc[unrecorded & short, "detail"] = [
        f"inferred from the curve: ended at {worst:.1e}, on a stall, the timeout or the point limit"
        for worst in entries.loc[unrecorded & short, "worst"]
    ]
    # Also where a worse repetition gave the status, or none was stored.
    caught = entries["unranked"].fillna("") != ""
    entries.loc[caught, "status"] = "unranked"
    entries.loc[caught, "detail"] = entries.loc[caught, "unranked"]
    return entries.drop(columns=["worst", "unranked"])


def _place_curveless(status: pd.DataFrame) -> pd.DataFrame:
    """An entry without a curve has no provenance: it goes with its nearest neighbours."""
    for column, neighbours in (
        ("setup", (["file", "threads", *_PROBLEM], ["file", "threads"], ["threads"])),
        ("variant", (["file", *_PROBLEM], _PROBLEM)),
    ):
        known = status[column].astype(float)
        for keys in neighbours:
            known = known.fillna(known.groupby([status[key] for key in keys]).transform("last"))
        status[column] = known.fillna(0).astype(int)
    # At these thread counts, no solver left a curve.
    unplaced = status["setup"] == 0
    counts = status.loc[unplaced, "threads"].rank(method="dense").astype(int)
    status.loc[unplaced, "setup"] = status["setup"].max() + counts
    return status


def _name_variants(points: pd.DataFrame, status: pd.DataFrame, notes: list[str]) -> None:
    ambiguous = sorted(status.loc[status["variant"] > 0, "dataset"].unique())
    if not ambiguous:
        return
    notes.append(
        f"Different data were found under one name ({listing(ambiguous)}). "
        "Each version is a problem of its own, marked (data 1), (data 2) and so on."
    )
    for frame in (points, status):
        rows = frame["dataset"].isin(ambiguous)
        frame.loc[rows, "dataset"] += " (data " + (frame.loc[rows, "variant"] + 1).astype(str) + ")"


def _newest(status: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Keep each entry's newest attempt; a later "not installed" erases no result."""
    tried = status["status"].isin(ATTEMPTED) & ~of_dataset(status)
    status = status.assign(tried=tried).sort_values(["tried", "file"])
    superseded = status.duplicated(_ENTRY, keep="last")
    if repeated := int((superseded & status["tried"]).sum()):
        notes.append(
            "Some solvers ran the same problem in several files. The newest run is kept whole, and "
            f"{count(repeated, 'older result')} left out. To compare them, use --side-by-side."
        )
    return status.loc[~superseded, ["file", "setup", "threads", "criterion", *STATUS_COLUMNS]]


def _with_absent(status: pd.DataFrame) -> pd.DataFrame:
    """Add a row wherever a solver of a criterion left no trace on one of its problems."""
    board = ["setup", "threads", "criterion"]
    solvers = status.loc[status["status"].isin(ATTEMPTED), [*board, "solver"]].drop_duplicates()
    expected = status[[*board, *_PROBLEM]].drop_duplicates().merge(solvers, on=board)
    return status.merge(expected, how="outer", on=[*board, *KEY]).fillna(
        {"status": "not recorded", "detail": "no curve and no status: skipped, failed or not run"}
    )


def _environments(points: pd.DataFrame) -> pd.DataFrame:
    """For each setup, every value seen: its processes may have loaded different libraries."""
    seen = points[["setup", "format", "threads", *ENVIRONMENT]].drop_duplicates().groupby("setup")
    setups = seen[ENVIRONMENT].agg(
        lambda texts: sorted({item for text in texts for item in text.split(", ") if item})
    )
    setups = setups.join(seen[["format", "threads"]].first())
    sites = setups["machine"].astype(str) + setups["cpu"].astype(str) + setups["format"].astype(str)
    return setups.assign(site=pd.factorize(sites)[0] + 1)


def _run_notes(files: Sequence[ResultsFile], environments: pd.DataFrame) -> list[str]:
    notes = []
    if plain := [file.name for file in files if file.status.empty and len(file.points)]:
        notes.append(
            f"No statuses are stored in {listing(plain)}, as after a plain benchopt run. They are "
            f"inferred from the curves (converged means {format_accuracy(min(ACCURACIES))}). A "
            "solver that failed left no trace and counts as not run, and whether parallel jobs "
            "shared the machine is unknown."
        )
    if (workers := max(file.workers or 1 for file in files)) > 1:
        notes.append(
            f"Up to {workers} workers ran at once. Timings that shared a machine competed for its "
            "cores and memory, so they are noisier than those of a sequential run."
        )
    mixed = {
        package
        for releases in environments["packages"]
        for package, versions in Counter(release.split(" ")[0] for release in releases).items()
        if versions > 1
    }
    if mixed:
        notes.append(
            f"Timings made with different versions of {listing(sorted(mixed))} are compared."
        )
    return notes
