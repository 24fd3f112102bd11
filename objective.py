import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

import numpy as np

# `benchopt test` and `python -m benchopt` put this folder first on the path. Its sources, which
# have no compiled core, would then hide the installed package.
HERE = Path(__file__).resolve().parent
if not any(HERE.glob(f"benchmark_lasso/_native/**/*{EXTENSION_SUFFIXES[0]}")):
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != HERE]

# ruff: disable[E402]
from benchmark_lasso.criteria import CRITERIA, find_criterion
from benchmark_lasso.criteria.base import CertifiedCriterion
from benchmark_lasso.criteria.inputs import check_data, check_settings
from benchmark_lasso.plugin import benchopt_hooks
from benchmark_lasso.plugin.fingerprint import data_hash
from benchmark_lasso.plugin.lending import lend, statement
from benchmark_lasso.plugin.provenance import provenance
from benchmark_lasso.plugin.reference import certify
from benchmark_lasso.plugin.stopping import CertifiedStop
from benchmark_lasso.plugin.threads import pin_threads

# ruff: enable[E402]

benchopt_hooks.install()


class Objective(benchopt_hooks.FingerprintedObjective):
    """The lasso, the Dantzig selector and their relatives, scored against a certified optimum."""

    name = "Sparse regression"
    # Its last part names the published results. The folder's name is the public lasso benchmark's.
    url = "benchmark_sparse_regression"
    min_benchopt_version = "1.10"
    requirements = ["numpy", "scipy"]
    parameters = {"criterion": ["lasso", "dantzig"], "reg": [0.1, 0.01], "fit_intercept": [True]}
    test_dataset_name = "simulated"

    criterion: str
    reg: float
    fit_intercept: bool

    @classmethod
    def get_all_parameter_values(cls, name: str) -> list[str] | None:
        return list(CRITERIA) if name == "criterion" else None

    def ignored_parameters(self) -> tuple[str, ...]:
        return () if getattr(CRITERIA.get(self.criterion), "takes_reg", True) else ("reg",)

    @property
    def stopping_criterion(self) -> CertifiedStop:
        """For solvers that bring none: a new one each, because benchopt writes to it."""
        return CertifiedStop()

    # The public lasso benchmark's datasets also give `lmbd_cv`. Here `reg` sets the penalty.
    def skip(
        self, X: Any, y: Any, truth: Any = None, lmbd_cv: Any = None
    ) -> tuple[bool, str | None]:
        self.set_data(X, y, truth)
        self._just_posed = (X, y, truth)
        reason = self.judge.skip_reason()
        return reason is not None, reason

    def set_data(self, X: Any, y: Any, truth: Any = None, lmbd_cv: Any = None) -> None:
        # benchopt calls `skip` first, with the same data, and posing takes several passes over X.
        posed = self.__dict__.pop("_just_posed", None)
        if posed is not None and posed[0] is X and posed[1] is y and posed[2] is truth:
            return
        judge_class = find_criterion(self.criterion)
        check_settings(self.reg, self.fit_intercept)
        X, y = check_data(X, y)
        pin_threads()
        self.data_hash = data_hash(X, y, truth)
        self.judge = judge_class(X, y, float(self.reg), bool(self.fit_intercept), truth)
        self.judge.seed = self.repetition_seed()
        self.provenance = provenance(self.data_hash, X.shape, self.dataset_notes())

    def get_objective(self) -> dict[str, Any]:
        return lend(statement(self._certified_judge(), self.criterion))

    def evaluate_result(self, **result: Any) -> dict[str, Any]:
        if "beta" not in result:
            raise ValueError(f"get_result must return dict(beta=...), got keys {list(result)}.")
        return self._certified_judge().score(**result) | {"provenance": self.provenance}

    def get_one_result(self) -> dict[str, Any]:
        return {"beta": np.zeros(self.judge.beta_shape())}

    def _certified_judge(self) -> Any:
        # Not in set_data, so that a run whose curves are all cached solves nothing.
        if isinstance(self.judge, CertifiedCriterion):
            certify(self.judge, str(self.data_hash))
        return self.judge
