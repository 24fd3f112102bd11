"""The folds of a cross-validation, as sample weights, so that X is never copied."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.model_selection import KFold, check_cv
from sklearn.utils.metadata_routing import UNUSED, MetadataRouter, MethodMapping, process_routing

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.solve.problem import Floats
from benchmark_lasso.solve.threads import map_on_threads

Rows = NDArray[np.intp]

THREADED_ENTRIES = 2**15  # on a smaller X, a fold spends most of its time holding the GIL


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


def make_folds(cv: Any, X: Any, y: Floats, weight: Floats | None, **params: Any) -> list[Fold]:
    splitter, n = check_cv(cv), len(y)
    in_order = type(splitter) is KFold and not splitter.shuffle and splitter.n_splits <= n
    if in_order and weight is None and not params:  # `split` would take a quarter of a small fit
        tests = np.array_split(np.arange(n), splitter.n_splits)
        return [Fold(None, test, n, None) for test in tests]
    splits = splitter.split(X, y, **params)
    folds = [Fold.from_split(train, test, len(y), weight) for train, test in splits]
    if not folds:
        raise ValueError("cv gives no folds")
    return folds


def map_folds[T, R](function: Callable[[T], R], folds: Iterable[T], X: Any) -> list[R]:
    """The results in order, on the allowed threads if fits to X are long enough to repay them."""
    return (
        map_on_threads(function, folds) if X.size >= THREADED_ENTRIES else [*map(function, folds)]
    )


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
