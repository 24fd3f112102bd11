"""Turn a table into a design and a response, and say what was done to each column."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
from scipy import sparse

from benchmark_lasso.tables.columns import (
    Variable,
    as_labels,
    check_spelling,
    interpret,
    mark_missing_codes,
    vet_labels,
    vet_numbers,
)
from benchmark_lasso.tables.gaps import MISSING_LABEL, Gaps, counted, rows_to_keep
from benchmark_lasso.tables.loaded import IMPUTED, LEFT_OUT, ROWS_DROPPED, Loaded
from benchmark_lasso.tables.matrix import Matrix
from benchmark_lasso.tables.numerals import read_numbers, release_memory
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Doubt, Problems
from benchmark_lasso.tables.rows import filled_rows, is_empty
from benchmark_lasso.tables.summaries import summary_rows
from benchmark_lasso.tables.table import Column, Table, listed, locate, locate_all, quoted

_SPARSE_BELOW = 0.1  # the density under which an encoded table is stored sparse


class Encoder:
    """Empties the table on the way, so that a large one's text and numbers are not both held.

    Columns are known by their positions throughout, because names may repeat.
    """

    def __init__(self, table: Table, options: FileOptions) -> None:
        self.table, self.options = table, options
        self.rows = filled_rows(table)
        self.unnamed = [p for p, column in enumerate(table.columns) if not column.name]
        for position in self.unnamed:
            table.columns[position].name = f"column {position + 1}"
        self.margins = {p for p in self.unnamed if is_empty(table.columns[p], self.rows).all()}
        self.names = [column.name for column in table.columns]
        self.target = _locate_target(options.target, self.names)
        self.categorical = locate_all(options.categorical, self.names)
        self.vouched = locate_all(options.numeric, self.names) | self.categorical
        self.left_out = dict.fromkeys(locate_all(options.exclude, self.names), "excluded")
        if self.target in self.left_out:
            raise ValueError(f"The target, {quoted(self.names[self.target])}, is excluded.")
        self.variables: dict[int, Variable] = {}
        self.gaps: dict[int, Gaps] = {}

    def encode(self) -> Loaded:
        table = self.table
        used = [
            p for p in range(len(self.names)) if p not in self.left_out and p not in self.margins
        ]
        numeric = [
            table.columns[p]
            for p in used
            if p not in self.categorical
            and (p == self.target or p in self.vouched or not table.columns[p].is_labels)
        ]
        read_numbers(table, numeric, self.options.decimal_mark)
        pa.default_memory_pool().release_unused()
        dropped = self._drop_summaries()
        units = {p: f" ({unit})" for p in used if (unit := table.columns[p].unit)}
        self._interpret(used)
        dropped += self._settle_gaps()

        notes, y, name = {}, None, None
        if self.target is not None:
            name = self.names[self.target]
            y, notes["target"] = _response(self.variables.pop(self.target))
        if not self.variables:
            raise ValueError(f"No column is left to serve as a feature: {self._reasons()}.")
        numbers = [v.name + units.get(p, "") for p, v in self.variables.items() if not v.levels]
        labels = [f"{v.name} ({listed(v.levels, 5)})" for v in self.variables.values() if v.levels]
        notes |= {
            "numeric columns": listed(numbers) or "none",
            "one-hot encoded": listed(labels) or "none",
            LEFT_OUT: self._reasons() or "none",
            ROWS_DROPPED: "; ".join(dropped) or "none",
        }
        if self.options.impute:
            notes[IMPUTED] = counted(self.gaps.values()) or "none"
        X, origins = _assemble(self._features())
        return Loaded(X, y, notes, table.row_numbers[self.rows], name, origins)

    def _reasons(self) -> str:
        reasons = [f"{self.names[p]} ({why})" for p, why in sorted(self.left_out.items())]
        return listed(reasons, limit=200)

    def _drop_summaries(self) -> list[str]:
        is_summary = summary_rows(self.table.columns, self.rows)
        numbers = self.table.row_numbers[self.rows[is_summary]]
        self.rows = self.rows[~is_summary]
        rows = f"row{'s' * (numbers.size > 1)} {listed([str(n) for n in numbers], 10)}"
        return [f"{numbers.size:,}, of sums or means ({rows})"] if numbers.size else []

    def _interpret(self, used: list[int]) -> None:
        problems: Problems = {}
        keeping: Problems = {}  # the advice if excluding would leave no feature
        for position in used:
            column = self.table.columns[position]
            try:
                self._admit(position, column)
            except Doubt as doubt:
                [text] = doubt.problems
                if position == self.target:
                    raise ValueError(text.partition(", or pass")[0] + ".") from None
                option = "categorical" if column.numbers is None else "numeric"
                problems |= doubt.problems
                keeping[text] = (option, column.name)
            column.text = column.numbers = None
        if problems:
            raise Doubt(problems if self.variables.keys() - {self.target} else keeping)

    def _admit(self, position: int, column: Column) -> None:
        if position in self.categorical:
            variable = as_labels(column, self.rows)
        elif position in self.vouched and column.numbers is None:
            raise ValueError(f"Column {quoted(column.name)} holds no number, so it is not numeric.")
        elif column.is_labels and column.numbers is None:
            variable = as_labels(column, self.rows, ("", "?"))
        else:
            variable = interpret(
                column, self.rows, self.table.row_numbers, position in self.vouched
            )
        reason = "empty" if np.isnan(variable.values).all() else self._vet(position, variable)
        if reason:
            if position == self.target:
                raise ValueError(f"The target, {quoted(column.name)}, has no values.")
            self.left_out[position] = reason
            return
        self.variables[position] = variable
        if (missing := np.flatnonzero(np.isnan(variable.values))).size:
            cell = column.cell(self.rows[missing[0]])
            self.gaps[position] = Gaps(column.name, missing, cell, position == self.target)

    def _vet(self, position: int, variable: Variable) -> str | None:
        if position in self.vouched:
            return None
        mark_missing_codes(variable)
        if position == self.target:
            check_spelling(variable)
            return None
        if position in self.unnamed:
            is_first = all(p in self.margins for p in range(position))
            if is_first and (variable.values % 1 == 0).all():
                return "row labels"
            text = f"Column {position + 1} has no name. Name it, or pass --exclude or --numeric."
            raise Doubt({text: ("exclude", variable.name)})
        if variable.levels is None:
            return vet_numbers(variable)
        return vet_labels(variable, self.table.columns[position].is_labels)

    def _leave_out_idle(self, rows: np.ndarray, most: int | None = None) -> bool:
        """Leave out labels, and numbers with gaps, that have one value in these rows."""
        idle = (
            position
            for position, variable in self.variables.items()
            if position != self.target
            and (position in self.gaps or variable.levels)
            and variable.has_one_value(rows, gap_is_a_value=self.options.impute)
        )
        for position in (found := list(islice(idle, most))):
            self.left_out[position] = "one value"
            del self.variables[position]
            self.gaps.pop(position, None)
        return bool(found)

    def _settle_gaps(self) -> list[str]:
        """No row is lost to a column that is then left out."""
        self._leave_out_idle(np.ones(self.rows.size, dtype=bool))
        row_numbers = self.table.row_numbers[self.rows]
        while True:
            kept, note = rows_to_keep(list(self.gaps.values()), row_numbers, self.options)
            if kept.all() or not self._leave_out_idle(kept, most=1):
                break
        self.rows = self.rows[kept]
        for variable in self.variables.values():
            variable.keep(kept)
        self.gaps = {
            position: replace(gaps, rows=gaps.rows[kept[gaps.rows]])
            for position, gaps in self.gaps.items()
            if kept[gaps.rows].any()
        }
        return [note] if note else []

    def _features(self) -> list[Variable]:
        """The variables, each number with gaps now followed by its indicator."""
        uses = Counter(self.names)
        features = []
        for position in list(self.variables):
            variable = self.variables.pop(position)
            if uses[variable.name] > 1:
                variable.name += f" (column {position + 1})"
            features.append(variable)
            if position in self.gaps and variable.levels is None:
                is_missing = np.isnan(variable.values)
                median = np.median(variable.values[~is_missing].astype(float))
                variable.values = np.where(is_missing, median, variable.values)
                features.append(Variable(variable.name, is_missing, ["", MISSING_LABEL]))
        return features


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


def _response(variable: Variable) -> tuple[np.ndarray, str]:
    name = listed([variable.name])
    if variable.levels is None:
        return variable.values.astype(float), name
    if len(variable.levels) != 2:
        raise ValueError(
            f"The target, {quoted(variable.name)}, must hold numbers or two classes, but holds: "
            f"{listed(variable.levels, 5)}."
        )
    low, high = map(quoted, variable.levels)
    return 2.0 * variable.values - 1, f"{name} ({low} as -1, {high} as +1)"


def _indicated(variable: Variable) -> list[str] | list[None]:
    """Two levels need one column. More get one each, so that none is the baseline."""
    if variable.levels is None:
        return [None]
    return variable.levels[1:] if len(variable.levels) == 2 else variable.levels


def _encoded(variable: Variable) -> Matrix:
    n_rows = variable.values.size
    if len(_indicated(variable)) == 1:
        return variable.values[:, None]
    return sparse.csr_matrix((np.ones(n_rows), variable.values, np.arange(n_rows + 1)))


def _assemble(features: list[Variable]) -> tuple[Matrix, list[tuple[str, str | None]]]:
    """Empties `features`, so that each column's memory is freed once it is copied."""
    origins = [(variable.name, label) for variable in features for label in _indicated(variable)]
    if len(features) < _SPARSE_BELOW * len(origins):
        blocks = [sparse.csc_matrix(_encoded(variable), dtype=float) for variable in features]
        return sparse.hstack(blocks, format="csc"), origins
    X = np.empty((features[0].values.size, len(origins)), order="F")
    end = len(origins)
    while features:
        block = _encoded(features.pop())
        X[:, end - block.shape[1] : end] = block.toarray() if sparse.issparse(block) else block
        end -= block.shape[1]
        release_memory(len(X))
    return X, origins
