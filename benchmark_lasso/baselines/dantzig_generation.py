"""The Dantzig selector by column and constraint generation over HiGHS.

After Mazumder, Wright and Zheng (2019). The restricted LP has a ranged row for each constraint in
use, and a column for each coefficient in use with each sign that it has needed.
"""

from collections.abc import Iterator
from typing import Any

import highspy
import numpy as np

from .highs import new_model, solve_model

# Violations below this, relative to lambda for a row and to 1 for a column, are rounding.
SLACK = 1e-11
MIN_BATCH = 10
BATCH_SHARE = 0.25
DEVEX = 1


class RestrictedProblem:
    """The LP on a block of X'X, scaled so that HiGHS's absolute tolerances are relative ones."""

    def __init__(self, design: Any, lmbd: float, correlations: np.ndarray) -> None:
        self.design, self.lmbd, self.correlations = design, lmbd, correlations
        top = int(np.abs(correlations).argmax())
        self.gram_unit = float(np.sum(design.columns([top]) ** 2))
        self.row_unit = max(lmbd, 1e-4 * abs(correlations[top]))
        self.model = new_model(simplex_scale_strategy=0, simplex_dual_edge_weight_strategy=DEVEX)
        self.rows = self.columns = np.empty(0, dtype=np.intp)
        self.signs = np.empty(0)
        # The features in use are gathered once, and each Gram entry is computed once.
        self.row_features = self.column_features = np.empty((0, len(design.y)))

    def add_rows(self, features: np.ndarray) -> None:
        gathered = self.design.columns(features).T
        centres, width = self.correlations[features] / self.row_unit, self.lmbd / self.row_unit
        block = self._packed(gathered @ self.column_features.T)
        self.model.addRows(len(features), centres - width, centres + width, *block)
        self.rows = np.concatenate([self.rows, features])
        self.row_features = np.concatenate([self.row_features, gathered])

    def add_columns(self, features: np.ndarray, signs: np.ndarray) -> None:
        gathered = self.design.columns(features).T * signs[:, None]
        count = len(features)
        costs_and_bounds = np.ones(count), np.zeros(count), np.full(count, np.inf)
        self.model.addCols(count, *costs_and_bounds, *self._packed(gathered @ self.row_features.T))
        self.columns = np.concatenate([self.columns, features])
        self.signs = np.concatenate([self.signs, signs])
        self.column_features = np.concatenate([self.column_features, gathered])

    def _packed(self, block: np.ndarray) -> tuple[Any, ...]:
        count, length = block.shape
        starts = length * np.arange(count, dtype=np.int32)
        indices = np.tile(np.arange(length, dtype=np.int32), count)
        return block.size, starts, indices, block.ravel() / self.gram_unit

    def start_at_lasso(self) -> None:
        """A lasso solution is a vertex: its support is basic, and the same rows are tight."""
        status = highspy.HighsBasisStatus
        basis = highspy.HighsBasis()
        basis.col_status = [status.kBasic] * len(self.columns)
        basis.row_status = [status.kLower if sign > 0 else status.kUpper for sign in self.signs]
        self.model.setBasis(basis)

    def solve(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The sizes of the columns and the multipliers of the rows, or None if infeasible."""
        solution = solve_model(self.model)
        if solution is None:
            return None
        return solution[0] * self.row_unit / self.gram_unit, solution[1] / self.gram_unit

    def refined(self, sizes: np.ndarray, multipliers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One Newton step on the final basis, since HiGHS's updated factors lose digits."""
        status, basis = highspy.HighsBasisStatus, self.model.getBasis()
        basic = np.flatnonzero([each == status.kBasic for each in basis.col_status])
        tight = np.flatnonzero([each != status.kBasic for each in basis.row_status])
        rows, columns = self.row_features[tight], self.column_features[basic]
        block = rows @ columns.T
        slopes = rows @ (self.design.y - sizes[basic] @ columns)
        sizes, multipliers = sizes.copy(), multipliers.copy()
        sizes[basic] += np.linalg.lstsq(block, slopes - self.lmbd * np.sign(slopes))[0]
        multipliers[tight] += np.linalg.lstsq(block.T, 1 - columns @ (multipliers[tight] @ rows))[0]
        return sizes, multipliers

    def expand(self, sizes: np.ndarray, multipliers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count = len(self.correlations)
        coef = np.bincount(self.columns, self.signs * sizes, count)
        return coef, np.bincount(self.rows, multipliers, count)

    def missing(self, features: np.ndarray, signs: np.ndarray) -> np.ndarray:
        return ~np.isin((features + 1) * signs, (self.columns + 1) * self.signs)


def generate(
    design: Any, lmbd: float, start: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the coefficients and multipliers of each restricted LP. The last are optimal.

    `design` has `y`, `columns` and `correlate`; `start` is a lasso solution, however rough.
    """
    correlations = design.correlate(design.y)
    n_features = len(correlations)
    if np.abs(correlations).max() <= lmbd:
        yield np.zeros(n_features), np.zeros(n_features)
        return
    if not start.any():
        start = correlations * (np.abs(correlations) == np.abs(correlations).max())
    problem = RestrictedProblem(design, lmbd, correlations)
    support = np.flatnonzero(start)
    problem.add_rows(support)
    problem.add_columns(support, np.sign(start[support]))
    problem.start_at_lasso()
    while True:
        solution = problem.solve()
        if solution is None:
            _restore_feasibility(problem)
            continue
        sizes, multipliers = solution
        yield problem.expand(sizes, multipliers)

        batch = max(MIN_BATCH, int(BATCH_SHARE * np.count_nonzero(sizes)))
        slopes = design.correlate(design.y - sizes @ problem.column_features)
        prices = design.correlate(multipliers @ problem.row_features)
        excess = np.abs(slopes) - lmbd - SLACK * problem.row_unit
        excess[problem.rows] = 0.0
        rows = _worst(excess, batch)
        if len(rows):
            problem.add_rows(rows)
        excess = np.abs(prices) - 1 - SLACK
        excess[problem.columns[problem.signs * prices[problem.columns] > 0]] = 0.0
        columns = _worst(excess, batch)
        if len(columns):
            problem.add_columns(columns, np.sign(prices[columns]))
        elif not len(rows):
            break
    yield problem.expand(*problem.refined(sizes, multipliers))


def _worst(excess: np.ndarray, count: int) -> np.ndarray:
    violators = np.flatnonzero(excess > 0)
    if len(violators) <= count:
        return violators
    return violators[np.argpartition(-excess[violators], count)[:count]]


def _restore_feasibility(problem: RestrictedProblem) -> None:
    """With both signs of every row's own feature, least squares on them meets all the rows."""
    features = np.tile(problem.rows, 2)
    signs = np.repeat([1.0, -1.0], len(problem.rows))
    missing = problem.missing(features, signs)
    if not missing.any():
        raise RuntimeError("HiGHS could not solve a restricted LP that is feasible.")
    problem.add_columns(features[missing], signs[missing])
