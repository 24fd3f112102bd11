"""All the statistics of a report, computed once for the page, the tables and the figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmark_lasso.report import names
from benchmark_lasso.report.field import Field, fields
from benchmark_lasso.report.files import ResultsFile
from benchmark_lasso.report.recovery import RecoveryBoard, recovery_boards
from benchmark_lasso.report.results import FAILURES, Results, combine, of_dataset
from benchmark_lasso.report.rules import ACCURACIES, BUSY_SHARE
from benchmark_lasso.report.speed import SpeedBoard, speed_boards
from benchmark_lasso.report.sweeps import Sweep, sweeps


@dataclass(frozen=True)
class Analysis:
    results: Results
    speed: list[SpeedBoard]
    sweeps: list[Sweep]
    recovery: list[RecoveryBoard]
    styles: dict[str, names.Style]
    notes: list[str]


def analyse(files: Sequence[ResultsFile], notes: Sequence[str] = ()) -> Analysis:
    """A criterion is a race if it reports a suboptimality, whatever its name."""
    results = combine(files)
    races: list[Field] = []
    others: list[Field] = []
    for field in fields(results):
        (races if field.certified else others).append(field)
    solvers = [sorted({s for field in group for s in field.solvers}) for group in (races, others)]
    styles = names.styles(solvers[0] + solvers[1])
    speed = speed_boards(races)
    notes = [*notes, *_busy(speed), *_warnings(results, races), *results.notes]
    return Analysis(results, speed, sweeps(speed), recovery_boards(others), styles, notes)


def _busy(boards: Sequence[SpeedBoard]) -> list[str]:
    shares = {board.field.title: max(race.busy_share for race in board.races) for board in boards}
    busy = [f"{share:.0%} under {title}" for title, share in shares.items() if share > BUSY_SHARE]
    if not busy:
        return []
    return [
        f"The machine was busy: other work disturbed the ranked timings, up to "
        f"{names.listing(busy)}. That lengthens slow calls most, and so inflates ratios. A "
        "difference that it could explain is called a tie. Run again on an idle machine before "
        "you quote these times."
    ]


def _warnings(results: Results, races: Sequence[Field]) -> list[str]:
    status, faults = (results.status[of_dataset(results.status) == own] for own in (False, True))
    notes = [
        f"The dataset {dataset} gave no data, and no solver is charged for that. "
        f"{detail.removeprefix('dataset: ')}"
        for dataset, detail in faults.groupby("dataset")["detail"].first().items()
    ]
    if failed := sorted(status.loc[status["status"].isin(FAILURES), "solver"].unique()):
        notes.append(f"Failed or crashed on some problems: {names.listing(failed)}.")
    if caught := sorted(status.loc[status["status"] == "unranked", "solver"].unique()):
        notes.append(f"Broke a rule of timing, so not ranked for speed: {names.listing(caught)}.")
    if empty := sorted(set(status["criterion"]) - set(results.points["criterion"].unique())):
        notes.append(f"No solver produced a curve for {names.listing(empty)}.")
    for field in races:
        lowest = field.points["objective_suboptimality"].min()
        if lowest < -min(ACCURACIES):
            notes.append(
                f"A suboptimality of {lowest:.1e} under {field.title} is below the certified "
                "bound by more than rounding. Do not trust that leaderboard."
            )
    return notes
