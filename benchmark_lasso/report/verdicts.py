"""A race in words: who won, by how much, where the host loses, and why others have no rank."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
import pandas as pd

from benchmark_lasso.report.field import Field
from benchmark_lasso.report.names import count, format_accuracy, format_ratio, listing
from benchmark_lasso.report.rules import ACCURACIES, BUSY_SHARE, LEVEL
from benchmark_lasso.report.speed import Race, SpeedBoard

_LOSSES_NAMED = 4


def verdict(race: Race) -> str:
    """Its figure is against the fastest rival on each problem: that against any one is higher."""
    table, field = race.table, race.field
    top = table[table["standing"].isin(["best", "tie", "unopposed"])]
    if top.empty:
        return f"No {'ranked ' if field.unranked.any() else ''}solver reached this accuracy."
    first = top.iloc[0]
    named = [f"{s} (the host's entry)" if s in field.hosts else s for s in top["solver"]]
    if len(table) == 1:
        text = f"{named[0]} ran alone."
    elif first["standing"] == "unopposed":
        text = f"{named[0]} is unopposed: no ranked rival reached this accuracy on its problems."
    elif first["standing"] == "best":
        text = f"{named[0]} is fastest{_lead(race, first['solver'])}."
    elif field.repetitions == 1:
        text = "A tie: one repetition cannot tell a difference from noise."
    else:
        text = f"{listing(named)} tie for fastest."
    if top["solved"].max() < len(field.problems):
        problems = count(len(field.problems), "problem")
        text += f" {first['solver']} solved {first['solved']} of {problems}"
        ranked = table.dropna(subset="rank")
        most = ranked.loc[ranked["solved"].idxmax()]
        outdone = most["solved"] > top["solved"].max()
        text += f"; {most['solver']} solved {most['solved']}." if outdone else "."
    return text


def _lead(race: Race, solver: str) -> str:
    duel, rivals = race.duels.against_rest(solver), race.table.dropna(subset="rank")["solver"][1:]
    rival = rivals.iloc[0] if len(rivals) == 1 else "each problem's fastest rival"
    if not duel["both_solved"]:
        return ""
    mean = " on average" if duel["both_solved"] > 1 else ""
    if duel["speedup_low"] > 1 and race.busy_share > BUSY_SHARE:
        least = format_ratio(duel["speedup_low"])
        return f": at least {least} ahead of {rival}{mean}, on a busy machine"
    if duel["speedup_low"] > 1:
        return f": {format_ratio(duel['speedup'])} ahead of {rival}{mean}"
    if duel["speedup_high"] < 1:
        return f" overall, but {format_ratio(1 / duel['speedup'])} behind {rival}"
    return f" overall, but not clearly ahead of {rival}"


def remarks(board: SpeedBoard, race: Race) -> list[str]:
    """What a reader must know before quoting the verdict."""
    field, first = race.field, race.table.iloc[0]
    lines = []
    leaders = [first["solver"]] if first["standing"] == "best" else []
    for solver in dict.fromkeys(leaders + field.hosts):
        text = _speedup(race, solver)
        if text and solver in field.hosts:
            text += f" {_losses(board, race, solver)}"
        lines.append(text)
    if any(lines) and (caught := list(compress(field.solvers, field.unranked))):
        lines.append(f"Unranked, so not counted among the rivals: {listing(caught)}.")
    absent = field.entries.loc[field.entries["status"] == "not installed", "solver"]
    if absent := sorted(set(absent) - set(field.solvers)):
        lines.append(f"Not installed, so not raced: {listing(absent)}.")
    return list(filter(None, lines))


def _speedup(race: Race, solver: str) -> str:
    duel = race.duels.against_rest(solver)
    if race.field.unranked[race.field.solvers.index(solver)]:
        return ""
    introduced = solver not in race.field.hosts or f"{solver} (the host" in verdict(race)
    named = solver if introduced else f"{solver}, the host's entry,"
    if not duel["both_solved"]:
        return f"{named} solved no problem that a rival did." if duel["only_opponent"] else ""
    text = f"{named} has {format_ratio(duel['speedup'])} the speed of each problem's fastest rival"
    if np.isfinite(duel["speedup_low"]):
        ends = " to ".join(map(format_ratio, duel[["speedup_low", "speedup_high"]]))
        text += f" ({1 - LEVEL:.0%} interval {ends})"
    if duel["both_solved"] < len(race.field.problems):
        text += f", on the {count(int(duel['both_solved']), 'problem')} that both solved"
    return f"{text}."


def _losses(board: SpeedBoard, race: Race, solver: str) -> str:
    field, column = race.field, race.field.solvers.index(solver)
    lost = []
    for problem in _lost(race, column):
        rival = field.solvers[race.duels.rival[problem, column]]
        behind = race.slowdown[problem, column]
        missed = f"not {'run' if np.isnan(behind) else 'reached'}; {rival} solved it"
        how = f"{format_ratio(behind)} behind {rival}" if np.isfinite(behind) else missed
        lost.append(f"{field.labels[problem]} ({how})")
    share = f"{len(lost)} of {count(len(field.problems), 'problem')}"
    text = f"It loses on {share}" + (f": {listing(lost, _LOSSES_NAMED)}." if lost else ".")
    elsewhere = [
        f"{len(problems)} at {format_accuracy(other.accuracy)}"
        for other in board.races
        if other is not race and (problems := _lost(other, column))
    ]
    return f"{text} Its losses at other accuracies: {listing(elsewhere)}." if elsewhere else text


def _lost(race: Race, column: int) -> list[int]:
    """The problems on which a rival's median is quicker, however slightly: the worst first."""
    behind = np.nan_to_num(race.slowdown[:, column], nan=np.inf)
    lost = (race.duels.rival[:, column] >= 0) & (behind > 1)
    return [problem for problem in np.argsort(-behind, kind="stable") if lost[problem]]


