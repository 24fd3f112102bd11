"""Who met whom: the problems and solvers of one criterion on one setup."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmark_lasso.report.names import natural_order, problem_labels, slug
from benchmark_lasso.report.results import ATTEMPTED, Results


@dataclass(frozen=True)
class Field:
    """``status`` is problem by solver; ``points`` numbers them in ``problem`` and ``entrant``."""

    criterion: str
    setup: int
    title: str
    certified: bool
    problems: list[tuple[str, str]]
    labels: list[str]
    solvers: list[str]
    status: np.ndarray
    points: pd.DataFrame

    @property
    def entered(self) -> np.ndarray:
        return np.isin(self.status, ATTEMPTED)

    @property
    def repetitions(self) -> int:
        """The usual number of repetitions."""
        return int(self.points.groupby(["problem", "entrant"])["repetition"].nunique().median())

    @property
    def file_stem(self) -> str:
        return slug(self.title)


def fields(results: Results) -> Iterator[Field]:
    """One field for each criterion and setup that has a curve, the largest first."""
    several = results.points["setup"].nunique() > 1
    found = []
    for (criterion, setup), points in results.points.groupby(["criterion", "setup"]):
        status = results.status
        status = status[(status["criterion"] == criterion) & (status["setup"] == setup)]
        grid = status.pivot(index=["dataset", "objective"], columns="solver", values="status")
        tried = grid.isin(ATTEMPTED)
        grid = grid.loc[tried.any(axis=1), tried.any(axis=0)].fillna("not recorded")
        problems = sorted(grid.index, key=lambda problem: natural_order(" ".join(problem)))
        grid = grid.loc[problems]
        points = points.assign(
            problem=grid.index.get_indexer(pd.MultiIndex.from_frame(points[grid.index.names])),
            entrant=grid.columns.get_indexer(points["solver"]),
        )
        title = f"{criterion} (setup {setup})" if several else str(criterion)
        certified = points.filter(["objective_suboptimality"]).notna().to_numpy().any()
        labels = problem_labels(problems, always=["reg"] if certified else [])
        entrants = list(grid.columns), grid.to_numpy(str), points
        found.append(Field(criterion, setup, title, certified, problems, labels, *entrants))
    yield from sorted(found, key=lambda field: -field.entered.sum())
