"""Decide whether a column holds numbers or categories, and find the cells that are neither."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_lasso.tables.numerals import MISSING_WORDS, parse_numbers, without_words
from benchmark_lasso.tables.table import Column, quoted

# 12 kg, $5, 3%, 2024-01-31, USD 4.50: as categories, these would be misread without a sign.
_DRESSED_NUMBER = r"^[^\pL\pN]*\pN|\d[.,]\d+$"
_TRUTH_WORDS = {"true": "True", "false": "False"}


@dataclass
class Variable:
    """A column's values: numbers, or positions in `levels`. NaN marks a cell that is unusable."""

    name: str
    values: np.ndarray
    levels: list[str] | None = None
    n_unusable: int = 0
    complaint: str = ""  # about the first unusable cell

    def keep(self, rows: np.ndarray) -> None:
        """Keep only these rows, and the levels that occur in them."""
        if not rows.all():
            self.values = self.values[rows]
        if self.levels is not None:
            codes = self.values.astype(np.intp)
            occurs = np.bincount(codes, minlength=len(self.levels)) > 0
            self.levels = [self.levels[code] for code in np.flatnonzero(occurs)]
            self.values = (np.cumsum(occurs) - 1)[codes]


def is_empty(column: Column, rows: np.ndarray) -> np.ndarray:
    empty = np.ones(rows.size, dtype=bool)
    if column.numbers is not None:
        empty &= np.isnan(column.numbers[rows])
    if column.text is not None:
        empty &= without_words(column.text.take(rows), [""]).is_null().to_numpy()
    return empty


def interpret(
    column: Column, row_numbers: np.ndarray, filled: np.ndarray, decimal: str, categorical: bool
) -> Variable:
    """`filled` marks the rows that are not blank; `categorical` is the user's word for it."""
    if categorical:
        # The user vouches for the labels, so NA may be North America.
        variable = _categories(column.name, without_words(_all_text(column), [""]))
    else:
        variable = _numbers_or_categories(column, row_numbers, decimal)
    unusable = np.isnan(variable.values) & filled
    if unusable.any():
        first = int(unusable.argmax())
        cell = column.cell(first)
        fault = (
            "has no value"
            if not cell
            else f"holds {quoted(cell)}, "
            + ("which marks a missing value" if cell in MISSING_WORDS else "which is not a number")
        )
        variable.n_unusable = int(unusable.sum())
        variable.complaint = f"Row {row_numbers[first]}, column {quoted(column.name)} {fault}."
    return variable


def _all_text(column: Column) -> pa.ChunkedArray:
    if column.numbers is None:
        return column.text
    numbers = pa.chunked_array([pa.array(column.numbers, from_pandas=True)]).cast(pa.string())
    return numbers if column.text is None else pc.coalesce(column.text, numbers)


def _numbers_or_categories(column: Column, row_numbers: np.ndarray, decimal: str) -> Variable:
    values = column.numbers if column.text is None else parse_numbers(column.text, decimal)
    assert values is not None
    if column.text is not None and column.numbers is not None:
        values = np.where(np.isnan(column.numbers), values, column.numbers)
    is_number = np.isfinite(values)
    if is_number.all():
        return Variable(column.name, values)
    numeric = Variable(column.name, np.where(is_number, values, np.nan))
    if column.text is None:
        return numeric

    others = np.flatnonzero(~is_number)
    words = without_words(column.text.take(others), MISSING_WORDS)
    n_numbers, n_words = int(is_number.sum()), len(words) - words.null_count
    dressed = pc.match_substring_regex(words, _DRESSED_NUMBER)
    n_dressed = pc.sum(dressed).as_py() or 0
    if n_numbers == 0 and n_words > 2 * n_dressed:
        labels = without_words(column.text, MISSING_WORDS)
        _refuse_identifier(column.name, labels)
        return _categories(column.name, labels)
    # A few stray cells may go with their rows. Many are a way of writing, and dropping them
    # would bias the sample.
    if n_words <= n_numbers and n_dressed <= max(1, n_numbers // 20):
        return numeric

    def show(index: int) -> str:
        return f"{quoted(column.cell(index))} in row {row_numbers[index]}"

    word = others[pc.index(dressed if n_dressed else words.is_valid(), True).as_py()]
    content = (
        f"mixes numbers, such as {show(int(is_number.argmax()))}, with text, such as {show(word)}"
        if n_numbers
        else f"holds dates, or numbers with units or symbols, such as {show(word)}"
    )
    raise ValueError(
        f"Column {quoted(column.name)} {content}. Write plain numbers, leave the column out with "
        "--exclude, or declare it with --categorical."
    )


def _refuse_identifier(name: str, labels: pa.ChunkedArray) -> None:
    n_levels, n_rows = pc.count_distinct(labels).as_py(), len(labels) - labels.null_count
    if n_levels > max(10, n_rows / 2) or n_levels == n_rows > 3:
        raise ValueError(
            f"Column {quoted(name)} has {n_levels:,} different labels in {n_rows:,} rows, so it "
            "looks like an identifier, and one-hot encoding it would fit each row on its own. "
            "Leave it out with --exclude, or insist with --categorical."
        )


def _categories(name: str, text: pa.ChunkedArray) -> Variable:
    distinct = pc.unique(text).drop_null()
    distinct = distinct.take(pc.sort_indices(distinct))
    codes = pc.index_in(text, distinct).cast(pa.float64()).to_numpy()
    levels = distinct.to_pylist()
    # Each program spells true and false in its own case.
    if len(levels) <= 6 and {level.lower() for level in levels} <= _TRUTH_WORDS.keys():
        true_codes = [code for code, level in enumerate(levels) if level.lower() == "true"]
        codes = np.where(np.isnan(codes), np.nan, np.isin(codes, true_codes))
        levels = sorted(_TRUTH_WORDS.values())
    return Variable(name, codes, levels)
