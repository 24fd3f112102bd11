"""Tables to `\\input` in a paper. They need the booktabs package, and no other."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from benchmark_lasso.report import leaderboards, recovery_page, verdicts
from benchmark_lasso.report.analysis import Analysis
from benchmark_lasso.report.cells import footnotes
from benchmark_lasso.report.names import format_accuracy, format_seconds
from benchmark_lasso.report.speed import Race

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # In the default font, the first three print as other signs. The last two are read by `\\`.
    | {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "*": "{*}"}
    | {"µ": r"$\mu$", "±": r"$\pm$", "†": r"$^\dagger$"}
)
_WORDS = ("solver", "method", "problem", "standing", "regime", "highest F1")


def latex_tables(analysis: Analysis) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    for board in analysis.speed:
        for race in board.races:
            stem = f"{board.field.file_stem}-{format_accuracy(race.accuracy)}"
            cells = leaderboards.speed_cells(race)
            comments = [verdicts.verdict(race), *verdicts.remarks(board, race), *footnotes(cells)]
            yield f"{stem}-leaderboard.tex", tabular(cells, comments)
            legend = "Median times. Bold is the least; a dash is not run; n.r. is not reached."
            yield f"{stem}-times.tex", _times(race, [legend])
    for scored in analysis.recovery:
        for number, cells in enumerate(recovery_page.tables(scored), 1):
            yield f"{scored.field.file_stem}-{number}.tex", tabular(cells, footnotes(cells))


def _times(race: Race, comments: list[str]) -> str:
    field = race.field
    order = [field.solvers.index(solver) for solver in race.table["solver"]]
    order = [column for column in order if not field.unranked[column]]
    times = race.time[:, order]
    texts = np.where(np.isinf(times), "n.r.", pd.DataFrame(times).map(format_seconds))
    header = ["problem", *(field.solvers[column] for column in order)]
    cells = pd.DataFrame(np.column_stack([field.labels, texts]), columns=header)
    return tabular(cells, comments, bold=np.insert(race.slowdown[:, order] == 1, 0, False, axis=1))


def tabular(cells: pd.DataFrame, comments: Sequence[str], bold: np.ndarray | None = None) -> str:
    rows = cells.map(_escaped).to_numpy()
    if bold is not None:
        rows = np.where(bold, r"\textbf{" + rows + "}", rows)
    alignment = "".join("l" if column in _WORDS else "r" for column in cells)
    header, *body = (" & ".join(row) + r" \\" for row in (map(_escaped, cells.columns), *rows))
    lines = [f"% {' '.join(comment.split())}" for comment in comments]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)
