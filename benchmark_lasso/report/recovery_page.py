"""The recovery track as people read it: cells of text, and what its section of the page draws."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from benchmark_lasso.report import names
from benchmark_lasso.report.cells import aligned, extent, format_p, ranked
from benchmark_lasso.report.html import numbers
from benchmark_lasso.report.recovery import POOLED, RecoveryBoard


def as_text(board: RecoveryBoard) -> str:
    title = f"{board.field.title}: mean ± standard error ({extent(board.field)})"
    return f"{title}\n{board.verdict}\n" + "\n\n".join(map(aligned, tables(board)))


def ranked_cells(board: RecoveryBoard) -> pd.DataFrame:
    table = board.table
    cells = ranked(table, "method")
    partial = (table["problems"] < table["problems"].max()).map({True: "*", False: ""})
    failed = table["incomplete"].map(lambda n: f" ({n} incomplete)" if n else "")
    cells["problems"] = table["problems"].astype(str) + partial + failed
    if board.has_regimes:
        cells["among the best"] = (
            table["among_best"].astype(str) + " of " + table["problems"].astype(str)
        )
        cells["worst shortfall"] = table["worst_shortfall"].map("{:.2f}".format)
    for metric, label in POOLED.items():
        cells[label] = mean_cells(table, metric)
    return cells.assign(
        time=table["time"].map(names.format_seconds), p=table["p_holm"].map(format_p)
    )


def winner_cells(board: RecoveryBoard) -> pd.DataFrame:
    scores, among_best = board.by_regime("f1").astype(float), board.by_regime("among_best")
    cells = {
        "highest F1": scores.idxmax(axis=1),
        "F1": scores.max(axis=1).map("{:.2f}".format),
        "methods among the best": among_best.eq(True).sum(axis=1).astype(str),
    }
    return pd.DataFrame(cells).rename_axis("regime").reset_index()


def map_rows(board: RecoveryBoard) -> Iterator[tuple[str, str, list[tuple[float, float, bool]]]]:
    """Each regime, the method of highest F1, and each method's F1, shade and `among_best`."""
    scores, among_best = board.by_regime("f1").astype(float), board.by_regime("among_best")
    shades = (2 * scores.div(scores.max(axis=1), axis=0) - 1).clip(lower=0).fillna(0.0)
    for regime, row in scores.iterrows():
        cells = zip(row, shades.loc[regime], among_best.loc[regime].eq(True), strict=True)
        yield str(regime), row.idxmax(), list(cells)


def held_out_cells(board: RecoveryBoard) -> pd.DataFrame:
    table = board.without_truth
    cells = {"problem": [board.field.labels[i] for i in table["problem"]]}
    cells["method"] = list(table["solver"])
    if len(table):
        cells["held-out error"] = mean_cells(table, "held_out_error")
        cells["model size"] = mean_cells(table, "support_size")
        cells["time"] = mean_cells(table, "time")
    return pd.DataFrame(cells)


def tables(board: RecoveryBoard) -> list[pd.DataFrame]:
    first = [ranked_cells(board)] if len(board.table) else []
    first += [winner_cells(board)] if board.has_regimes else []
    return first + ([held_out_cells(board)] if len(board.without_truth) else [])


def mean_cells(table: pd.DataFrame, metric: str) -> list[str]:
    if metric == "time":
        return list(map(names.format_seconds, table[metric]))
    return list(map(names.format_mean, table[metric], table[f"{metric}_se"], strict=True))


def page_data(board: RecoveryBoard) -> dict[str, Any]:
    views = [_view(board.table, "Mean over the problems with a truth")] if len(board.table) else []
    for problem, cells in board.cells.groupby("problem"):
        metrics = [metric for metric in board.metrics if cells[metric].notna().any()]
        columns = [mean_cells(cells, metric) for metric in metrics]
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
                [solver, *(numbers(curve[c]) for c in ("x", "probability", "low", "high"))]
                for solver, curve in curves.groupby("solver")
            ],
        }
        for family, curves in board.growth.items()
    ]
    return {"title": board.field.title, "views": views, "growth": growth}


def _view(table: pd.DataFrame, label: str) -> dict[str, Any]:
    axes = {"false_discovery_proportion": "false discovery proportion", "power": "power"}
    if table["power"].isna().all():
        axes = {"support_size": "model size", "held_out_error": "held-out error"}
    points = table.reindex(columns=[column for m in axes for column in (m, f"{m}_se")])
    return {
        "label": label,
        "axes": list(axes.values()),
        "points": [
            [solver, *numbers(row)]
            for solver, row in zip(table["solver"], points.to_numpy(), strict=True)
        ],
    }
