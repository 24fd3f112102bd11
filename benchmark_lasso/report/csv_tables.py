"""The report's numbers in full, as the tables of its CSV files."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.files import STATUS_COLUMNS
from benchmark_lasso.report.speed import Race
from benchmark_lasso.report.timings import COUNTS


def csv_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    return {
        "leaderboard.csv": _leaderboard(analysis),
        "problems.csv": _problems(analysis),
        "comparisons.csv": _comparisons(analysis),
        "status.csv": _status(analysis),
    }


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
    parts = [
        _headed(_with_names(_entries(race), race.field), race.field, accuracy=race.accuracy)
        for board in analysis.speed
        for race in board.races
    ]
    for scored in analysis.recovery:
        cells = scored.cells.dropna(axis=1, how="all")
        parts.append(_headed(_with_names(cells, scored.field), scored.field))
    return _stacked(parts)


def _entries(race: Race) -> pd.DataFrame:
    field, duels = race.field, race.duels
    speedups = zip(("speedup", "speedup_low", "speedup_high"), duels.against_rival, strict=True)
    grids = {
        "time": race.time,
        "slowdown": race.slowdown,
        "status": field.status,
        **{name: grid for name, grid in race.timings.measures.items() if name != "time"},
        "fastest_rival": np.array([*field.solvers, ""])[duels.rival],
        **dict(speedups),
    }
    problem, solver = field.entered.nonzero()
    cells = {"problem": problem, "solver": np.array(field.solvers)[solver]}
    cells |= {name: grid[problem, solver] for name, grid in grids.items()}
    return pd.DataFrame(cells).astype(dict.fromkeys(COUNTS, "Int64"))


def _comparisons(analysis: Analysis) -> pd.DataFrame:
    parts = []
    for board in analysis.speed:
        unranked = np.array(board.field.solvers)[board.field.unranked]
        for race in board.races:
            table = race.duels.overall
            table = table[~table["solver"].isin(unranked) & ~table["opponent"].isin(unranked)]
            parts.append(_headed(table, board.field, accuracy=race.accuracy))
    return _stacked(parts)


def _status(analysis: Analysis) -> pd.DataFrame:
    status = analysis.results.status
    return status[STATUS_COLUMNS + (["setup", "threads"] if status["setup"].nunique() > 1 else [])]


def _with_names(cells: pd.DataFrame, field: Field) -> pd.DataFrame:
    named = [field.problems[i] for i in cells["problem"]]
    problems = pd.DataFrame(named, index=cells.index, columns=["dataset", "objective"])
    return problems.join(cells.drop(columns="problem"))


def _headed(table: pd.DataFrame, field: Field, **columns: Any) -> pd.DataFrame:
    head = {"criterion": field.criterion, "setup": field.setup, **columns}
    return pd.DataFrame(head, index=table.index).join(table).assign(threads=field.threads)


def _stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    # As objects, so that counts stay whole numbers in columns that some parts lack.
    filled = [part.astype(object) for part in parts if len(part)]
    return pd.concat(filled) if filled else pd.DataFrame(columns=["criterion", "setup", "solver"])
