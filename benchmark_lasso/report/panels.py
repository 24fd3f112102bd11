"""Figures for papers: pages of panels over one legend."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmark_lasso.report.names import Style, count

# All lengths are in inches. A panel's size includes its labels.
_PANEL_WIDTH, _PANEL_HEIGHT = 2.3, 1.8
_MOST_ROWS = 4
_TICK_ROOM = {"x": 0.5, "y": 0.25}

# A figure's name, and its pages.
Figures = Iterator[tuple[str, Iterator[Figure]]]


@dataclass(frozen=True)
class Sheet:
    """``size`` is the width and height of each page, or None to fit the panels."""

    styles: dict[str, Style]
    size: tuple[float, float] | None = None

    def look(self, solver: str) -> dict[str, Any]:
        style = self.styles[solver]
        return {"color": style.colour, "marker": style.matplotlib_marker}

    def pages(
        self,
        titles: Sequence[str],
        labels: tuple[str, str],
        solvers: Sequence[str],
        draw: Callable[[int, Axes], None],
    ) -> Iterator[Figure]:
        """One panel for each title, filled by ``draw(index, axes)``, on as many pages as it takes.

        Margins are set by hand, since matplotlib's layout engines draw everything twice more.
        """
        width = self.size[0] if self.size else 7.2 if len(titles) > 1 else 5.6
        columns = _fitting(width, _PANEL_WIDTH, len(titles))
        longest = max(map(len, solvers), default=0)
        legend_columns = _fitting(width, 0.55 + 0.06 * longest, len(solvers))
        legend_height = 0.1 + 0.17 * math.ceil(len(solvers) / legend_columns)
        rows = math.ceil(len(titles) / columns)
        if self.size:
            height = self.size[1]
            rows = _fitting(height - legend_height, _PANEL_HEIGHT, rows)
        else:
            rows = min(rows, _MOST_ROWS)
            height = rows * (2.3 if columns > 1 else 3.4) + legend_height
        across, down = (width - 0.3) / columns, (height - legend_height) / rows
        if down < 1.2 or across < 1.2:
            raise ValueError(
                f"A figure of {width:g} x {height:g} inches has no room for a plot and the legend "
                f"of {count(len(solvers), 'solver')}: make it larger, or choose fewer"
            )
        for indices in batched(range(len(titles)), rows * columns, strict=False):
            figure = Figure((width, height))
            for place, index in enumerate(indices):
                row, column = divmod(place, columns)
                left, bottom = 0.77 + column * across, height - (row + 1) * down + 0.42
                box = left / width, bottom / height, (across - 0.65) / width, (down - 0.85) / height
                axes = figure.add_axes(box)
                axes.set_title(textwrap.fill(titles[index], round(across * 13), max_lines=2), y=1)
                axes.set(xlabel=labels[0], ylabel=labels[1] if column == 0 else "")
                draw(index, axes)
            handles = [Line2D([], [], **self.look(solver)) for solver in solvers]
            figure.legend(handles, solvers, loc="lower center", ncols=legend_columns, frameon=False)
            yield figure


def label_decades(axes: Axes, side: str, label: Callable[[float], str]) -> None:
    """Make the x or y axis logarithmic, with two labelled decades or more, and room for each."""
    if not np.isfinite(getattr(axes.dataLim, f"interval{side}")).all():  # an empty panel
        axes.set(**{f"{side}lim": (0.1, 1)})
    axes.set(**{f"{side}scale": "log"})
    axis = getattr(axes, f"{side}axis")
    low, high = map(math.log10, axis.get_view_interval())
    if math.floor(high) <= math.ceil(low):
        low, high = min(low, math.floor(high)), max(high, math.floor(high) + 1)
    inches = axes.bbox.size["xy".index(side)] / axes.figure.dpi
    step = math.ceil((high - low) * _TICK_ROOM[side] / inches)
    ticks = [10.0**power for power in range(math.ceil(low), math.floor(high) + 1, step)]
    axes.set(**{f"{side}lim": (10**low, 10**high)})
    axis.set_ticks(ticks, [label(tick) for tick in ticks])
    axis.minorticks_off()


def _fitting(room: float, each: float, wanted: int) -> int:
    return max(1, min(wanted, int(room / each)))
