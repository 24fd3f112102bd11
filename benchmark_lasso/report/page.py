"""What the report's page is given to show."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from benchmark_lasso.report import cells, leaderboards, names, recovery_page, rules
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.html import numbers, render
from benchmark_lasso.report.speed import Race, SpeedBoard

# The order of the status table: what needs attention comes first.
_URGENCY = ["crashed", "failed", "timed out", "not installed", "stalled", "not recorded"]


def render_page(analysis: Analysis, downloads: Sequence[str]) -> str:
    data = {
        "styles": {solver: style[:2] for solver, style in analysis.styles.items()},
        "accuracies": list(map(names.format_accuracy, rules.ACCURACIES)),
        "headline": rules.ACCURACIES.index(rules.HEADLINE),
        "speed": [_speed_data(board) for board in analysis.speed],
        "recovery": [recovery_page.page_data(board) for board in analysis.recovery],
        "status": _status_data(analysis.results.status),
    }
    return render(
        "page.html",
        data,
        analysis=analysis,
        results=analysis.results,
        datasets=_datasets(analysis.results.points),
        dates=sorted({date[:10] for date in analysis.results.points["run_date"].unique() if date}),
        downloads=downloads,
        cells=cells,
        recovery_page=recovery_page,
        bar_width=_bar_width,
        leaderboards=leaderboards,
        rules=rules,
    )


def _bar_width(slowdown: float, race: Race) -> float:
    """Percent of the cell, on a log scale that spans at least a factor of ten."""
    if math.isnan(slowdown):
        return 0.0
    return round(4 + 96 * math.log(slowdown) / math.log(max(race.table["slowdown"].max(), 10)), 1)


def _field_data(field: Field) -> dict[str, Any]:
    return {
        "title": field.title,
        "solvers": field.solvers,
        "labels": field.labels,
        "problems": field.problems,
    }


def _speed_data(board: SpeedBoard) -> dict[str, Any]:
    solvers = board.field.solvers
    races = [
        {
            "accuracy": names.format_accuracy(race.accuracy),
            "order": [solvers.index(solver) for solver in race.table["solver"]],
            "time": [list(map(names.format_seconds, row)) for row in race.time],
            "slowdown": [numbers(row) for row in race.slowdown],
            "profiles": [list(map(numbers, race.profile(i))) for i in range(len(solvers))],
        }
        for race in board.races
    ]
    curves = [
        [
            [solver, *map(numbers, (curve.suboptimality, curve.time, curve.low, curve.high))]
            for solver, curve in problem.items()
        ]
        for problem in board.curves
    ]
    return _field_data(board.field) | {
        "entered": board.field.entered.astype(int).tolist(),
        "status": board.field.status.tolist(),
        "races": races,
        "curves": curves,
    }


def _status_data(status: pd.DataFrame) -> dict[str, Any]:
    """Each text is stored once: the names are long, and repeat on most rows."""
    kinds = list(dict.fromkeys([*_URGENCY, *status["status"].unique()]))
    status = status.sort_values("status", key=lambda column: column.map(kinds.index), kind="stable")
    header = ["status", "solver", "dataset", "objective", "detail"]
    header += ["setup"] if status["setup"].nunique() > 1 else []
    codes, texts = pd.factorize(status[header].astype(str).to_numpy().ravel())
    rows = codes.reshape(-1, len(header)).tolist()
    return {"header": header, "texts": list(texts), "rows": rows}


def _datasets(points: pd.DataFrame) -> list[dict[str, Any]]:
    draws = points.sort_values("repetition", kind="stable").groupby("dataset")
    table = draws[["n_samples", "n_features", "data_hash"]].first()
    return table.assign(draws=draws["data_hash"].nunique()).reset_index().to_dict("records")
