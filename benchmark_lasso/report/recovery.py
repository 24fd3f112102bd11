"""The recovery leaderboards: what each method selects, with errors over repetitions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmark_lasso.report import significance
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.files import is_metric
from benchmark_lasso.report.names import problem_labels, split_name
from benchmark_lasso.report.recovery_regimes import regime_standings, verdict, with_regimes
from benchmark_lasso.report.results import FAILURES
from benchmark_lasso.report.rules import SCORE_MARGIN

# The metrics that have no unit, or the same one everywhere, and so can be averaged over problems.
POOLED = {
    "f1": "F1",
    "power": "power",
    "false_discovery_proportion": "false discoveries",
    "sign_recovery": "exact signs",
    "support_size": "model size",
}
_WILSON_Z = 1.96


@dataclass(frozen=True)
class RecoveryBoard:
    """``cells`` has each metric's mean and ``_se`` by (problem, solver), and the
    columns of ``regime_standings``.

    ``table`` ranks the methods on the problems with a truth, and is empty if there is none.
    ``growth`` holds the probability of exact recovery for each family of problems that differ
    in their number of samples alone.
    """

    field: Field
    metrics: list[str]
    cells: pd.DataFrame
    table: pd.DataFrame
    growth: dict[str, pd.DataFrame]
    verdict: str

    def by_regime(self, column: str) -> pd.DataFrame:
        """A column of ``cells``: one row a labelled regime, and the methods in order of merit."""
        grid = self.cells[self.cells["f1"].notna()].pivot(index="problem", columns="solver")[column]
        return grid[list(self.table["solver"])].rename(index=dict(enumerate(self.field.labels)))

    @property
    def has_regimes(self) -> bool:
        return len(self.table) > 1 and self.cells.dropna(subset="f1")["problem"].nunique() > 1

    @property
    def without_truth(self) -> pd.DataFrame:
        """The cells that only held-out error can judge, the best of each problem first."""
        cells = self.cells.reindex(columns=self.cells.columns.union(["held_out_error"], sort=False))
        judged = cells["f1"].isna() & cells["held_out_error"].notna()
        return cells[judged].sort_values(["problem", "held_out_error"])


def recovery_boards(fields: Sequence[Field]) -> list[RecoveryBoard]:
    draws = [_draws(field) for field in fields]
    scores = [
        frame.pivot_table(index=["problem", "draw"], columns="solver", values="f1")
        for frame in draws
    ]
    tests = significance.corrected([significance.compare_scores(frame) for frame in scores])
    boards = []
    for field, frame, score, test in zip(fields, draws, scores, tests, strict=True):
        metrics = [c for c in frame.columns[3:] if frame[c].notna().any()]
        cells = _cells(frame)
        regimes = regime_standings(score)
        table = _table(field, cells, regimes, list(score.columns), test)
        growth, summary = _growth(field, cells), verdict(table, regimes["problem"].nunique())
        cells = cells.merge(regimes, how="left", on=["problem", "solver"])
        boards.append(RecoveryBoard(field, metrics, cells, table, growth, summary))
    return boards


def _draws(field: Field) -> pd.DataFrame:
    """One row per independent draw: repeating a method on the same data is no new evidence."""
    points = field.points.sort_values("effort", kind="stable")
    points = points.drop_duplicates(["problem", "entrant", "repetition"], keep="last")
    values = points[[c for c in points if is_metric(c)]].dropna(axis=1, how="all")
    values = values.rename(columns=lambda column: column.removeprefix("objective_"))
    values = values.drop(columns="value", errors="ignore")
    values = values.reindex(columns=list(dict.fromkeys([*POOLED, *values])))
    precision, power = 1 - values["false_discovery_proportion"], values["power"]
    values["f1"] = (2 * precision * power / (precision + power)).mask(power == 0, 0.0)
    # Without a truth the data stay the same: only the error shows that other rows were held out.
    split = values.get("held_out_error", points["repetition"])
    draw = points["data_hash"].where(values["f1"].notna(), split.astype(str))
    keys = [points["problem"], points["solver"], draw.rename("draw")]
    return values.assign(time=points["time"]).groupby(keys).mean().reset_index()


def _cells(draws: pd.DataFrame) -> pd.DataFrame:
    groups = draws.drop(columns="draw").groupby(["problem", "solver"])
    means, errors = groups.mean(), groups.sem().add_suffix("_se")
    paired = [column for pair in zip(means, errors, strict=True) for column in pair]
    return means.join(errors)[paired].assign(draws=groups.size()).reset_index()


def _table(
    field: Field,
    cells: pd.DataFrame,
    regimes: pd.DataFrame,
    methods: list[str],
    tests: significance.Comparisons,
) -> pd.DataFrame:
    if not methods:
        return pd.DataFrame()
    cells = cells[cells["f1"].notna()]
    groups = cells.groupby("solver")
    table = groups.size().rename("problems").to_frame()
    broken = np.isin(field.status, [*FAILURES, "timed out"])[cells["problem"].unique()]
    table["incomplete"] = pd.Series(broken.sum(axis=0), field.solvers)
    for metric in POOLED:
        table[metric] = groups[metric].mean()
        variance = (cells[f"{metric}_se"] ** 2).groupby(cells["solver"])
        complete = variance.count() == table["problems"]
        table[f"{metric}_se"] = (np.sqrt(variance.sum()) / table["problems"]).where(complete)
    table["time"] = np.exp(np.log(cells["time"]).groupby(cells["solver"]).mean())
    entered = table.loc[methods, "problems"].to_numpy()
    ranks = significance.standings(methods, entered, tests, SCORE_MARGIN).drop(columns="loss")
    table = ranks.join(table, on="solver").astype({"rank": "Int64", "worst_rank": "Int64"})
    table = with_regimes(table, regimes)
    return table[[*table.columns.drop("p_holm"), "p_holm"]]


def _growth(field: Field, cells: pd.DataFrame) -> dict[str, pd.DataFrame]:
    families = []
    for dataset, objective in field.problems:
        base, parameters = split_name(dataset)
        rest = ",".join(f"{k}={v}" for k, v in parameters.items() if k != "n_samples")
        families.append((f"{base}[{rest}]" if rest else base, objective))
    distinct = list(dict.fromkeys(families))
    label = dict(zip(distinct, problem_labels(distinct), strict=True))
    cells = cells[cells["sign_recovery"].notna()]
    share, n = cells["sign_recovery"], cells["draws"]
    # Wilson's interval, which keeps a width when every draw succeeds or fails.
    weight = _WILSON_Z**2 / n
    centre = (share + weight / 2) / (1 + weight)
    half = np.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    curves = pd.DataFrame(
        {
            "family": [label[families[problem]] for problem in cells["problem"]],
            "solver": cells["solver"],
            "n": cells["problem"].map(field.points.groupby("problem")["n_samples"].first()),
            "probability": share,
            "low": np.minimum(centre - half, share),
            "high": np.maximum(centre + half, share),
        }
    )
    return {
        str(family): _dodged(curve.drop(columns="family").sort_values("n"))
        for family, curve in curves.groupby("family")
        if curve["n"].nunique() > 1
    }


def _dodged(curves: pd.DataFrame) -> pd.DataFrame:
    """Add ``x``: n, nudged on a log axis so that the methods' bars do not hide each other."""
    place = curves["solver"].rank(method="dense")
    step = np.diff(np.log(curves["n"].unique().astype(float))).min() / max(4 * place.max(), 30)
    return curves.assign(x=curves["n"] * np.exp(step * (place - (place.max() + 1) / 2)))
