import numpy as np
import pytest
from scipy import sparse

from benchmark_lasso.baselines.oracle import IndependentOracle
from benchmark_lasso.criteria import CRITERIA
from benchmark_lasso.criteria.inputs import check_data
from benchmark_lasso.data.adversarial import mairal_yu
from benchmark_lasso.plugin.fingerprint import data_hash
from benchmark_lasso.plugin.reference import NativeOracle, certify


def gaussian(n=30, p=50, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p)) + 0.5 * rng.standard_normal((n, 1))
    return X, X[:, :4].sum(axis=1) + rng.standard_normal(n)


def hard_inputs():
    X, y = gaussian()
    thinned = np.where(np.random.default_rng(1).random(X.shape) < 0.3, X, 0.0)
    near_copies = X[:, :10] + 1e-7 * X[:, 20:30]
    return {
        "wide": (X, y),
        "tall": gaussian(60, 8),
        "sparse": (sparse.csr_array(thinned), y + 10),
        "ties": (np.eye(3), np.ones(3)),
        "tiny y": (X, 1e-25 * y),
        "huge y": (X, 1e25 * y),
        "tiny X": (1e-25 * X, y),
        "huge X": (1e25 * X, y),
        "uneven columns": (X * np.geomspace(1, 1e3, 50), y),
        "copies": (np.c_[X, X[:, :10], -X[:, :10]], y),
        "near copies": (np.c_[X, near_copies], y),
        "idle columns": (np.c_[X, np.zeros(30), np.full(30, 0.1)], y),
        "one row": (X[:1], y[:1]),
        "one column": (X[:, :1], y),
        "zero y": (X, 0 * y),
        "constant y": (X, 0 * y + 0.1),
        "zero X": (0 * X, y),
        "float32": (X.astype(np.float32), y.astype(np.float32)),
        "bool": (X > 0, y),
        "Mairal-Yu 6": mairal_yu(6),
        "Mairal-Yu 8": mairal_yu(8),
    }


@pytest.fixture(params=hard_inputs())
def hard_input(request):
    return hard_inputs()[request.param]


@pytest.fixture
def make_data():
    return gaussian


@pytest.fixture(params=["native", "independent"])
def oracle(request):
    if request.param == "native":
        return NativeOracle
    return lambda judge: IndependentOracle(judge.design)


@pytest.fixture
def pose():
    """A certified judge and its oracle, which by default shares no code with the native solver."""

    def pose(name, X, y, reg=0.1, fit_intercept=True, oracle=None):
        judge = CRITERIA[name](*check_data(X, y), reg, fit_intercept)
        judge.oracle = oracle(judge) if oracle else IndependentOracle(judge.design)
        if oracle is NativeOracle:  # as in a run, where a loose bracket calls for a second solver
            certify(judge, data_hash(judge.X, judge.y))
        else:
            judge.certificate = judge.certify(judge.oracle)
        return judge

    return pose
