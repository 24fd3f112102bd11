"""Write a report: the page, its tables and its figures."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from benchmark_lasso.report.analysis import Analysis, analyse
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.figures import as_pdfs
from benchmark_lasso.report.files import STATUS_COLUMNS, read_file
from benchmark_lasso.report.leaderboards import as_text
from benchmark_lasso.report.page import render_page
from benchmark_lasso.report.tables import write_csv
from benchmark_lasso.report.writing import write_whole


def write_report(results_files: Sequence[Path], out: Path) -> str:
    """Write index.html, the CSV tables and figures/ in ``out``; return the leaderboard as text."""
    analysis = analyse([read_file(Path(path)) for path in results_files])
    out = Path(out)
    out.mkdir(parents=True, exist_ok=True)
    tables = {
        "leaderboard.csv": _leaderboard(analysis),
        "problems.csv": _problems(analysis),
        "status.csv": _status(analysis),
    }
    for name, table in tables.items():
        write_csv(table, out / name)
    figures = {f"figures/{name}": content for name, content in as_pdfs(analysis).items()}
    (out / "figures").mkdir(exist_ok=True)
    for name, content in figures.items():
        write_whole(out / name, content)
    write_whole(out / "index.html", render_page(analysis, [*tables, *figures]))
    return as_text(analysis)


def _leaderboard(analysis: Analysis) -> pd.DataFrame:
    parts = [
        _headed(race.table, board.field, accuracy=race.accuracy)
        for board in analysis.speed
        for race in board.races
    ]
    parts += [_headed(board.table, board.field) for board in analysis.recovery]
    for board in analysis.recovery:
        unranked = _with_names(board.without_truth, board.field).dropna(axis=1, how="all")
        parts.append(_headed(unranked, board.field))
    return _stacked(parts)


def _problems(analysis: Analysis) -> pd.DataFrame:
    parts = []
    for board in analysis.speed:
        problem, solver = board.field.entered.nonzero()
        for race in board.races:
            cells = {
                "problem": problem,
                "solver": [board.field.solvers[i] for i in solver],
                "time": race.time[problem, solver],
                "slowdown": race.slowdown[problem, solver],
            }
            named = _with_names(pd.DataFrame(cells), board.field)
            parts.append(_headed(named, board.field, accuracy=race.accuracy))
    for scored in analysis.recovery:
        cells = scored.cells.dropna(axis=1, how="all")
        parts.append(_headed(_with_names(cells, scored.field), scored.field))
    return _stacked(parts)


def _status(analysis: Analysis) -> pd.DataFrame:
    status = analysis.results.status
    return status[STATUS_COLUMNS + (["setup"] if status["setup"].nunique() > 1 else [])]


def _with_names(cells: pd.DataFrame, field: Field) -> pd.DataFrame:
    named = [field.problems[i] for i in cells["problem"]]
    problems = pd.DataFrame(named, index=cells.index, columns=["dataset", "objective"])
    return problems.join(cells.drop(columns="problem"))


def _headed(table: pd.DataFrame, field: Field, **columns: Any) -> pd.DataFrame:
    head = {"criterion": field.criterion, "setup": field.setup, **columns}
    return pd.DataFrame(head, index=table.index).join(table)


def _stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    # As objects, so that counts stay whole numbers in columns that some parts lack.
    filled = [part.astype(object) for part in parts if len(part)]
    return pd.concat(filled) if filled else pd.DataFrame(columns=["criterion", "setup", "solver"])
