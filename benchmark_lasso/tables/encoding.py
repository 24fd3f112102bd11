"""Turn a table into a design and a response, and say what was done to each column."""

import re

import numpy as np
from scipy import sparse

from benchmark_lasso.tables.columns import Variable, interpret, is_empty
from benchmark_lasso.tables.loaded import Loaded
from benchmark_lasso.tables.matrix import Matrix
from benchmark_lasso.tables.numerals import choose_decimal
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.table import Column, Table, listed, locate, locate_all, loosely, quoted

_SPARSE_BELOW = 0.1  # the density under which an encoded table is stored sparse
_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]\d*")
_SUMMARY_LABELS = ("total", "totals", "grand total", "sum", "mean", "average")


def encode_table(table: Table, options: FileOptions) -> Loaded:
    """Empties `table` on the way, so that a large one's text and numbers are not both held."""
    names = [column.name for column in table.columns]
    target = _locate_target(options.target, names)
    excluded = locate_all(options.exclude, names)
    categorical = locate_all(options.categorical, names)
    if target in excluded:
        raise ValueError(f"The target, {quoted(names[target])}, is among the excluded columns.")

    filled = _filled_rows(table)
    left_out = {position: "excluded" for position in excluded} | _unnamed_columns(table, filled)
    used = [position for position in range(len(names)) if position not in left_out]
    decimal = options.decimal_mark or choose_decimal(
        table, [table.columns[position] for position in used if position not in categorical]
    )
    usable = _without_summary_row(table, filled, options.drop_missing)

    variables = {}
    for position in used:
        column = table.columns[position]
        variable = interpret(column, table.row_numbers, filled, decimal, position in categorical)
        if variable.n_unusable < filled.sum():
            variables[position] = variable
        elif position == target:
            raise ValueError(f"The target, {quoted(column.name)}, has no values.")
        else:
            left_out[position] = "empty"
        column.text = column.numbers = None
    dropped = _drop_unusable_rows(list(variables.values()), filled, usable, options.drop_missing)

    notes = {}
    y = None
    if target is not None:
        y, notes["target"] = _response(variables.pop(target))
    for position, variable in list(variables.items()):
        if variable.levels is not None and position not in categorical:
            _refuse_respellings(variable)
        if variable.levels is not None and len(variable.levels) == 1:
            left_out[position] = "one value"
            del variables[position]
    if not variables:
        raise ValueError("No column is left to serve as a feature.")
    features = list(variables.values())
    variables.clear()
    notes |= _column_notes(features)
    reasons = [f"{names[p] or 'unnamed'} ({why})" for p, why in sorted(left_out.items()) if why]
    notes["columns left out"] = listed(reasons, len(reasons)) or "none"
    notes["rows dropped"] = dropped
    origins = [
        (variable.name, label)
        for variable in features
        for label in (variable.levels or [None])[len(variable.levels or ()) == 2 :]
    ]
    name = None if target is None else names[target]
    return Loaded(_assemble(features), y, notes, table.row_numbers[usable], name, origins)


def _locate_target(target: str | None, names: list[str]) -> int | None:
    if target is None:
        return None
    first, *others = locate(target, names)
    if others:
        raise ValueError(
            f"Columns {first + 1} and {others[0] + 1} are both named {quoted(target)}, "
            "so the target is ambiguous."
        )
    return first


def _filled_rows(table: Table) -> np.ndarray:
    blank = np.arange(table.row_numbers.size)
    for column in table.columns:
        if blank.size:
            blank = blank[is_empty(column, blank)]
    filled = np.ones(table.row_numbers.size, dtype=bool)
    filled[blank] = False
    if not filled.any():
        raise ValueError("The table has a header but no rows.")
    return filled


def _unnamed_columns(table: Table, filled: np.ndarray) -> dict[int, str]:
    """Margins, which need no mention, and the row labels that R and pandas write first."""
    rows = np.flatnonzero(filled)
    reasons = {}
    for position, column in enumerate(table.columns):
        if column.name:
            continue
        empty = is_empty(column, rows)
        if empty.all():
            reasons[position] = ""
        elif position == len(reasons) and not empty.any() and _has_labels(column, rows):
            reasons[position] = "row labels"
        else:
            index = rows[empty.argmin()]
            raise ValueError(
                f"Column {position + 1} has no name, but holds {quoted(column.cell(index))} in "
                f"row {table.row_numbers[index]}. Name it in the header, or delete it."
            )
    return reasons


def _has_labels(column: Column, rows: np.ndarray) -> bool:
    return not any(_FRACTION.fullmatch(column.cell(row)) for row in rows[:20])


