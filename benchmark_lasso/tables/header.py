"""Where a table starts among a file's first rows, and whether its columns have names."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Doubt, Problem
from benchmark_lasso.tables.table import MISSING_WORDS, is_numeral, matches, numbered

SEARCH_ROWS = 100

type Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    names: list[str]
    end: int  # the index of the first row of data
    is_doubtful: bool = False

    def check(self) -> None:
        if self.is_doubtful:
            text = (
                f"Row {self.end} rises evenly, so it could be the columns' names or an "
                "observation. Say which with --header or --no-header."
            )
            raise Doubt(Problem(text, ("header", len(self.names) > 3)))


def count_numerals(row: Sequence[str]) -> int:
    return sum(map(bool, map(is_numeral, row)))


def find_header(rows: Rows, options: FileOptions) -> Header | None:
    """None if no row has two cells. Titles and notes may come before the table."""
    filled = [len(row) - row.count("") for row in rows]
    counts = [count for count in filled if count >= 2]
    if not counts:
        return None
    typical = int(np.quantile(counts, 0.5, weights=counts, method="inverted_cdf"))
    full = [index for index, count in enumerate(filled) if count >= max(2, typical / 2)]
    if options.header is not False and (naming := _naming_rows(rows, full, typical, options)):
        index = max(naming, key=filled.__getitem__)
        return Header(list(rows[index]), index + 1)

    # Row labels have no name, so a header may be one cell short.
    start = next(i for i in full if filled[i] >= typical - (typical > 2 or rows[i][0] == ""))
    is_header = options.header
    if is_header is None:
        is_header = _is_header(rows[start], [rows[index] for index in full if index > start][:20])
    if is_header is not False:
        return Header(list(rows[start]), start + 1, is_doubtful=is_header is None)
    while start and len(rows[start - 1]) == len(rows[start]) and count_numerals(rows[start - 1]):
        start -= 1  # an observation with gaps is no title
    return Header(numbered(len(rows[start])), start)


def _naming_rows(rows: Rows, full: list[int], typical: int, options: FileOptions) -> list[int]:
    """The rows that name the target. Below the first row of data, its name is only a label."""
    target = options.target
    if target is None or (target.isdecimal() and int(target) <= len(rows[full[-1]]) + 1):
        return []  # a column's number could be any cell's value
    naming = []
    below_data = below_top = False
    for index, following in zip_longest(full, full[1:]):
        n_filled, n_numbers = len(rows[index]) - rows[index].count(""), count_numerals(rows[index])
        below_data |= n_filled >= typical and 2 * n_numbers >= n_filled
        heads_numbers = n_numbers == 0 and following and count_numerals(rows[following])
        if (not (below_top and below_data) or heads_numbers) and matches(target, rows[index]):
            naming.append(index)
            if n_filled >= typical - 1:
                break
        below_top |= n_filled >= typical
    return naming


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
    # Years and wavelengths rise evenly, and so do the names that pandas gives: 0, 1, 2.
    numbers = [int(cell) if cell.isdecimal() else np.nan for cell in row if is_numeral(cell)]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(steps) != 1 or not steps.pop() > 0:
        return False
    if numbers[:2] == [0, 1]:
        has_fractions = any("." in cell for cells in below for cell in cells)
        return True if len(numbers) > 2 or has_fractions else None
    return None if len(numbers) > 2 else False
