"""Write the published figures into the README and docs/speed.md, from the files in results/."""

import re
from pathlib import Path

import numpy as np

from benchmark_lasso.report.analysis import analyse
from benchmark_lasso.report.files import read_file
from benchmark_lasso.report.names import format_ratio
from benchmark_lasso.report.speed import SpeedBoard

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "docs" / "speed.md"]
HOST = "native"
BLOCK = re.compile(r"(<!-- from results/ -->\n).*?(<!-- end -->)", re.DOTALL)
HEAD = """\
| Criterion | Problems | Rival entries | `native`'s lead over each problem's fastest rival | Least |
|---|---|---|---|---|
"""


def row(board: SpeedBoard) -> str:
    field, duels = board.field, board.headline.duels
    duel = duels.against_rest(HOST)
    mean, low, high = map(format_ratio, duel[["speedup", "speedup_low", "speedup_high"]])
    least = np.nanmin(duels.against_rival[0, :, field.solvers.index(HOST)])
    problems = str(len(field.problems))
    if duel["both_solved"] < len(field.problems):
        problems = f"{int(duel['both_solved'])} of {problems}"
    cells = [f"`{field.criterion}`", problems, len(field.solvers) - 1, f"{mean} ({low} to {high})"]
    return f"| {' | '.join(map(str, cells))} | {format_ratio(least)} |\n"


def rewritten() -> dict[Path, str]:
    files = sorted(ROOT.glob("results/*/results.parquet"))
    table = HEAD + "".join(map(row, analyse([read_file(file) for file in files]).speed))
    return {page: BLOCK.sub(rf"\1{table}\2", page.read_text()) for page in PAGES}


if __name__ == "__main__":
    for page, text in rewritten().items():
        page.write_text(text)
