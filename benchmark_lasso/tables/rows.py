"""Which rows are observations: not the blank ones, nor the notes under the table."""

import re

import numpy as np
import pyarrow.compute as pc

from benchmark_lasso.tables.table import MISSING_WORDS, Column, Table, is_numeral, quoted

_MOST_NOTES = 200
_NOTE_MARK = re.compile(r"^[#*]|:\s")


def is_empty(column: Column, rows: np.ndarray) -> np.ndarray:
    empty = np.ones(rows.size, dtype=bool)
    if column.numbers is not None:
        empty &= np.isnan(column.numbers[rows])
    if column.text is not None:
        text = column.text if rows.size == len(column.text) else column.text.take(rows)
        empty &= pc.utf8_is_space(text).fill_null(True).to_numpy()
    return empty


def ragged_error(ragged: dict[int, list[str]], width: int) -> ValueError:
    number, cells = next(iter(ragged.items()))
    causes = (
        "a decimal comma, or a separator in a cell that has no quotes"
        if len(cells) > width
        else "a row cut short, or a quotation mark that is not closed"
    )
    others = ", ".join(map(str, list(ragged)[1:11])) + ("..." if len(ragged) > 11 else "")
    return ValueError(
        f"Row {number} has {len(cells)} cells where the table has {width}: "
        f"{quoted(' | '.join(cells))}. Look for {causes}."
        + (f" Other rows that do not fit: {others}" if others else "")
    )


def filled_rows(table: Table) -> np.ndarray:
    """Positions of the rows that are neither blank nor a note under the table."""
    blank = np.arange(table.row_numbers.size)
    for column in table.columns:
        if blank.size:
            blank = blank[is_empty(column, blank)]
    rows = np.delete(np.arange(table.row_numbers.size), blank)
    ragged = table.ragged
    if rows.size and table.is_typed_in:
        end = _first_note(table, rows)
        rows = rows[table.row_numbers[rows] < end]
        ragged = {number: cells for number, cells in ragged.items() if number < end}
    if ragged:
        raise ragged_error(ragged, len(table.columns))
    if not rows.size:
        raise ValueError("The table has a header but no rows.")
    return rows


def _first_note(table: Table, rows: np.ndarray) -> int:
    """The number of the row at which the notes under the table begin."""
    last = {int(table.row_numbers[row]): row for row in rows[-_MOST_NOTES:]}
    numbers = sorted(last | table.ragged)
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    columns = table.columns[:50]
    top = [column.cell(rows[0]) for column in columns]
    end = numbers[-1] + 1
    for index, number in reversed(list(enumerate(numbers))[1:]):
        cells = table.ragged.get(number) or [column.cell(last[number]) for column in columns]
        is_set_off = bool(breaks.size and index > breaks[0])
        if not _is_note(cells, top, number in table.ragged, is_set_off):
            break
        end = number
    return end


def _is_note(cells: list[str], top: list[str], is_ragged: bool, is_set_off: bool) -> bool:
    """Whether a closing row is unlike `top`, the first observation."""
    first, *others = [cell for cell in cells if cell] or [""]
    if is_numeral(first) or first in MISSING_WORDS:
        return False
    if _NOTE_MARK.search(first) and not any(map(_NOTE_MARK.search, top)):
        return True
    is_short = is_ragged or 2 * len(others) + 2 <= len(top) - top.count("")
    if any(is_numeral(cell) or (cell in MISSING_WORDS) for cell in others):
        return is_short + is_set_off + first.endswith(":") >= 2
    stands_apart = is_set_off and any(map(is_numeral, top))
    return is_ragged or not others or stands_apart or first.endswith(":")
