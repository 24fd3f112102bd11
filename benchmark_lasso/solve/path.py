"""What the path functions share: their result, and the warning when it is not certified."""

import warnings
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, NoReturn

import numpy as np
lazy from sklearn.exceptions import ConvergenceWarning

from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso.solve.problem import Floats


class Status(IntEnum):
    """Why a solve stopped. The numbers are those of the native core."""

    CERTIFIED = 0
    OUT_OF_ROUNDS = 1
    OUT_OF_DIGITS = 2

    @classmethod
    def of(cls, gap: float, tol: float) -> Status:
        """For a method that has no limit on its rounds."""
        return cls.CERTIFIED if gap <= tol else cls.OUT_OF_DIGITS


STATUSES = dict(enumerate(Status))  # quicker than calling the class
_CAUSES = {
    Status.OUT_OF_ROUNDS: "the iterations ran out, so raise max_iter",
    Status.OUT_OF_DIGITS: "float64 cannot certify more at so small a penalty",
}


class Counters(NamedTuple):
    """The work done, in the order of the native core's own struct."""

    passes: int  # over all of X
    shadow_passes: int  # over its 8-bit copy
    columns_read: int  # apart from passes and Gram entries
    gram_entries: int
    active_set_solves: int
    pivots: int  # of the active-set method, the homotopy or the simplex
    descents: int
    sweeps: int  # of coordinate descent

    @classmethod
    def of(cls, design: Design) -> Counters:
        return tuple.__new__(cls, design.count())


@dataclass(frozen=True, slots=True)
class Path:
    """Solutions at several penalties, one row or entry each.

    `gaps` are certified duality gaps, each divided by its entry of `objectives`. If the columns
    were standardised, `scales` holds their spreads; `coefs` are in the units of X all the same.
    """

    alphas: Floats
    coefs: Floats
    intercepts: Floats
    objectives: Floats
    gaps: Floats
    n_iter: int
    statuses: tuple[Status, ...]
    counters: Counters
    feature_names: tuple[str, ...] | None
    scales: Floats | None

    @property
    def l1_norms(self) -> Floats:
        """Of the coefficients that are penalised: the standardised ones, if `scales` is set."""
        return np.array([l1_norm(coef, self.scales) for coef in self.coefs])

    def __iter__(self) -> NoReturn:
        raise TypeError(
            "a Path is no tuple: read its alphas, coefs (one row for each alpha), intercepts and "
            "gaps. Lasso.path has the signature, defaults and tuple of scikit-learn's lasso_path"
        )


def l1_norm(coef: Floats, scales: Floats | None) -> float:
    return float(np.abs(coef).sum() if scales is None else np.abs(coef) @ scales)


def warn_unless_certified(path: Path, tol: float) -> None:
    if any(path.statuses):
        causes = "; ".join(_CAUSES[status] for status in sorted(set(path.statuses)) if status)
        largest = path.alphas[np.flatnonzero(path.statuses)].max()
        _warn(path.gaps, tol, f" for some alpha up to {largest:.3g}", causes)


def warn_unless_within(gaps: Floats, tol: float) -> None:
    """For a method that has no limit on its rounds."""
    if not (gaps <= tol).all():
        _warn(gaps, tol, "", _CAUSES[Status.OUT_OF_DIGITS])


def _warn(gaps: Floats, tol: float, where: str, cause: str) -> None:
    warnings.warn(
        f"The certified relative duality gap is as high as {gaps.max():.1e}{where}, above {tol:g}: "
        f"{cause}.",
        ConvergenceWarning,
        stacklevel=4,
    )
