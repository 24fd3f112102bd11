"""What the report's page is given to show."""

import math
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.report import cells, leaderboards, names, recovery_page, rules, verdicts
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.curves import Curve
from benchmark_lasso.report.duels import REST, margins
from benchmark_lasso.report.html import numbers, render
from benchmark_lasso.report.speed import Race, SpeedBoard

# The order of the status table: what needs attention comes first.
_URGENCY = [
    "crashed",
    "failed",
    "unranked",
    "timed out",
    "not installed",
    "stalled",
    "not recorded",
]


def render_page(analysis: Analysis, downloads: Sequence[str], link: str | None = None) -> str:
    points = analysis.results.points
    return render(
        "page.html",
        page_data(analysis),
        analysis=analysis,
        results=analysis.results,
        datasets=_datasets(points),
        solvers=_solvers(points),
        limits=list(map(names.format_seconds, sorted(points["time_limit"].dropna().unique()))),
        dates=sorted({date[:10] for date in points["run_date"].unique() if date}),
        downloads=downloads,
        link=link,
        release=version("benchmark_lasso"),
        cells=cells,
        recovery_page=recovery_page,
        bar_width=_bar_width,
        leaderboards=leaderboards,
        verdicts=verdicts,
        rules=rules,
    )


def page_data(analysis: Analysis) -> dict[str, Any]:
    """What the page's scripts draw."""
    return {
        "styles": {solver: style[:2] for solver, style in analysis.styles.items()},
        "accuracies": list(map(names.format_accuracy, rules.ACCURACIES)),
        "headline": rules.ACCURACIES.index(rules.HEADLINE),
        "leastMemory": names.LEAST_MEMORY,
        "rest": REST,
        "speed": [_speed_data(board) for board in analysis.speed],
        "sweeps": [vars(sweep) for sweep in analysis.sweeps],
        "recovery": [recovery_page.page_data(board) for board in analysis.recovery],
        "status": _status_data(analysis.results.status),
    }


def _bar_width(slowdown: float, race: Race) -> float:
    """Percent of the cell, on a log scale that spans at least a factor of ten."""
    if math.isnan(slowdown):
        return 0.0
    return round(4 + 96 * math.log(slowdown) / math.log(max(race.table["slowdown"].max(), 10)), 1)


def _speed_data(board: SpeedBoard) -> dict[str, Any]:
    field = board.field
    return {
        "title": field.title,
        "solvers": field.solvers,
        "hosts": field.hosts,
        "unranked": field.unranked.tolist(),
        "labels": field.labels,
        "problems": field.problems,
        "entered": field.entered.astype(int).tolist(),
        "status": field.status.tolist(),
        "races": [_race_data(race) for race in board.races],
        "curves": [[_curve_data(*item) for item in problem.items()] for problem in board.curves],
    }


def _race_data(race: Race) -> dict[str, Any]:
    """Its grids are problem by solver."""

    def grid(values: np.ndarray, digits: int) -> list[list[float | None]]:
        return [numbers(row, digits) for row in values]

    measures, estimates = race.timings.measures, race.timings.estimates
    shown = {"time": "time", "processor time": "cpu_time", "peak memory": "peak_memory"}
    overall = race.duels.overall
    return {
        "accuracy": names.format_accuracy(race.accuracy),
        "order": [race.field.solvers.index(solver) for solver in race.table["solver"]],
        # Rounded as they are printed, so that no number is rounded twice.
        "measures": {
            label: grid(measures[name], 3)
            for label, name in shown.items()
            if name == "time" or np.isfinite(measures[name]).any()
        },
        "slowdown": grid(race.slowdown, 5),
        "busy": (2 * measures["busy"] > measures["reached"]).astype(int).tolist(),
        "margin": grid(margins(estimates), 3),
        "doubt": grid(estimates.doubt, 3),
        "rival": race.duels.rival.tolist(),
        "duels": [
            [*pair, *numbers(row, 5)]
            for pair, row in zip(overall.to_numpy()[:, :2], overall.to_numpy()[:, 2:], strict=True)
        ],
        "profiles": [[name, *map(numbers, steps)] for name, steps in race.profiles().items()],
    }


def _curve_data(solver: str, curve: Curve) -> dict[str, Any]:
    times = {name: numbers(getattr(curve, name), 3) for name in ("time", "low", "high")}
    order = curve.in_order.astype(int).tolist()
    return {"solver": solver, "level": numbers(curve.suboptimality), **times, "inOrder": order}


def _status_data(status: pd.DataFrame) -> dict[str, Any]:
    """Each text is stored once: the names are long, and repeat on most rows."""
    kinds = list(dict.fromkeys([*_URGENCY, *status["status"].unique()]))
    status = status.sort_values("status", key=lambda column: column.map(kinds.index), kind="stable")
    header = ["status", "solver", "detail", "dataset", "objective"]
    header += ["setup", "threads"] if status["setup"].nunique() > 1 else []
    codes, texts = pd.factorize(status[header].astype(str).to_numpy().ravel())
    rows = codes.reshape(-1, len(header)).tolist()
    return {"header": header, "texts": list(texts), "rows": rows}


def _datasets(points: pd.DataFrame) -> list[dict[str, Any]]:
    draws = points.sort_values("repetition", kind="stable").groupby("dataset")
    table = draws[["n_samples", "n_features", "data_hash", "data_notes"]].first()
    labels = names.problem_labels([(dataset, "") for dataset in table.index])
    table = table.assign(label=labels, draws=draws["data_hash"].nunique())
    return table.reset_index().to_dict("records")


def _solvers(points: pd.DataFrame) -> list[dict[str, Any]]:
    table = points.groupby("solver")[["description", "solver_packages", "host"]].last()
    summary = table["description"].map(lambda text: text.strip().partition("\n\n")[0])
    return table.assign(description=summary).reset_index().to_dict("records")
