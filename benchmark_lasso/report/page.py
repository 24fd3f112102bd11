"""The self-contained page. Users' text reaches it only through Jinja's escaping, or as JSON."""

import math
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from plotly.offline import get_plotlyjs

from benchmark_lasso.report import leaderboards, names, rules
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.recovery import POOLED, RecoveryBoard
from benchmark_lasso.report.speed import Race, SpeedBoard

# The order of the status table: what needs attention comes first.
_URGENCY = ["crashed", "failed", "timed out", "not installed", "stalled", "not recorded"]


def render_page(analysis: Analysis, downloads: Sequence[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    data = {
        "styles": {solver: style[:2] for solver, style in analysis.styles.items()},
        "accuracies": rules.ACCURACIES,
        "speed": [_speed_data(board) for board in analysis.speed],
        "recovery": [_recovery_data(board) for board in analysis.recovery],
        "status": _status_data(analysis.results.status),
    }
    return environment.get_template("page.html").render(
        analysis=analysis,
        results=analysis.results,
        datasets=_datasets(analysis.results.points),
        dates=sorted({date[:10] for date in analysis.results.points["run_date"].unique() if date}),
        downloads=downloads,
        data=data,
        plotly=get_plotlyjs(),
        asset=_asset,
        bar_width=_bar_width,
        leaderboards=leaderboards,
        names=names,
        rules=rules,
    )


def _asset(name: str) -> str:
    return (files("benchmark_lasso.report") / "assets" / name).read_text(encoding="utf-8")


def _bar_width(slowdown: float, race: Race) -> float:
    """Percent of the cell, on a log scale that spans at least a factor of ten."""
    if math.isnan(slowdown):
        return 0.0
    return round(4 + 96 * math.log(slowdown) / math.log(max(race.table["slowdown"].max(), 10)), 1)


def _numbers(values: Any) -> list[float | None]:
    """Four digits are enough to draw with; JSON has no infinity."""
    return [float(f"{v:.4g}") if math.isfinite(v) else None for v in np.asarray(values, float)]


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
            "order": [solvers.index(solver) for solver in race.table["solver"]],
            "time": [list(map(names.format_seconds, row)) for row in race.time],
            "slowdown": [_numbers(row) for row in race.slowdown],
            "profiles": [list(map(_numbers, race.profile(i))) for i in range(len(solvers))],
        }
        for race in board.races
    ]
    curves = [
        [
            [solver, *map(_numbers, (curve.suboptimality, curve.time, curve.low, curve.high))]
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


def _recovery_data(board: RecoveryBoard) -> dict[str, Any]:
    views = [_view(board.table, "Mean over the problems with a truth")] if len(board.table) else []
    for problem, cells in board.cells.groupby("problem"):
        metrics = [metric for metric in board.metrics if cells[metric].notna().any()]
        columns = [leaderboards.mean_cells(cells, metric) for metric in metrics]
        table = {
            "header": ["method", *(POOLED.get(m, m.replace("_", " ")) for m in metrics)],
            "rows": list(zip(cells["solver"], *columns, strict=True)),
        }
        views.append(_view(cells, board.field.labels[problem]) | {"table": table})
    growth = [
        {
            "label": family,
            "sizes": curves["n"].unique().tolist(),
            "curves": [
                [solver, *(_numbers(curve[c]) for c in ("x", "probability", "low", "high"))]
                for solver, curve in curves.groupby("solver")
            ],
        }
        for family, curves in board.growth.items()
    ]
    return {"views": views, "growth": growth}


def _view(table: pd.DataFrame, label: str) -> dict[str, Any]:
    axes = {"false_discovery_proportion": "false discovery proportion", "power": "power"}
    if table["power"].isna().all():
        axes = {"support_size": "model size", "held_out_error": "held-out error"}
    points = table.reindex(columns=[column for m in axes for column in (m, f"{m}_se")])
    return {
        "label": label,
        "axes": list(axes.values()),
        "points": [
            [solver, *_numbers(row)]
            for solver, row in zip(table["solver"], points.to_numpy(), strict=True)
        ],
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
