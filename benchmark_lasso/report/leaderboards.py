"""The leaderboards as people read them: cells of text, for the terminal and both pages."""

import textwrap

import pandas as pd

from benchmark_lasso.report import names
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.recovery import POOLED, RecoveryBoard
from benchmark_lasso.report.rules import HEADLINE
from benchmark_lasso.report.speed import Race, SpeedBoard

FOOTNOTES = {
    "†": "not reached on some problems, and charged for those that a rival solved",
    "*": "did not run on every problem: ranked and compared on the problems shared",
}


def headline(board: SpeedBoard) -> Race:
    return next(race for race in board.races if race.accuracy == HEADLINE)


def extent(field: Field) -> str:
    problems = names.count(len(field.problems), "problem")
    return f"{problems}, {names.count(field.repetitions, 'repetition')}"


def speed_cells(race: Race) -> pd.DataFrame:
    table = race.table
    marks = (table["not_reached"] > 0).map({True: "†", False: ""})
    marks += (table["not_run"] > 0).map({True: "*", False: ""})
    return _ranked(table, "solver").assign(
        solved=table["solved"].astype(str)
        + "/"
        + (table["solved"] + table["not_reached"]).astype(str),
        time=table["time"].map(names.format_seconds) + marks.where(table["time"].notna(), ""),
        slowdown=table["slowdown"].map(names.format_ratio),
        p=table["p_holm"].map(_format_p),
    )


def recovery_cells(board: RecoveryBoard) -> pd.DataFrame:
    table = board.table
    cells = _ranked(table, "method")
    partial = (table["problems"] < table["problems"].max()).map({True: "*", False: ""})
    failed = table["incomplete"].map(lambda n: f" ({n} incomplete)" if n else "")
    cells["problems"] = table["problems"].astype(str) + partial + failed
    for metric, label in POOLED.items():
        cells[label] = mean_cells(table, metric)
    return cells.assign(
        time=table["time"].map(names.format_seconds), p=table["p_holm"].map(_format_p)
    )


def held_out_cells(board: RecoveryBoard) -> pd.DataFrame:
    table = board.without_truth
    cells = {"problem": [board.field.labels[i] for i in table["problem"]]}
    cells["method"] = list(table["solver"])
    if len(table):
        cells["held-out error"] = mean_cells(table, "held_out_error")
        cells["model size"] = mean_cells(table, "support_size")
        cells["time"] = mean_cells(table, "time")
    return pd.DataFrame(cells)


def recovery_tables(board: RecoveryBoard) -> list[pd.DataFrame]:
    ranked = [recovery_cells(board)] if len(board.table) else []
    return ranked + ([held_out_cells(board)] if len(board.without_truth) else [])


def mean_cells(table: pd.DataFrame, metric: str) -> list[str]:
    if metric == "time":
        return list(map(names.format_seconds, table[metric]))
    return list(map(names.format_mean, table[metric], table[f"{metric}_se"], strict=True))


def footnotes(cells: pd.DataFrame) -> list[str]:
    marked = "".join(cells.filter(["time", "problems"]).to_numpy().ravel())
    return [f"{mark} {text}" for mark, text in FOOTNOTES.items() if mark in marked]


def as_text(analysis: Analysis) -> str:
    blocks = []
    for speed in analysis.speed:
        race = headline(speed)
        accuracy = names.format_accuracy(race.accuracy)
        title = f"{speed.field.title}: time to a certified {accuracy} ({extent(speed.field)})"
        blocks.append(f"{title}\n{race.verdict}\n{_aligned(speed_cells(race))}")
    for board in analysis.recovery:
        title = f"{board.field.title}: mean ± standard error ({extent(board.field)})"
        tables = recovery_tables(board)
        blocks.append(f"{title}\n{board.verdict}\n" + "\n\n".join(map(_aligned, tables)))
    blocks += [textwrap.fill(f"Note: {note}", 100) for note in analysis.notes]
    return "\n\n".join(blocks)


def _aligned(cells: pd.DataFrame) -> str:
    rows = [list(cells.columns), *cells.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    return textwrap.indent("\n".join(lines + footnotes(cells)), "  ")


def _ranked(table: pd.DataFrame, entrant: str) -> pd.DataFrame:
    rank = table["rank"].astype("string").fillna("-")
    return pd.DataFrame({"rank": rank, entrant: table["solver"], "standing": table["standing"]})


def _format_p(p: float) -> str:
    return "" if pd.isna(p) else "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"
