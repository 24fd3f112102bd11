"""The report's statistics in the shapes that benchopt's own page draws; plots/ passes them on."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from benchopt import BasePlot

from benchmark_lasso.report import leaderboards, recovery_page, verdicts
from benchmark_lasso.report.analysis import Analysis, analyse
from benchmark_lasso.report.cells import footnotes
from benchmark_lasso.report.files import from_table
from benchmark_lasso.report.names import format_accuracy
from benchmark_lasso.report.rules import HEADLINE

# benchopt pastes text into HTML attributes, a script and file names with no escaping, and looks
# plots up by that same text. Entities would break the look-up, so look-alikes stand in.
_LOOK_ALIKES = str.maketrans("<>\"'&/\\", "\u2039\u203a\u201d\u2019\uff06\u2215\u2216")

# Title, axes or columns, and "data", under the choice that selects them.
Views = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class PageViews:
    curves: Views
    profiles: Views
    leaderboards: Views


_latest: tuple[pd.DataFrame, PageViews] | None = None


def page_views(table: pd.DataFrame) -> PageViews:
    """benchopt asks once for each choice of each plot, always with the same table."""
    global _latest
    if _latest is None or _latest[0] is not table:
        analysis = analyse([from_table(table, "these results")])
        _latest = table, PageViews(_curves(analysis), _profiles(analysis), _tables(analysis))
    return _latest[1]


class ViewPlot(BasePlot):
    """A plot with one menu, whose entries are the attribute of `PageViews` named by ``source``."""

    source: str

    @property
    def options(self) -> dict[str, Any]:
        return {"show": lambda df: list(self._views(df))}

    def plot(self, df: pd.DataFrame, show: str) -> list[Any]:
        return self._views(df)[show]["data"]

    def get_metadata(self, df: pd.DataFrame, show: str) -> dict[str, Any]:
        return dict(self._views(df)[show])

    def _views(self, df: pd.DataFrame) -> Views:
        # The page breaks on an empty menu.
        title = "No certified curves in these results: see the leaderboard"
        return getattr(page_views(df), self.source) or {"nothing": _scatter(title, "", "", [])}


def _inert(text: str) -> str:
    return " ".join(text.translate(_LOOK_ALIKES).split())


def _scatter(title: str, x: str, y: str, data: list[Any], scale: str = "loglog") -> dict[str, Any]:
    return {"title": _inert(title), "xlabel": x, "ylabel": y, "scale": scale, "data": data}


def _trace(analysis: Analysis, solver: str, **arrays: Any) -> dict[str, Any]:
    style = analysis.styles[solver]
    look = {"color": style.colour, "marker": list(analysis.styles).index(solver)}
    return {"label": _inert(solver), **look, **{k: v.tolist() for k, v in arrays.items()}}


def _numbered(views: list[tuple[str, dict[str, Any]]]) -> Views:
    """A choice also names a PDF, which benchopt would cut at its last dot."""
    choices = (_inert(label).replace(".", "\N{ONE DOT LEADER}") for label, _ in views)
    return {f"{i + 1} {choice}": views[i][1] for i, choice in enumerate(choices)}


def _curves(analysis: Analysis) -> Views:
    views = []
    for board in analysis.speed:
        for label, curves in zip(board.field.labels, board.curves, strict=True):
            traces = []
            for solver, curve in curves.items():
                c = curve.part(in_order=True)
                arrays = dict(x=c.time, y=c.suboptimality, x_low=c.low, x_high=c.high)
                traces.append(_trace(analysis, solver, **arrays))
                traces[-1]["label"] = _inert(board.field.marked(solver))
            title = f"{board.field.title}, {label}"
            views.append((title, _scatter(title, "Time (s)", "Certified suboptimality", traces)))
    return _numbered(views)


def _profiles(analysis: Analysis) -> Views:
    views = []
    for board in analysis.speed:
        for race in sorted(board.races, key=lambda race: race.accuracy != HEADLINE):
            traces = []
            for solver, (x, y) in race.profiles().items():
                traces.append(_trace(analysis, solver, x=x.repeat(2)[1:], y=y.repeat(2)[:-1]))
            title = f"{board.field.title} to {format_accuracy(race.accuracy)}"
            axes = "Factor of the best time", "Share of problems solved"
            views.append((title, _scatter(title, *axes, traces, scale="semilog-x")))
    return _numbered(views)


def _tables(analysis: Analysis) -> Views:
    tables = [
        (
            f"{board.field.title} to {format_accuracy(race.accuracy)}",
            leaderboards.speed_cells(race),
            [verdicts.verdict(race)],
        )
        for board in analysis.speed
        for race in sorted(board.races, key=lambda race: race.accuracy != HEADLINE)
    ]
    for scored in analysis.recovery:
        tables += [(scored.field.title, t, []) for t in recovery_page.tables(scored)]
    views = []
    for label, cells, verdict in tables:
        cells = cells.replace({"rank": {"-": "none"}})  # the page would sort a dash to the top
        view = {
            "title": _inert(" ".join([f"{label}.", *verdict, *footnotes(cells)])),
            "columns": list(cells.columns),
            "data": cells.map(_inert_cell).to_numpy().tolist(),
        }
        views.append((label, view))
    return _numbered(views)


def _inert_cell(text: str) -> str:
    """Cells are escaped when drawn, but read Markdown, and sit in a script until then."""
    return text.replace("<", "\u2039").replace("*", r"\*").replace("_", r"\_")
