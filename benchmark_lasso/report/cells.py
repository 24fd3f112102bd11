"""The cells of text that every leaderboard shares."""

import textwrap

import pandas as pd

from benchmark_lasso.report import names
lazy from benchmark_lasso.report.field import Field

FOOTNOTES = {
    "†": "not reached on some problems, and charged for those that a rival solved",
    "*": "did not run on every problem: ranked and compared on the problems shared",
}


def extent(field: Field) -> str:
    problems = names.count(len(field.problems), "problem")
    return f"{problems}, {names.count(field.repetitions, 'repetition')}"


def ranked(table: pd.DataFrame, entrant: str) -> pd.DataFrame:
    """The first columns of a leaderboard. A rank is the range of places that ties leave open."""
    places = [
        "-" if pd.isna(best) else f"{best:.0f}" if best >= worst else f"{best:.0f}-{worst:.0f}"
        for best, worst in zip(table["rank"], table["worst_rank"], strict=True)
    ]
    return pd.DataFrame({"rank": places, entrant: table["solver"], "standing": table["standing"]})


def format_p(p: float) -> str:
    return "" if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def footnotes(cells: pd.DataFrame) -> list[str]:
    marked = "".join(cells.filter(["time", "problems"]).to_numpy().ravel())
    return [f"{mark} {text}" for mark, text in FOOTNOTES.items() if mark in marked]


def aligned(cells: pd.DataFrame) -> str:
    """The table for a terminal."""
    rows = [list(cells.columns), *cells.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    return textwrap.indent("\n".join(lines + footnotes(cells)), "  ")
