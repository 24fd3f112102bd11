"""Vector figures for papers, drawn from the same statistics as the page."""

import io
import math
import warnings
from collections.abc import Iterator
from itertools import compress
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.names import LEAST_MEMORY, format_accuracy, format_bytes, format_seconds
from benchmark_lasso.report.panels import Figures, Sheet, label_decades
from benchmark_lasso.report.recovery_figures import recovery_figures
from benchmark_lasso.report.rules import HEADLINE
from benchmark_lasso.report.speed import SpeedBoard
from benchmark_lasso.report.sweeps import Sweep

_MOST_TICKS = 4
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


def as_pdfs(analysis: Analysis, size: tuple[float, float] | None = None) -> dict[str, bytes]:
    """Each figure's file name and content."""
    files = {}
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for name, pages in figures(analysis, Sheet(analysis.styles, size)):
            content = io.BytesIO()
            with PdfPages(content, metadata={"CreationDate": None}) as pdf:
                for page in pages:
                    pdf.savefig(page)
            files[f"{name}.pdf"] = content.getvalue()
    return files


def figures(analysis: Analysis, sheet: Sheet) -> Figures:
    for index, speed in enumerate(analysis.speed):
        stem = speed.field.file_stem
        yield f"{stem}-profile", _profiles(speed, sheet)
        yield f"{stem}-curves", _curves(speed, sheet)
        if own := [sweep for sweep in analysis.sweeps if sweep.places[0][0] == index]:
            yield f"{stem}-scaling", _sweeps(analysis, own, "time", sheet)
            if np.any(speed.headline.timings.measures["peak_memory"] >= LEAST_MEMORY):
                yield f"{stem}-memory", _sweeps(analysis, own, "peak_memory", sheet)
    for board in analysis.recovery:
        yield from recovery_figures(board, sheet)


def _ranked(field: Field) -> list[str]:
    """A figure travels without the page that says why a solver is unranked, so it has none."""
    return list(compress(field.solvers, ~field.unranked))


def _profiles(board: SpeedBoard, sheet: Sheet) -> Iterator[Figure]:
    field = board.field

    def draw(index: int, axes: Axes) -> None:
        for solver, steps in board.races[index].profiles().items():
            axes.step(*steps, where="post", markevery=0.2, **sheet.look(solver))
        axes.set(ylim=(-0.03, 1.03))
        label_decades(axes, "x", lambda factor: f"{factor:g}")

    titles = [f"{field.title} to {format_accuracy(each.accuracy)}" for each in board.races]
    return sheet.pages(titles, ("factor of the best time", "share solved"), _ranked(field), draw)


def _curves(board: SpeedBoard, sheet: Sheet) -> Iterator[Figure]:
    solvers = _ranked(board.field)

    def draw(index: int, axes: Axes) -> None:
        for solver, curve in board.curves[index].items():
            if solver not in solvers:
                continue
            look, line, apart = sheet.look(solver), curve.part(True), curve.part(False)
            axes.step(line.time, line.suboptimality, where="post", **look)
            if apart.time.size:
                axes.plot(apart.time, apart.suboptimality, ls="", mfc="none", mew=0.5, **look)
            band: dict[str, Any] = {"color": look["color"], "alpha": 0.15, "linewidth": 0}
            axes.fill_betweenx(line.suboptimality, line.low, line.high, step="pre", **band)
        label_decades(axes, "x", format_seconds)
        label_decades(axes, "y", format_accuracy)

    return sheet.pages(board.field.labels, ("time", "certified suboptimality"), solvers, draw)


def _sweeps(analysis: Analysis, own: list[Sweep], measure: str, sheet: Sheet) -> Iterator[Figure]:
    series = [sweep.series(analysis.speed, HEADLINE, measure) for sweep in own]
    least, label = (0, format_seconds) if measure == "time" else (LEAST_MEMORY, format_bytes)

    def draw(index: int, axes: Axes) -> None:
        values = own[index].values
        for solver, measured in series[index].items():
            axes.plot(values, np.maximum(measured, least), **sheet.look(solver))
        axes.set(xscale="log" if values[0] > 0 else "linear", xlabel=own[index].parameter)
        ticks = values[:: math.ceil(len(values) / _MOST_TICKS)]
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
        label_decades(axes, "y", label)

    solvers = sorted({solver for each in series for solver in each})
    side = f"{measure.replace('_', ' ')} to {format_accuracy(HEADLINE)}"
    return sheet.pages([sweep.label for sweep in own], ("", side), solvers, draw)