def _without_summary_row(table: Table, filled: np.ndarray, drop: bool) -> np.ndarray:
    """A spreadsheet's closing row of totals would pass for an observation."""
    usable = filled.copy()
    *_, before, last = [0, *np.flatnonzero(filled)[-2:]]
    for column in table.columns[:2]:
        label = column.cell(last)
        if label.lower().rstrip(":") not in _SUMMARY_LABELS or column.text is None:
            continue
        if before and label not in column.text[: int(last)].unique().to_pylist():
            if not drop:
                raise ValueError(
                    f"Row {table.row_numbers[last]} is labelled {quoted(label)}, so it is not an "
                    "observation. Delete it, or pass --drop-missing."
                )
            usable[last] = False
    return usable


def _drop_unusable_rows(
    variables: list[Variable], filled: np.ndarray, usable: np.ndarray, allowed: bool
) -> str:
    faulty = [variable for variable in variables if variable.n_unusable]
    for variable in faulty:
        usable &= ~np.isnan(variable.values)
    n_rows, n_dropped = filled.sum(), filled.sum() - usable.sum()
    counts = listed((f"{v.name}: {v.n_unusable:,}" for v in faulty), len(faulty), limit=8)
    if faulty and not allowed:
        raise ValueError(
            f"{faulty[0].complaint} In all, {n_dropped:,} of {n_rows:,} rows have such a cell "
            f"({counts}). Correct them, drop those rows with --drop-missing, or leave a column "
            "out with --exclude."
        )
    if not usable.any():
        raise ValueError(
            f"Every row has a missing or non-numeric value ({counts}). "
            "Leave the worst columns out with --exclude."
        )
    for variable in variables:
        variable.keep(usable)
    if not faulty:
        return "1, a row of totals" if n_dropped else "none"
    return f"{n_dropped:,} of {n_rows:,}, for missing or non-numeric values ({counts})"


def _response(variable: Variable) -> tuple[np.ndarray, str]:
    name = listed([variable.name], 1)
    if variable.levels is None:
        return np.array(variable.values), name
    if len(variable.levels) != 2:
        raise ValueError(
            f"The target, {quoted(variable.name)}, must hold numbers or two classes, but holds: "
            f"{listed(variable.levels, len(variable.levels), limit=5)}."
        )
    low, high = map(quoted, variable.levels)
    return 2.0 * variable.values - 1, f"{name} ({low} as -1, {high} as +1)"


def _refuse_respellings(variable: Variable) -> None:
    """'Male' and 'male' are one category, but 'Aa' and 'aa' are two, and only the user knows."""
    spellings: dict[str, str] = {}
    for level in variable.levels or ():
        if (first := spellings.setdefault(loosely(level), level)) != level:
            raise ValueError(
                f"Column {quoted(variable.name)} has both {quoted(first)} and {quoted(level)}. "
                "Spell them alike, or keep them apart with --categorical."
            )


def _counts_rows(values: np.ndarray) -> bool:
    return values.size > 9 and values[1] - values[0] == 1 and bool((np.diff(values) == 1).all())


def _column_notes(features: list[Variable]) -> dict[str, str]:
    numeric = [variable for variable in features if variable.levels is None]
    encoded = [
        f"{variable.name} ({listed(variable.levels, len(variable.levels), limit=5)})"
        for variable in features
        if variable.levels is not None
    ]
    notes = {
        "numeric columns": listed((variable.name for variable in numeric), len(numeric)) or "none",
        "one-hot encoded": listed(encoded, len(encoded)) or "none",
    }
    if counters := [variable.name for variable in numeric if _counts_rows(variable.values)]:
        notes["row counters"] = f"{listed(counters, len(counters))} (used; see --exclude)"
    return notes


def _encoded(variable: Variable) -> Matrix:
    """Two levels need one column. More get one each, so that none is the baseline."""
    n_rows = variable.values.size
    if variable.levels is None or len(variable.levels) == 2:
        return variable.values.astype(float, copy=False)[:, None]
    return sparse.csr_matrix((np.ones(n_rows), variable.values, np.arange(n_rows + 1)))


def _assemble(features: list[Variable]) -> Matrix:
    """Empties `features`, so that each column's memory is freed once it is copied."""
    blocks = [_encoded(variable) for variable in features]
    features.clear()
    n_features = sum(block.shape[1] for block in blocks)
    if len(blocks) < _SPARSE_BELOW * n_features:
        return sparse.hstack([sparse.csc_matrix(block) for block in blocks], format="csc")
    X = np.empty((blocks[0].shape[0], n_features), order="F")
    while blocks:
        block = blocks.pop()
        start = n_features - block.shape[1]
        X[:, start:n_features] = block.toarray() if sparse.issparse(block) else block
        n_features = start
    return X
