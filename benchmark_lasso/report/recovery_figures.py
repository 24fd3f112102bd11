"""The recovery track's figures for papers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmark_lasso.report.panels import Figures, Sheet
from benchmark_lasso.report.recovery import RecoveryBoard
from benchmark_lasso.report.recovery_page import map_rows


def recovery_figures(board: RecoveryBoard, sheet: Sheet) -> Figures:
    stem = board.field.file_stem
    if len(board.table):
        panels = {"Mean over problems": board.table}
        axes = {"false_discovery_proportion": "false discovery proportion", "power": "power"}
        yield f"{stem}-power", _trade_off(panels, axes, sheet)
    if board.has_regimes:
        yield f"{stem}-regimes", _map(board, sheet)
    if board.growth:
        yield f"{stem}-probability", _growth(board, sheet)
    if len(board.without_truth):
        panels = {board.field.labels[i]: t for i, t in board.without_truth.groupby("problem")}
        axes = {"support_size": "model size", "held_out_error": "held-out error"}
        yield f"{stem}-held-out", _trade_off(panels, axes, sheet)


def _map(board: RecoveryBoard, sheet: Sheet) -> Iterator[Figure]:
    regimes, _, cells = zip(*map_rows(board), strict=True)
    scores, shades, among_best = np.moveaxis(np.array(cells), 2, 0)
    size = sheet.size or (3.6 + 0.25 * scores.shape[1], 2.2 + 0.2 * len(regimes))
    figure = Figure(size, layout="constrained")
    axes = figure.subplots()
    axes.pcolormesh(shades, cmap="Greens", vmin=0, vmax=2)
    for row, column in np.argwhere(~np.isnan(scores)):
        weight = "bold" if among_best[row, column] else "normal"
        text = f"{scores[row, column]:.2f}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=5, weight=weight)
    methods = board.table["solver"]
    axes.set_xticks(np.arange(len(methods)) + 0.5, methods, rotation=90, size=6)
    axes.set_yticks(np.arange(len(regimes)) + 0.5, regimes, size=6)
    axes.set(title="Mean F1; bold is among the best", ylim=(len(regimes), 0))
    axes.grid(False)
    yield figure


def _trade_off(
    tables: dict[str, pd.DataFrame], metrics: dict[str, str], sheet: Sheet
) -> Iterator[Figure]:
    x, y = metrics
    titles = list(tables)

    def draw(index: int, axes: Axes) -> None:
        for _, row in tables[titles[index]].iterrows():
            look = sheet.look(row["solver"])
            axes.errorbar(row[x], row[y], row[f"{y}_se"], row[f"{x}_se"], markersize=5, **look)

    methods = sorted({method for table in tables.values() for method in table["solver"]})
    return sheet.pages(titles, (metrics[x], metrics[y]), methods, draw)


def _growth(board: RecoveryBoard, sheet: Sheet) -> Iterator[Figure]:
    titles = list(board.growth)

    def draw(index: int, axes: Axes) -> None:
        for solver, curve in board.growth[titles[index]].groupby("solver"):
            errors = abs(curve[["low", "high"]].to_numpy().T - curve["probability"].to_numpy())
            look = sheet.look(solver)
            axes.errorbar(curve["x"], curve["probability"], errors, elinewidth=0.5, **look)
        sizes = board.growth[titles[index]]["n"].unique()
        axes.set(xscale="log", ylim=(-0.03, 1.03))
        axes.set_xticks(sizes, [f"{n:.0f}" for n in sizes])
        axes.minorticks_off()

    return sheet.pages(titles, ("samples", "exact sign recovery"), board.field.solvers, draw)
