"""The leaderboards as people read them: cells of text, for the terminal and both pages."""

import textwrap

import pandas as pd

from benchmark_lasso.report import names, recovery_page
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.cells import aligned, extent, format_p, ranked
from benchmark_lasso.report.rules import HEADLINE
from benchmark_lasso.report.speed import Race, SpeedBoard


def headline(board: SpeedBoard) -> Race:
    return next(race for race in board.races if race.accuracy == HEADLINE)


def speed_cells(race: Race) -> pd.DataFrame:
    table = race.table
    marks = (table["not_reached"] > 0).map({True: "†", False: ""})
    marks += (table["not_run"] > 0).map({True: "*", False: ""})
    return ranked(table, "solver").assign(
        solved=table["solved"].astype(str)
        + "/"
        + (table["solved"] + table["not_reached"]).astype(str),
        time=table["time"].map(names.format_seconds) + marks.where(table["time"].notna(), ""),
        slowdown=table["slowdown"].map(names.format_ratio),
        p=table["p_holm"].map(format_p),
    )


def as_text(analysis: Analysis) -> str:
    blocks = []
    for speed in analysis.speed:
        race = headline(speed)
        accuracy = names.format_accuracy(race.accuracy)
        title = f"{speed.field.title}: time to a certified {accuracy} ({extent(speed.field)})"
        blocks.append(f"{title}\n{race.verdict}\n{aligned(speed_cells(race))}")
    blocks += map(recovery_page.as_text, analysis.recovery)
    blocks += [textwrap.fill(f"Note: {note}", 100) for note in analysis.notes]
    return "\n\n".join(blocks)
