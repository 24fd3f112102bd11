"""The folds of a cross-validation, as sample weights, so that X is never copied."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from benchmark_lasso.solve.problem import Floats

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Fold:
    """`train` is None when it is all the other rows, which keeps leave-one-out small."""

    train: Rows | None
    test: Rows
    n: int
    weight: Floats | None

    @classmethod
    def from_split(cls, train: Any, test: Any, n: int, weight: Floats | None) -> Self:
        rows = np.arange(n)
        train, test = rows[train], rows[test]
        for part in (train, test):
            if len(part) == 0 or (weight is not None and not weight[part].any()):
                raise ValueError("a fold has no training or no test row of non-zero sample_weight")
        return cls(None if _cover_once([train, test], n) else train, test, n, weight)

    def training_weights(self) -> NDArray[Any]:
        if self.train is None:
            return self._weighted(1 - np.bincount(self.test, minlength=self.n))
        return self._weighted(np.bincount(self.train, minlength=self.n))

    def test_weights(self) -> NDArray[Any]:
        return self._weighted(np.bincount(self.test, minlength=self.n))

    def _weighted(self, counts: Rows) -> NDArray[Any]:
        return counts if self.weight is None else counts * self.weight


def is_partition(folds: list[Fold]) -> bool:
    """Whether each fold trains on exactly the other folds' test rows."""
    tests = [fold.test for fold in folds]
    return all(fold.train is None for fold in folds) and _cover_once(tests, folds[0].n)


def _cover_once(parts: list[Rows], n: int) -> bool:
    return bool((np.bincount(np.concatenate(parts), minlength=n) == 1).all())
