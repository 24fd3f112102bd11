"""Race a new solver against only the solvers that were fastest in a published run."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from benchmark_lasso.runs.folder import RESULTS
from benchmark_lasso.runs.plugins import Plugin, benchmark_folder
lazy from benchmark_lasso.report.analysis import analyse
lazy from benchmark_lasso.report.files import read_file

RIVALS = 2
LEFT_OUT = "not among the fastest in the published results"


class Rivals:
    """`choice` is a results file, or "best" for the one that is published for `suite`."""

    def __init__(self, choice: str, suite: str, invited: Collection[Path]) -> None:
        file = Path(choice)
        if choice == "best":
            file = benchmark_folder() / "results" / Path(suite).stem / RESULTS
            if not file.is_file():
                raise ValueError(
                    f"No results are published for the suite {suite!r}: give --rivals a file"
                )
        elif not file.is_file():
            raise ValueError(f"--rivals takes `best` or a results file, and there is no {file}")
        self._invited = invited
        self._orders: dict[tuple[str, str], list[str]] = {}
        for board in analyse([read_file(file)]).speed:
            for problem, times in zip(board.field.problems, board.headline.time, strict=True):
                order = [board.field.solvers[i] for i in np.argsort(times) if np.isfinite(times[i])]
                self._orders.setdefault(problem, order)

    def left_out(self, dataset: Plugin, objective: Plugin, solvers: Sequence[Plugin]) -> set[str]:
        """A rival that is not installed stays, to be named as such, and the next one joins it."""
        field = {
            solver.name: solver for solver in solvers if solver.source.file not in self._invited
        }
        ready = 0
        for name in self._orders.get((dataset.name, objective.name), []):
            if name in field and ready < RIVALS:
                ready += not field.pop(name).failure
        return set(field) if ready else set()
