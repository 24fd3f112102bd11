"""The folds of a cross-validation, as sample weights, so that X is never copied."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.utils.metadata_routing import UNUSED, MetadataRouter, MethodMapping, process_routing

from benchmark_lasso.estimators.base import LinearRegressor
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


def make_folds(
    splitter: Any, X: Any, y: Floats, weight: Floats | None, **params: Any
) -> list[Fold]:
    splits = splitter.split(X, y, **params)
    folds = [Fold.from_split(train, test, len(y), weight) for train, test in splits]
    if not folds:
        raise ValueError("cv gives no folds")
    return folds


class CrossValidated(LinearRegressor):
    """A regressor with a parameter `cv`, to which `groups` and other metadata are routed."""

    cv: Any

    __metadata_request__fit = {"groups": UNUSED}  # it is the splitter that asks for them

    def get_metadata_routing(self) -> MetadataRouter:
        router = MetadataRouter(owner=self).add_self_request(self)
        if hasattr(self.cv, "split"):
            calls = MethodMapping().add(caller="fit", callee="split")
            router.add(splitter=self.cv, method_mapping=calls)
        return router

    def _split_params(self, sample_weight: Any, groups: Any, params: Any) -> dict[str, Any]:
        """What `cv.split` gets of the arguments of `fit`."""
        if groups is not None:
            params = params | {"groups": groups}
        if not (get_config()["enable_metadata_routing"] and hasattr(self.cv, "split")):
            if unknown := params.keys() - {"groups"}:
                raise ValueError(f"fit takes {sorted(unknown)} only under metadata routing")
            return params
        if sample_weight is not None and self.get_metadata_routing().consumes(
            "fit", ["sample_weight"]
        ):
            params = params | {"sample_weight": sample_weight}
        return process_routing(self, "fit", **params).splitter.split


def is_partition(folds: list[Fold]) -> bool:
    """Whether each fold trains on exactly the other folds' test rows."""
    tests = [fold.test for fold in folds]
    return all(fold.train is None for fold in folds) and _cover_once(tests, folds[0].n)


def _cover_once(parts: list[Rows], n: int) -> bool:
    return bool((np.bincount(np.concatenate(parts), minlength=n) == 1).all())
