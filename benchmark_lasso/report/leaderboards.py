"""The leaderboards as people read them: cells of text, for the terminal, the pages and papers."""

import textwrap

import pandas as pd

from benchmark_lasso.report import names, recovery_page, verdicts
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.cells import aligned, extent, format_p, ranked
from benchmark_lasso.report.speed import Race, SpeedBoard


def speed_cells(race: Race) -> pd.DataFrame:
    table = race.table
    marks = (table["not_reached"] > 0).map({True: "†", False: ""})
    marks += (table["not_run"] > 0).map({True: "*", False: ""})
    entered = table["solved"] + table["not_reached"]
    cells = ranked(table, "solver").assign(
        time=table["time"].map(names.format_seconds) + marks.where(table["time"].notna(), ""),
        slowdown=table["slowdown"].map(names.format_ratio),
        solved=table["solved"].astype(str) + "/" + entered.astype(str),
        p=table["p_holm"].map(format_p),
    )
    if table["cpu_time"].notna().any():
        cells["processor"] = table["cpu_time"].map(names.format_seconds)
    if table["peak_memory"].notna().any():
        cells["memory"] = table["peak_memory"].map(names.format_bytes)
    return cells


def as_text(analysis: Analysis) -> str:
    blocks = [*map(_speed_text, analysis.speed), *map(recovery_page.as_text, analysis.recovery)]
    return "\n\n".join(blocks + [_wrapped(f"Note: {note}") for note in analysis.notes])


def _speed_text(board: SpeedBoard) -> str:
    race, field = board.headline, board.field
    lines = [
        f"{field.title}: time to a certified {names.format_accuracy(race.accuracy)} "
        f"({extent(field)}, {names.count(field.threads, 'thread')})",
        *map(_wrapped, [verdicts.verdict(race), *verdicts.remarks(board, race)]),
        aligned(speed_cells(race)),
        *(_wrapped(reason, "  ") for reason in verdicts.reasons(race)),
    ]
    return "\n".join(lines)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.indent(textwrap.fill(text, 98, break_on_hyphens=False), indent)
