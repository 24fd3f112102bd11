"""Missing values: which rows they cost, or what is refused."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Doubt
from benchmark_lasso.tables.table import listed, quoted

MISSING_LABEL = "(missing)"


@dataclass(frozen=True)
class Gaps:
    """The cells of one column that have no usable value."""

    name: str
    rows: np.ndarray
    first_cell: str
    in_target: bool = False

    def describe(self, row_numbers: np.ndarray) -> str:
        first = f"holds {quoted(self.first_cell)}" if self.first_cell else "is empty"
        return (
            f"Column {quoted(self.name)} lacks a usable value in {self.rows.size:,} of "
            f"{row_numbers.size:,} rows: row {row_numbers[self.rows[0]]} {first}."
        )


def _worst_first(gaps: Iterable[Gaps]) -> list[Gaps]:
    return sorted(gaps, key=lambda column: -column.rows.size)


def counted(gaps: Iterable[Gaps]) -> str:
    return listed([f"{column.name}: {column.rows.size:,}" for column in _worst_first(gaps)])


def rows_to_keep(
    gaps: list[Gaps], row_numbers: np.ndarray, options: FileOptions
) -> tuple[np.ndarray, str | None]:
    """The rows that stay, and a note on the others. A response is never imputed."""
    n_rows = row_numbers.size
    costly = [column for column in gaps if column.in_target or not options.impute]
    kept = np.ones(n_rows, dtype=bool)
    for column in costly:
        kept[column.rows] = False
    if not costly:
        return kept, None
    n_lost = n_rows - kept.sum()
    loss = f"{n_lost:,} of {n_rows:,}"
    if options.impute and kept.sum() < 2:
        raise ValueError(f"The target has no value in {loss} rows.")
    is_too_many = 2 * n_lost > n_rows or kept.sum() < 2
    if options.impute or (options.drop_missing and not is_too_many):
        return kept, f"{loss}, for missing or non-numeric values ({counted(costly)})"

    if is_too_many:
        advice = f"--drop-missing would lose {loss} rows, which is too many."
    else:
        advice = f"--drop-missing drops {loss} rows."
    advice += " --impute fills the gaps, and keeps each row that has a response."
    only_target = all(column.in_target for column in gaps) and 2 * n_lost < n_rows
    problems = dict.fromkeys(column.describe(row_numbers) for column in _worst_first(gaps))
    raise Doubt(problems | {advice: ("drop_missing" if only_target else "impute", True)})
