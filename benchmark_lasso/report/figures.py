"""Vector figures for papers, drawn from the same statistics as the page."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.names import format_accuracy, format_seconds
from benchmark_lasso.report.panels import Figures, Sheet, label_decades
from benchmark_lasso.report.recovery_figures import recovery_figures
from benchmark_lasso.report.speed import SpeedBoard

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
    for speed in analysis.speed:
        yield f"{speed.field.file_stem}-profile", _profiles(speed, sheet)
        yield f"{speed.field.file_stem}-curves", _curves(speed, sheet)
    for board in analysis.recovery:
        yield from recovery_figures(board, sheet)


def _profiles(board: SpeedBoard, sheet: Sheet) -> Iterator[Figure]:
    field = board.field

    def draw(index: int, axes: Axes) -> None:
        for i, solver in enumerate(field.solvers):
            steps = board.races[index].profile(i)
            axes.step(*steps, where="post", markevery=0.2, **sheet.look(solver))
        axes.set(ylim=(-0.03, 1.03))
        label_decades(axes, "x", lambda factor: f"{factor:g}")

    titles = [f"{field.title} to {format_accuracy(each.accuracy)}" for each in board.races]
    return sheet.pages(titles, ("factor of the best time", "share solved"), field.solvers, draw)


def _curves(board: SpeedBoard, sheet: Sheet) -> Iterator[Figure]:
    def draw(index: int, axes: Axes) -> None:
        for solver, curve in board.curves[index].items():
            look = sheet.look(solver)
            axes.step(curve.time, curve.suboptimality, where="post", **look)
            band: dict[str, Any] = {"color": look["color"], "alpha": 0.15, "linewidth": 0}
            axes.fill_betweenx(curve.suboptimality, curve.low, curve.high, step="pre", **band)
        if not any(curve.time.size for curve in board.curves[index].values()):
            axes.set(xlim=(1e-3, 1), ylim=(1e-9, 1))
        label_decades(axes, "x", format_seconds)
        label_decades(axes, "y", format_accuracy)

    field = board.field
    return sheet.pages(field.labels, ("time", "certified suboptimality"), field.solvers, draw)
