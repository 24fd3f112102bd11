"""Who met whom: the problems and solvers of one criterion on one setup."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from benchmark_lasso.report.files import KEY
from benchmark_lasso.report.names import count, natural_order, problem_labels, slug
from benchmark_lasso.report.results import ATTEMPTED, Results, of_dataset

# In place of the status that a faulty dataset left, where a solver has no curve or only some.
_NO_DATA, _SOME_DATA = "no data", "ran short of data"
_ENTERED = (*ATTEMPTED, _SOME_DATA)


@dataclass(frozen=True)
class Field:
    """``status`` is problem by solver; ``points`` numbers them in ``problem`` and ``entrant``.

    ``entries`` has the rows of the status table, also those of solvers that never ran.
    """

    criterion: str
    setup: int
    site: int  # shared by setups that differ in their threads alone
    threads: int
    title: str
    certified: bool
    problems: list[tuple[str, str]]
    labels: list[str]
    solvers: list[str]
    status: np.ndarray
    points: pd.DataFrame
    entries: pd.DataFrame
    hosts: list[str]

    @cached_property
    def entered(self) -> np.ndarray:
        return np.isin(self.status, _ENTERED)

    @cached_property
    def unranked(self) -> np.ndarray:
        """By solver: whether it was caught on any problem, which puts all its times in doubt."""
        return (self.status == "unranked").any(axis=0)

    @cached_property
    def repetitions(self) -> int:
        """The usual number of repetitions."""
        return int(self.points.groupby(["problem", "entrant"])["repetition"].nunique().median())

    def marked(self, solver: str) -> str:
        """Its name, for a legend that has nothing else to say that it is unranked."""
        return f"{solver} (unranked)" if self.unranked[self.solvers.index(solver)] else solver

    @property
    def file_stem(self) -> str:
        return slug(self.title)


def fields(results: Results) -> Iterator[Field]:
    """One field for each criterion and setup that has a curve, the largest first."""
    found = []
    for (criterion, setup), points in results.points.groupby(["criterion", "setup"]):
        status = results.status
        status = status[(status["criterion"] == criterion) & (status["setup"] == setup)]
        drawn = status.set_index(KEY).index.isin(points.set_index(KEY).index.unique())
        excused = np.where(drawn, _SOME_DATA, _NO_DATA)
        status = status.assign(status=status["status"].mask(of_dataset(status), excused))
        grid = status.pivot(index=["dataset", "objective"], columns="solver", values="status")
        tried = grid.isin(_ENTERED)
        grid = grid.loc[tried.any(axis=1), tried.any(axis=0)].fillna("not recorded")
        problems = sorted(grid.index, key=lambda problem: natural_order(" ".join(problem)))
        grid = grid.loc[problems]
        points = points.assign(
            problem=grid.index.get_indexer(pd.MultiIndex.from_frame(points[grid.index.names])),
            entrant=grid.columns.get_indexer(points["solver"]),
        )
        title = f"{criterion}{_qualifier(results.environments, setup)}"
        certified = points.filter(["objective_suboptimality"]).notna().to_numpy().any()
        labels = problem_labels(problems, always=["reg"] if certified else [])
        site, threads = map(int, results.environments.loc[setup, ["site", "threads"]])
        entrants = list(grid.columns), grid.to_numpy(str), points, status
        hosts = sorted(results.hosts & set(grid.columns))
        where = criterion, setup, site, threads
        found.append(Field(*where, title, certified, problems, labels, *entrants, hosts))
    yield from sorted(found, key=lambda field: -field.entered.sum())


def _qualifier(environments: pd.DataFrame, setup: int) -> str:
    """What tells a setup from the others, to follow a title."""
    own = environments.loc[setup]
    described = {"format": f"format {own['format']}", "threads": count(own["threads"], "thread")}
    words = [text for column, text in described.items() if environments[column].nunique() > 1]
    if environments.duplicated(list(described)).any():
        words.insert(0, f"setup {setup}")
    return f" ({', '.join(words)})" if words else ""
