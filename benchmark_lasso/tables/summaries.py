"""Rows of sums or means, which would pass for observations. They are known by their values."""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmark_lasso.tables.table import Column, is_numeral

# A label settles it even if the sums are out of date.
_LABEL = re.compile(r"((grand |sub-?)?totals?|sum|mean|average|median):?", re.IGNORECASE)
_STATISTICS: list[Callable[..., Any]] = [
    *(np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax, np.nanstd, np.nanvar),
    *(partial(np.nanstd, ddof=1), partial(np.nanvar, ddof=1)),
    lambda body, axis: np.isfinite(body).sum(axis),
]
_MOST_COLUMNS = 12  # so many show a sum as well as all would
_LONGEST_GROUP = 2**14
_CHANCE = 1e-3  # a row is a summary if an observation would match as well less often than this
_RARE = 0.05  # the chance given to a value beyond its column's range, or to an odd label


def summary_rows(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """Which of `rows` summarise the others: at the foot or the head, under groups, or alone."""
    numeric = [column.numbers for column in columns if column.numbers is not None]
    numeric = numeric[:: len(numeric) // _MOST_COLUMNS + 1]
    values = np.empty((rows.size, len(numeric)), order="F")
    for position, numbers in enumerate(numeric):
        values[:, position] = numbers[rows]
    values[np.isinf(values)] = np.nan
    worded = [column for column in columns if column.text is not None][:_MOST_COLUMNS]

    start, end = 0, rows.size
    with warnings.catch_warnings(action="ignore"):  # of columns with no number
        while count := _closing_block(values[:end], worded, rows[:end], len(_STATISTICS)):
            end -= count
        if end == rows.size:
            start = _closing_block(values[::-1], [], rows[::-1], 1)
        is_summary = np.ones(rows.size, dtype=bool)
        is_summary[start:end] = False
        is_summary[_subtotals(values[start:end]) + start] = True
        values[is_summary] = np.nan
        is_summary[_lone_total(values, worded, rows)] = True
    return is_summary


def _lone_total(values: np.ndarray, worded: list[Column], rows: np.ndarray) -> list[int]:
    """The largest row, wherever it is, if it closes the rows above, below, or all the others.

    Reorders `values`, since a copy would add to the reader's peak memory.
    """
    if not values.size:
        return []
    peaks = np.fmax(np.fmax.reduce(values), -np.fmin.reduce(values))
    sizes = np.zeros(rows.size, np.float32)
    for column, peak in zip(values.T, peaks, strict=True):
        sizes += np.fmax(abs(column) / peak, 0, dtype=np.float32)  # a gap adds nothing
    row = int(sizes.argmax())
    # Away from the foot, Total or Average may be an ordinary label, unless its row stands out.
    labels = worded if 2 * (abs(values[row]) == peaks).sum() > peaks.size else []
    # The row was picked for its size and has three tries, so it must match more closely.
    closes = partial(_closing_block, most=1, limit=_CHANCE / 10)
    if closes(values[: row + 1], [], rows[: row + 1]) or closes(
        values[row:][::-1], [], rows[row:][::-1]
    ):
        return [row]
    for column in values.T:
        column[:] = np.roll(column, -row - 1)
    return [row] if closes(values, labels, np.roll(rows, -row - 1)) else []


def _closing_block(
    values: np.ndarray, worded: list[Column], rows: np.ndarray, most: int, limit: float = _CHANCE
) -> int:
    """How many of the last rows are statistics of those above. One must be a sum or a mean."""
    if rows.size > 2 and any(map(_LABEL.fullmatch, _odd_labels(worded, rows))):
        return 1
    is_known = ~np.isnan(values)
    sums, counts = values.sum(axis=0, where=is_known), is_known.sum(axis=0)
    for count in range(1, min(most, len(values) - 3) + 1):
        body, block = values[:-count], values[-count:]
        sums, counts = sums - np.where(is_known[-count], block[0], 0), counts - is_known[-count]
        matches = _equals(block, sums, counts) | _equals(block, sums / counts)
        errors = np.minimum(np.abs(block - sums), np.abs(block - sums / counts))
        is_close = 2 * matches.sum(axis=1) >= np.maximum(is_known[-count:].sum(axis=1), 1)
        for index in np.flatnonzero(is_close):
            chance = _chance(block[index], matches[index], errors[index], body)
            if np.isnan(block[index, counts > 0]).any() or _odd_labels(
                [column for column in worded if _repeats(column, rows)],
                rows[: len(body) + index + 1],
            ):
                chance *= _RARE
            if chance < limit and all(_is_statistic(r, body) for r in np.delete(block, index, 0)):
                return count
    return 0


def _odd_labels(worded: list[Column], rows: np.ndarray) -> list[str]:
    """The last row's words that the rows just above it do not have."""
    labels = ((column, column.cell(rows[-1])) for column in worded)
    return [
        label
        for column, label in labels
        if not is_numeral(label) and label not in map(column.cell, rows[-200:-1])
    ]


def _repeats(column: Column, rows: np.ndarray) -> bool:
    return len(set(map(column.cell, rows[:50]))) < len(rows[:50])


def _last_digit(values: np.ndarray) -> np.ndarray:
    """The worth of each value's last decimal place, to which a statistic may be rounded."""
    places = 10.0 ** -np.arange(10)
    scaled = values[..., None] / places
    return (places * (np.abs(scaled - scaled.round()) <= 1e-12 * np.abs(scaled))).max(axis=-1)


def _equals(values: np.ndarray, statistic: np.ndarray, n_terms: np.ndarray | int = 1) -> np.ndarray:
    # A sum of rounded terms strays further from the sum that is shown: allow three deviations.
    digit = _last_digit(values)
    slack = 0.5 * digit * np.where(digit < 1, np.sqrt(3 * n_terms - 2), 1)
    return np.abs(values - statistic) <= slack + 1e-9 * np.abs(values)


def _chance(row: np.ndarray, matched: np.ndarray, errors: np.ndarray, body: np.ndarray) -> float:
    """Roughly, how often an observation would come as close to these sums or means."""
    low, high = np.fmin.reduce(body), np.fmax.reduce(body)
    share, leeway = (body == row).mean(axis=0), np.maximum(_last_digit(row), 2 * errors)
    chances = np.maximum(share, leeway / (np.fmax(high, row) - np.fmin(low, row) + leeway))
    chances[(row < low) | (row > high)] *= _RARE
    has_misfit = (np.isfinite(row) & ~matched).any()
    # A common value is no evidence.
    return chances[matched & (share <= _RARE)].prod() / (_RARE if has_misfit else 1)


def _is_statistic(row: np.ndarray, body: np.ndarray) -> bool:
    return any((_equals(row, of(body, axis=0)) | np.isnan(row)).all() for of in _STATISTICS)


def _subtotals(values: np.ndarray) -> np.ndarray:
    """Rows that close groups with their sums: two or more, down to the table's end or its total."""
    found: list[int] = []
    start, reach = 0, 16
    while start < len(values) and reach <= _LONGEST_GROUP:
        window = values[start : start + reach]
        above = np.nancumsum(window, axis=0) - window
        is_sum = np.abs(window - above) < 1e-9 * np.abs(window)
        closes = 2 * is_sum.sum(axis=1) > np.isfinite(window).sum(axis=1)
        closes[: 1 if found else 2] = False
        if closes.any():
            found.append(start + int(closes.argmax()))
            start, reach = found[-1] + 1, 16
        elif start + reach < len(values):
            reach *= 4
        else:
            break
    is_grouped = len(found) > 1 and 3 * len(found) <= start  # repeated rows are no groups of one
    if start == len(values) - 1 and _equals(values[-1], np.nansum(values[found], axis=0)).any():
        found.append(start)
    return np.array(found if is_grouped and found[-1] == len(values) - 1 else [], dtype=int)
