"""Vector figures for papers, drawn from the same statistics as the page."""

import math
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.names import Style, format_accuracy, format_seconds
from benchmark_lasso.report.recovery import RecoveryBoard
from benchmark_lasso.report.speed import SpeedBoard

MAX_PANELS = 12
_COLUMNS = 3
_SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "lines.linewidth": 1.2,
    "lines.markersize": 3,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a name may hold dollar signs
    "text.usetex": False,
}
Styles = dict[str, Style]


def write_figures(analysis: Analysis, folder: Path) -> list[str]:
    """Write the figures as PDF files, and return their names."""
    folder.mkdir(exist_ok=True)
    written = []
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for name, figure in _figures(analysis):
            written.append(f"{name}.pdf")
            figure.savefig(folder / written[-1], metadata={"CreationDate": None})
    return written


def _figures(analysis: Analysis) -> Iterator[tuple[str, Figure]]:
    styles = analysis.styles
    for speed in analysis.speed:
        yield f"{speed.field.file_stem}-profile", _profiles(speed, styles)
        yield f"{speed.field.file_stem}-curves", _curves(speed, styles)
    for board in analysis.recovery:
        stem = board.field.file_stem
        if len(board.table):
            panels = {"Mean over problems": board.table}
            axes = {"false_discovery_proportion": "false discovery proportion", "power": "power"}
            yield f"{stem}-power", _trade_off(panels, axes, styles)
        if board.growth:
            yield f"{stem}-probability", _growth(board, styles)
        if len(board.without_truth):
            panels = {board.field.labels[i]: t for i, t in board.without_truth.groupby("problem")}
            axes = {"support_size": "model size", "held_out_error": "held-out error"}
            yield f"{stem}-held-out", _trade_off(panels, axes, styles)


def _profiles(board: SpeedBoard, styles: Styles) -> Figure:
    solvers = board.field.solvers
    titles = [f"{board.field.title} to {format_accuracy(race.accuracy)}" for race in board.races]
    figure, panels = _grid(titles, "factor of the best time", "share solved", solvers, styles)
    for index, axes in panels:
        for i, solver in enumerate(solvers):
            steps = board.races[index].profile(i)
            axes.step(*steps, where="post", markevery=0.2, **_look(styles[solver]))
        axes.set(xscale="log", ylim=(-0.03, 1.03))
        _decades(axes.xaxis, lambda factor: f"{factor:g}")
    return figure


def _curves(board: SpeedBoard, styles: Styles) -> Figure:
    field = board.field
    figure, panels = _grid(field.labels, "time", "certified suboptimality", field.solvers, styles)
    for index, axes in panels:
        for solver, curve in board.curves[index].items():
            style = styles[solver]
            axes.step(curve.time, curve.suboptimality, where="post", **_look(style))
            band: dict[str, Any] = {"color": style.colour, "alpha": 0.15, "linewidth": 0}
            axes.fill_betweenx(curve.suboptimality, curve.low, curve.high, step="pre", **band)
        if not any(curve.time.size for curve in board.curves[index].values()):
            axes.set(xlim=(1e-3, 1), ylim=(1e-9, 1))
        axes.set(xscale="log", yscale="log")
        _decades(axes.xaxis, format_seconds)
        _decades(axes.yaxis, format_accuracy)
    return figure


def _trade_off(tables: dict[str, pd.DataFrame], metrics: dict[str, str], styles: Styles) -> Figure:
    x, y = metrics
    methods = sorted({method for table in tables.values() for method in table["solver"]})
    titles = list(tables)
    figure, panels = _grid(titles, metrics[x], metrics[y], methods, styles)
    for index, axes in panels:
        for _, row in tables[titles[index]].iterrows():
            look = _look(styles[row["solver"]])
            axes.errorbar(row[x], row[y], row[f"{y}_se"], row[f"{x}_se"], markersize=5, **look)
    return figure


def _growth(board: RecoveryBoard, styles: Styles) -> Figure:
    titles = list(board.growth)
    figure, panels = _grid(titles, "samples", "exact sign recovery", board.field.solvers, styles)
    for index, axes in panels:
        for solver, curve in board.growth[titles[index]].groupby("solver"):
            errors = abs(curve[["low", "high"]].to_numpy().T - curve["probability"].to_numpy())
            look = _look(styles[solver])
            axes.errorbar(curve["x"], curve["probability"], errors, elinewidth=0.5, **look)
        sizes = board.growth[titles[index]]["n"].unique()
        axes.set(xscale="log", ylim=(-0.03, 1.03))
        axes.set_xticks(sizes, [f"{n:.0f}" for n in sizes])
        axes.minorticks_off()
    return figure


def _grid(
    titles: list[str], xlabel: str, ylabel: str, solvers: list[str], styles: Styles
) -> tuple[Figure, list[tuple[int, Axes]]]:
    """Panels over one legend, for titles taken at even steps when there are too many.

    Margins are set in inches, since matplotlib's layout engines draw everything twice more.
    """
    shown = np.linspace(0, len(titles) - 1, min(len(titles), MAX_PANELS)).round().astype(int)
    columns = min(len(shown), _COLUMNS)
    rows = math.ceil(len(shown) / columns)
    width = 7.2 if columns > 1 else 5.6
    longest = max(map(len, solvers))
    legend_columns = max(1, min(len(solvers), int(width / (0.55 + 0.06 * longest))))
    legend_height = 0.1 + 0.17 * math.ceil(len(solvers) / legend_columns)
    row_height = 2.3 if columns > 1 else 3.4
    height = rows * row_height + legend_height
    figure = Figure((width, height))
    panels = []
    for place, index in enumerate(shown):
        row, column = divmod(place, columns)
        cell = (width - 0.2) / columns
        left, bottom = 0.65 + column * cell, height - (row + 1) * row_height + 0.42
        box = (left / width, bottom / height, (cell - 0.55) / width, (row_height - 0.85) / height)
        axes = figure.add_axes(box)
        axes.set_title(textwrap.fill(titles[index], round(cell * 13), max_lines=2), y=1)
        axes.set(xlabel=xlabel, ylabel=ylabel if column == 0 else "")
        panels.append((index, axes))
    handles = [Line2D([], [], **_look(styles[solver])) for solver in solvers]
    figure.legend(handles, solvers, loc="lower center", ncols=legend_columns, frameon=False)
    return figure, panels


def _look(style: Style) -> dict[str, Any]:
    return {"color": style.colour, "marker": style.matplotlib_marker}


def _decades(axis: Any, label: Any) -> None:
    """A few labelled decades, widening the axis so that it shows at least two of them."""
    low, high = axis.get_view_interval()
    first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
    if last <= first:
        axis.set_view_interval(min(low, 10.0**last), max(high, 10.0 ** (last + 1)))
    axis.set_major_locator(LogLocator(numticks=5))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: label(value)))
