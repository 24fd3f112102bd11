"""Where a table starts among a file's first rows, and whether its columns have names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Doubt
from benchmark_lasso.tables.table import MISSING_WORDS, is_numeral, matches, numbered

SEARCH_ROWS = 100

type Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    names: list[str]
    end: int  # the index of the first row of data
    guess: bool | None = None  # set if it is in doubt whether the names are a header

    def check(self) -> None:
        if self.guess is not None:
            text = (
                f"Row {self.end} rises from cell to cell, so it could be the columns' names or an "
                "observation. Say which with --header or --no-header."
            )
            raise Doubt({text: ("header", self.guess)})


def count_numerals(row: Sequence[str]) -> int:
    return sum(1 for cell in row if is_numeral(cell))


def find_header(rows: Rows, options: FileOptions) -> Header | None:
    """None if no row has two cells. Titles and notes may come before the table."""
    filled = [len(row) - row.count("") for row in rows]
    counts = [count for count in filled if count >= 2]
    if not counts:
        return None
    typical = int(np.quantile(counts, 0.5, weights=counts, method="inverted_cdf"))
    full = [index for index, count in enumerate(filled) if count >= max(2, typical / 2)]
    # Row labels have no name, so a header may be one cell short. A title may have more words.
    is_header = options.header
    fewest = typical - (is_header is not False)
    widest = max(len(rows[index]) for index in full[len(full) // 2 :])
    start = next((index for index in full if fewest <= filled[index] <= widest), full[0])

    # A row that names the target is the header, unless it is data or the name is a column's number.
    target = options.target or ""
    if target and is_header is not False and target not in ("0", *numbered(widest + 1)):
        merits = {
            index: (min(filled[index], fewest), count_numerals(rows[following]) > 0)
            for index, following in zip(full, [*full[1:], full[-1]], strict=True)
            if (index <= start or 2 * count_numerals(rows[index]) < filled[index])
            and matches(target, rows[index])
        }
        if merits:
            start, is_header = max(merits, key=merits.__getitem__), True
    if is_header is None:
        is_header = _is_header(rows[start], [rows[index] for index in full if index > start][:20])
    if is_header is not False:
        guess = len(rows[start]) > 3 and (not options.target or options.target in rows[start])
        return Header(list(rows[start]), start + 1, None if is_header else guess)
    while start and len(rows[start - 1]) == len(rows[start]) and count_numerals(rows[start - 1]):
        start -= 1  # an observation with gaps is no title
    return Header(numbered(len(rows[start])), start)


def _is_header(row: Sequence[str], below: Rows) -> bool | None:
    """A word over numbers is a name, and a cell like those under it is not. None if in doubt."""
    is_like_data = False
    for position, cell in enumerate(row):
        column = [cells[position] for cells in below if position < len(cells)]
        column = [other for other in column if other not in MISSING_WORDS]
        if cell in MISSING_WORDS or not column:
            continue
        if not is_numeral(cell) and 2 * count_numerals(column) > len(column):
            return True
        is_like_data |= bool(is_numeral(cell)) or cell in column
    if not is_like_data:
        return True
    # Years and wavelengths rise along a row, and so do the names that pandas gives: 0, 1, 2.
    numerals, steps = list(filter(is_numeral, row)), _rises(row)
    if steps.size and numerals == ["0", *numbered(steps.size)]:
        return steps.size > 1 or any("." in cell for cells in below for cell in cells) or None
    is_even = steps.size > 1 and np.allclose(steps, steps[0])
    is_unusual = steps.size > 4 and not any(_rises(cells).size for cells in below)
    return None if is_even or is_unusual else False


def _rises(row: Sequence[str]) -> np.ndarray:
    """The steps between a row's numbers, or nothing unless they all go up."""
    with suppress(ValueError):
        numerals = (cell.strip("()") for cell in filter(is_numeral, row))  # (1), (2) may be names
        steps = np.diff([float(cell.replace(",", ".")) for cell in numerals])
        if (steps > 0).all():
            return steps
    return np.empty(0)
