"""Which rows are observations: not the blank ones, notes under the table, or rows of sums."""

import re
from collections.abc import Sequence

import numpy as np

from benchmark_lasso.tables.numerals import without_words
from benchmark_lasso.tables.table import MISSING_WORDS, Column, Table, is_numeral, quoted

_MOST_NOTES = 200
_NOTE_MARK = re.compile(r"^[#*]|:\s")
_SUMMARY_LABEL = re.compile(r"((grand |sub-?)?totals?|sum|mean|average):?", re.IGNORECASE)
_MOST_SUMMARIES = 8  # in one block: sum, mean, median and so on
_COLUMNS_COMPARED = 12
_CHANCE = 1e-3  # a row is a summary if an observation would match as well less often than this
_RARE = 0.05  # the chance given to a value beyond its column's range, or to an odd label


def is_empty(column: Column, rows: np.ndarray) -> np.ndarray:
    empty = np.ones(rows.size, dtype=bool)
    if column.numbers is not None:
        empty &= np.isnan(column.numbers[rows])
    if column.text is not None:
        empty &= without_words(column.text.take(rows), [""]).is_null().to_numpy()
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
        return is_short and (is_set_off or first.endswith(":"))
    stands_apart = is_set_off and any(map(is_numeral, top))
    return is_ragged or not others or stands_apart or first.endswith(":")


def summary_rows(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """Which of `rows` hold sums or means of the others, which would pass for observations."""
    numeric = [c.numbers for c in columns if c.numbers is not None]
    if len(numeric) > _COLUMNS_COMPARED:
        numeric = [
            numeric[i] for i in np.linspace(0, len(numeric) - 1, _COLUMNS_COMPARED, dtype=int)
        ]
    values = np.array([numbers[rows] for numbers in numeric], float).reshape(-1, rows.size).T
    values[np.isinf(values)] = np.nan
    worded = [column for column in columns if column.text is not None][:_COLUMNS_COMPARED]

    start, end = 0, rows.size
    with np.errstate(all="ignore"):
        while count := _closing_summaries(values[:end], worded, rows[:end]):
            end -= count
        if end == rows.size:  # some tables open with their totals
            start = _closing_summaries(values[::-1], [], rows[::-1], most=1)
        # Subtotals hide a grand total, which is then what is left over.
        subtotals = _subtotals(values[start:end]) + start
    is_summary = np.ones(rows.size, dtype=bool)
    is_summary[start : subtotals[-1] if subtotals.size else end] = False
    is_summary[subtotals] = True
    return is_summary


def _closing_summaries(
    values: np.ndarray, worded: list[Column], rows: np.ndarray, most: int = _MOST_SUMMARIES
) -> int:
    """How many of the last rows summarise those above. One of them must be a sum or a mean."""
    if any(_SUMMARY_LABEL.fullmatch(_new_label(column, rows, -1) or "") for column in worded):
        return 1
    sums, counts = np.nansum(values, axis=0), np.isfinite(values).sum(axis=0)
    for count in range(1, min(most, len(values) - 3) + 1):
        body, block = values[:-count], values[-count:]
        sums, counts = sums - np.nan_to_num(block[0]), counts - np.isfinite(block[0])
        for index, row in enumerate(block, -count):
            matched = _equals(row, sums, counts) | _equals(row, sums / counts)
            if not matched.any() or 2 * matched.sum() < np.isfinite(row).sum():
                continue
            is_odd = np.isnan(row[counts > 0]).any() or any(
                _new_label(column, rows, index) is not None and _repeats(column, rows)
                for column in worded
            )
            chance = _chance(row, matched, body) * (_RARE if is_odd else 1)
            if chance < _CHANCE and _are_statistics(np.delete(block, index, axis=0), body):
                return count
    return 0


def _new_label(column: Column, rows: np.ndarray, index: int) -> str | None:
    """The row's cell, if it is no number, and no row above has it."""
    label = column.cell(rows[index])
    if is_numeral(label) or rows.size < 3:
        return None
    above = (column.cell(row) for row in rows[:index][-200:])
    return None if label in above else label


def _repeats(column: Column, rows: np.ndarray) -> bool:
    first = [column.cell(row) for row in rows[:50]]
    return len(set(first)) < len(first)


def _last_digit(row: np.ndarray) -> np.ndarray:
    """The worth of each value's last decimal place, to which a statistic may be rounded."""
    places = 10.0 ** -np.arange(10)[:, None]
    is_whole = np.isclose(row / places, np.round(row / places), rtol=1e-12, atol=0)
    return np.where(is_whole, places, 0).max(axis=0)


def _equals(row: np.ndarray, statistic: np.ndarray, n_terms: np.ndarray | int = 1) -> np.ndarray:
    # A sum of rounded terms strays further from the sum that is shown.
    digit = _last_digit(row)
    slack = 0.5 * digit * np.where(digit < 1, np.sqrt(n_terms), 1)
    return np.abs(row - statistic) <= slack + 1e-9 * np.abs(row)


def _chance(row: np.ndarray, matched: np.ndarray, body: np.ndarray) -> float:
    """Roughly, how often an observation would come as close to these sums or means."""
    chance = _RARE ** -float((np.isfinite(row) & ~matched).sum() > 0)
    cells = zip(row[matched], _last_digit(row)[matched], body.T[matched], strict=True)
    for value, digit, column in cells:
        low, high, share = np.nanmin(column), np.nanmax(column), np.mean(column == value)
        if share <= _RARE:  # a common value is no evidence
            chance *= max(share, digit / (high - low + digit))
            chance *= 1 if low <= value <= high else _RARE
    return chance


def _are_statistics(block: np.ndarray, body: np.ndarray) -> bool:
    if not block.size:
        return True
    filled = np.ma.masked_invalid(body)
    statistics = [filled.sum(0), filled.mean(0), filled.min(0), filled.max(0), filled.count(0)]
    statistics += [np.ma.median(filled, 0), filled.std(0), filled.std(0, ddof=1)]
    statistics += [filled.var(0), filled.var(0, ddof=1)]
    return all(
        any((_equals(row, np.ma.filled(value, 0)) | np.isnan(row)).all() for value in statistics)
        for row in block
    )


def _subtotals(values: np.ndarray) -> np.ndarray:
    """Rows that close groups with their sums: two or more, down to the table's end or its total."""
    found: list[int] = []
    start, reach = 0, 16
    while start < len(values) and values.shape[1] and reach < 20_000:
        window = values[start : start + reach]
        above = np.nancumsum(window, axis=0) - np.nan_to_num(window)
        is_sum = np.isclose(window, above, rtol=1e-9, atol=0) & (window != 0)
        closes = 2 * is_sum.sum(axis=1) > np.isfinite(window).sum(axis=1)
        closes[: 1 if found else 2] = False
        if closes.any():
            found.append(start + int(closes.argmax()))
            start, reach = found[-1] + 1, 16
        else:
            reach *= 4
    rest = values[start:]
    is_total = len(rest) == 1 and _equals(rest[0], np.nansum(values[found], axis=0)).any()
    # Repeated rows look like groups of one.
    is_grouped = len(found) > 1 and 3 * len(found) <= start and (is_total or not len(rest))
    return np.array(found if is_grouped else [], dtype=int)