def reasons(race: Race) -> list[str]:
    """Why a solver has no rank, missed a problem, or has a status that its row does not explain."""
    field, accuracy = race.field, format_accuracy(race.accuracy)
    lines, misses, later = [], [], []
    for row in race.table.itertuples():
        column = field.solvers.index(row.solver)
        status, missed = field.status[:, column], np.isinf(race.time[:, column])
        if row.standing == "unranked":
            entries = field.entries[field.entries["solver"] == row.solver]
            why = entries.loc[entries["status"] == "unranked", "detail"].iloc[0]
            lines.append(f"{row.solver} is not ranked: it {why.rstrip('.')}.")
            continue
        if row.standing == "not compared":
            lines.append(f"{row.solver} has no rank: it shares no problem with the leader.")
        if not row.solved:
            text = f"has no rank: it reached {accuracy} on no problem"
            lines.append(f"{row.solver} {text} ({_tally(status[missed])}).")
        elif missed.any():
            misses.append(f"{row.solver} {_tally(status[missed])}")
        if (late := np.isfinite(race.time[:, column]) & (status != "converged")).any():
            later.append(f"{row.solver} {_tally(status[late])}")
    if misses:
        lines.append(f"Short of {accuracy}: {'; '.join(misses)}.")
    if later:
        lines.append(
            "Counted as solved, since a status is that of the worst repetition on its way to "
            f"{format_accuracy(min(ACCURACIES))}: {'; '.join(later)}."
        )
    return lines + list(_skips(field))


def _tally(statuses: np.ndarray) -> str:
    counts = pd.Series(statuses).value_counts()
    return listing([f"{status} on {count(n, 'problem')}" for status, n in counts.items()])


def _skips(field: Field) -> Iterator[str]:
    """A line for each reason, with the solvers that gave it."""
    entries = field.entries[field.entries["status"] == "skipped"]
    entered = entries.set_index(["dataset", "objective"]).index.isin(field.problems)
    for reason, rows in entries[entered].groupby("detail"):
        counts = rows["solver"].value_counts().sort_index()
        if counts.nunique() > 1:
            who = f"{listing([f'{solver} ({n})' for solver, n in counts.items()])} skipped problems"
        else:
            everywhere = counts.iloc[0] == len(field.problems)
            share = "every problem" if everywhere else count(counts.iloc[0], "problem")
            who = f"{listing(list(counts.index))} skipped {share}"
        yield f"{who}: {reason.rstrip('.') or 'no reason was given'}."
    unposed = entries[~entered].drop_duplicates(["dataset", "objective"])
    for reason, n in unposed["detail"].value_counts().items():
        yield f"No solver ran {count(n, 'further problem')}: {reason.rstrip('.')}."
