"""The base class of the plugins that enter the recovery track."""

from abc import abstractmethod
from typing import Any

import numpy as np

from benchmark_lasso.criteria.recovery import KNOWN_SIGMA, NoiseLevel
from benchmark_lasso.estimators.tuning import estimate_noise
from benchmark_lasso.plugin.solver import CriterionSolver
from benchmark_lasso.recovery.methods import METHODS
from benchmark_lasso.solve.columns import Columns

NOISE_CHOICES = ["estimated", KNOWN_SIGMA]


class RecoverySolver(CriterionSolver):
    """A selection method. Write `select`; its tuning and its fit are timed together, once.

    A method that needs the noise level declares the parameter `noise` and calls `sigma`.
    """

    criteria: tuple[str, ...] = ("recovery",)
    sampling_strategy = "run_once"

    noise_level: NoiseLevel | None

    @abstractmethod
    def select(self, X: Any, y: np.ndarray) -> Any:
        """A fitted model with `coef_` and `intercept_`. The columns of X have equal norms."""

    def sigma(self, X: Any, y: np.ndarray) -> float:
        if self._knows_sigma() and self.noise_level is not None:
            return self.noise_level.reveal_to(self)
        return estimate_noise(X, y, self.fit_intercept)

    def cannot_solve(self, **problem: Any) -> str | None:
        if self._knows_sigma() and problem["noise_level"] is None:
            return "the noise level of this dataset is not known"
        return None

    def solve_recovery(self, _: Any) -> tuple[np.ndarray, float]:
        X = self.dense_X() if self.dense_only else self.X
        X, factors = Columns(X, self.fit_intercept).standardized()
        model = self.select(X, self.y)
        return model.coef_ * factors, model.intercept_

    def _knows_sigma(self) -> bool:
        # No class-level default: benchopt would let it win over the plugin's parameter.
        noise = getattr(self, "noise", NOISE_CHOICES[0])
        if noise not in NOISE_CHOICES:
            raise ValueError(f"noise must be one of {NOISE_CHOICES}, not {noise!r}.")
        return noise == KNOWN_SIGMA


class MethodSolver(RecoverySolver):
    """The method of `METHODS` that has this plugin's name."""

    def cannot_solve(self, **problem: Any) -> str | None:
        return METHODS[self.name].refusal(problem["X"]) or super().cannot_solve(**problem)

    def select(self, X: Any, y: np.ndarray) -> Any:
        options = {name: getattr(self, name) for name in self.parameters}
        if options.pop("noise", None):
            options["sigma"] = self.sigma(X, y)
        return METHODS[self.name].fit(X, y, self.fit_intercept, **options)
