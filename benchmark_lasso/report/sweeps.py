"""Families of problems that differ in one number: a size, the penalty, the threads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmark_lasso.report.names import count, natural_order, problem_labels, split_name
from benchmark_lasso.report.rules import ACCURACIES
from benchmark_lasso.report.significance import Array
from benchmark_lasso.report.speed import SpeedBoard

# A problem with one parameter taken out: its dataset, its objective, and its threads.
type _Family = tuple[str, str, int | None]
_NOT_SWEPT = ("seed", "random_state")


@dataclass(frozen=True)
class Sweep:
    """``places`` has, for each value, the numbers of a board and of one of its problems."""

    parameter: str
    label: str
    values: list[float]
    places: list[tuple[int, int]]

    def series(self, boards: Sequence[SpeedBoard], accuracy: float, name: str) -> dict[str, Array]:
        """A measure of each ranked solver at each value, NaN where it has none."""
        series: dict[str, Array] = defaultdict(lambda: np.full(len(self.values), np.nan))
        for i, (board, problem) in enumerate(self.places):
            race = boards[board].races[ACCURACIES.index(accuracy)]
            for column in np.flatnonzero(np.isfinite(race.time[problem])):
                series[race.field.solvers[column]][i] = race.timings.measures[name][problem, column]
        return dict(sorted(series.items()))


def sweeps(boards: Sequence[SpeedBoard]) -> list[Sweep]:
    """Only a sweep of threads spans several boards, and those share their machine and format."""
    groups: dict[tuple[int, str, str], dict[_Family, dict[float, tuple[int, int]]]] = {}
    for b, field in enumerate(board.field for board in boards):
        for p, problem in enumerate(field.problems):
            for parameter, value, family in _families(*problem, field.threads):
                group = groups.setdefault((field.site, field.criterion, parameter), {})
                group.setdefault(family, {})[value] = b, p
    found = []
    for (_, _, parameter), families in groups.items():
        problems = list(dict.fromkeys(family[:2] for family in families))
        labels = dict(zip(problems, problem_labels(problems, always=["reg"]), strict=True))
        several = len({family[2] for family in families}) > 1
        for (dataset, objective, threads), places in families.items():
            label = f"by {parameter}: {labels[dataset, objective]}"
            label += f", {count(threads, 'thread')}" if several and threads else ""
            if len(values := sorted(places)) > 1:
                found.append(Sweep(parameter, label, values, [places[v] for v in values]))
    return sorted(found, key=lambda sweep: (-len(sweep.values), natural_order(sweep.label)))


def _families(dataset: str, objective: str, threads: int) -> Iterator[tuple[str, float, _Family]]:
    yield "threads", threads, (dataset, objective, None)
    for parameter, value, rest in _numbers_in(dataset):
        yield parameter, value, (rest, objective, threads)
    for parameter, value, rest in _numbers_in(objective):
        yield parameter, value, (dataset, rest, threads)


def _numbers_in(name: str) -> Iterator[tuple[str, float, str]]:
    """Each numeric parameter, its value, and the name without it."""
    base, parameters = split_name(name)
    for parameter, text in parameters.items():
        try:
            value = float(text)
        except ValueError:
            continue
        if np.isfinite(value) and parameter not in _NOT_SWEPT:
            rest = ",".join(f"{k}={v}" for k, v in parameters.items() if k != parameter)
            yield parameter, value, f"{base}[{rest}]" if rest else base
