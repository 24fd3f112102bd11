"""All the statistics of a report, computed once for the page, the tables and the figures."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmark_lasso.report import names
from benchmark_lasso.report.field import Field, fields
from benchmark_lasso.report.files import ResultsFile
from benchmark_lasso.report.recovery import RecoveryBoard, recovery_boards
from benchmark_lasso.report.results import FAILURES, Results, combine
from benchmark_lasso.report.rules import ACCURACIES
from benchmark_lasso.report.speed import SpeedBoard, speed_boards


@dataclass(frozen=True)
class Analysis:
    results: Results
    speed: list[SpeedBoard]
    recovery: list[RecoveryBoard]
    styles: dict[str, names.Style]
    notes: list[str]


def analyse(files: Sequence[ResultsFile]) -> Analysis:
    """A criterion is a race if it reports a suboptimality, whatever its name."""
    results = combine(files)
    races: list[Field] = []
    others: list[Field] = []
    for field in fields(results):
        (races if field.certified else others).append(field)
    solvers = [sorted({s for field in group for s in field.solvers}) for group in (races, others)]
    styles = names.styles(solvers[0] + solvers[1])
    notes = _warnings(results, races) + results.notes
    return Analysis(results, speed_boards(races), recovery_boards(others), styles, notes)


def _warnings(results: Results, races: Sequence[Field]) -> list[str]:
    notes = []
    status = results.status
    if failed := sorted(status.loc[status["status"].isin(FAILURES), "solver"].unique()):
        notes.append(f"Failed or crashed on some problems: {names.listing(failed)}.")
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
