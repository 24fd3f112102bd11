import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet

from benchmark_lasso.baselines.oracle import IndependentOracle

# References ask for more accuracy than float64 may give. The certificate is what is tested.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

SINGLE = ["lasso", "dantzig", "sqrt_lasso", "constrained_lasso", "ridge", "elastic_net"]


def solution(judge, name):
    """An optimal beta, with its intercept."""
    design = judge.design
    if name == "ridge":
        X = design.columns(slice(None))
        coef = np.linalg.solve(X.T @ X + judge.lmbd * np.eye(X.shape[1]), X.T @ design.y)
    elif name == "elastic_net":
        coef = judge.oracle.elastic_net(judge.lmbd, judge.l1_ratio)
    elif name in ("dantzig", "sqrt_lasso"):
        coef = getattr(judge.oracle, name)(judge.lmbd)[0]
    else:
        coef = judge.oracle.lasso([judge.reg * design.lambda_max])[0]
    return np.append(coef, np.mean(judge.y - judge.X @ coef)) if judge.fit_intercept else coef


@pytest.mark.parametrize("name", SINGLE)
def test_the_bound_is_tight_on_hard_inputs(pose, hard_input, name, oracle):
    for fit_intercept in (True, False):
        for reg in (1e-3, 0.1, 1.0, 2.0):
            certificate = pose(name, *hard_input, reg, fit_intercept, oracle).certificate
            assert certificate.width < 1e-10
            assert 0 <= certificate.lower <= certificate.upper * (1 + 1e-12)


def test_the_lasso_bound_is_tight_at_a_tiny_penalty(pose, hard_input, oracle):
    assert pose("lasso", *hard_input, 1e-6, oracle=oracle).certificate.width < 1e-10


@pytest.mark.parametrize("name", SINGLE)
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("shape", [(20, 35), (40, 10)])
def test_no_iterate_beats_a_bound(pose, make_data, name, fit_intercept, layout, shape):
    X, y = make_data(*shape, seed=3)
    judge = pose(name, layout(X + 1), y + 10, 0.3, fit_intercept)
    best = solution(judge, name)
    at_best = judge.score(best)
    assert at_best["suboptimality"] < 1e-8
    optimum = judge.certificate.upper
    rng = np.random.default_rng(0)
    for size in np.geomspace(1e-7, 1e3, 30):
        noise = size * rng.standard_normal(len(best))
        for beta in (best + noise, best + noise * (best != 0), best * (1 + noise[0]), noise):
            score = judge.score(beta)
            assert score["value"] >= judge.certificate.lower * (1 - 1e-13)
            rounding = 1e-13 * score["value"] + 1e-11 * optimum
            assert score["duality_gap"] >= score["value"] - optimum - rounding


@pytest.mark.parametrize("name", SINGLE)
def test_a_wrong_intercept_is_charged_for(pose, make_data, name):
    X, y = make_data(40, 10)
    judge = pose(name, X, y + 10)
    beta = solution(judge, name)
    beta[-1] += 0.01
    score = judge.score(beta)
    assert score["suboptimality"] > 1e-6
    assert score["duality_gap"] >= (score["value"] - judge.certificate.upper) * (1 - 1e-8)


def test_values_follow_their_definitions(pose, make_data):
    X, y = make_data()
    beta = np.random.default_rng(0).standard_normal(51)
    coef, residual = beta[:-1], y - X @ beta[:-1] - beta[-1]
    centred = X - X.mean(axis=0)
    top = np.abs(centred.T @ y).max()
    expected = {
        "lasso": residual @ residual / 2 + 0.1 * top * np.abs(coef).sum(),
        "sqrt_lasso": np.linalg.norm(residual)
        + 0.1 * top / np.linalg.norm(y - y.mean()) * np.abs(coef).sum(),
        "ridge": residual @ residual / 2 + 0.1 * np.sum(centred**2) / 50 * coef @ coef / 2,
    }
    for name, value in expected.items():
        score = pose(name, X, y).score(beta)
        assert score["value"] == pytest.approx(value, rel=1e-12)
        assert score["support_size"] == 50


@pytest.mark.parametrize("name", SINGLE)
@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(("x_shift", "y_shift"), [(0, 1e8), (1e3, 0), (1e8, 0)])
def test_centring_does_not_cancel(pose, make_data, name, layout, x_shift, y_shift):
    X, y = make_data(40, 10)
    X, y = (X + x_shift) - x_shift, (y + y_shift) - y_shift  # so that the shifts are exact
    plain, shifted = pose(name, X, y), pose(name, layout(X + x_shift), y + y_shift)
    assert shifted.certificate.lower == pytest.approx(plain.certificate.lower, rel=1e-12)
    beta = solution(plain, name)
    beta[-1] += y_shift - x_shift * beta[:-1].sum()
    assert shifted.score(beta)["suboptimality"] < 1e-10


@pytest.mark.parametrize("name", [*SINGLE, "lasso_path"])
def test_full_columns_of_large_mean_in_a_sparse_design_change_no_score(pose, name):
    rng = np.random.default_rng(0)
    X = np.c_[rng.integers(0, 4, (40, 3)), rng.random((40, 60)) < 0.1]
    y = X[:, :8] @ rng.standard_normal(8) + 0.01 * rng.standard_normal(40)
    moved = sparse.csc_array(X + np.r_[20240101, 1e10, 1e14, np.zeros(60)])  # with no rounding
    plain, far = pose(name, X, y, reg=1e-3), pose(name, moved, y, reg=1e-3)
    assert far.certificate.lower == pytest.approx(plain.certificate.lower, rel=1e-9)
    coef = 0.1 * rng.standard_normal(63)

    def value(judge):
        beta = np.append(coef, y.mean() - judge.design.x_means @ coef)
        return judge.score(np.broadcast_to(beta, judge.beta_shape()))["value"]

    assert value(far) == pytest.approx(value(plain), rel=1e-9)


def test_the_elastic_net_is_scikit_learns_and_has_no_units(pose, make_data):
    X, y = make_data()
    X, y = X / X.std(axis=0), y / y.std()
    judge = pose("elastic_net", X, y)
    assert judge.parameters()["l1_ratio"] == pytest.approx(0.5)
    model = ElasticNet(judge.lmbd / 30, l1_ratio=0.5, tol=1e-13, max_iter=10**5).fit(X, y)
    beta = np.append(model.coef_, model.intercept_)
    assert judge.score(beta)["suboptimality"] < 1e-11
    beta *= np.append(np.full(50, 1e4), 100)
    assert pose("elastic_net", X / 100, 100 * y).score(beta)["suboptimality"] < 1e-11


def test_ties_have_their_closed_form(pose, oracle):
    judge = pose("lasso", np.eye(3), np.ones(3), 0.1, False, oracle)
    assert judge.certificate.lower == pytest.approx(3 * (0.005 + 0.09), rel=1e-14)


@pytest.mark.parametrize(
    ("reg", "dantzig", "lasso"),
    [
        (0.5, 633.498069, 633.498069),
        (0.1, 1412.467049, 1412.467049),
        (0.01, 1984.856557, 2060.015656),
    ],
)
def test_diabetes_figures(pose, oracle, reg, dantzig, lasso):
    X, y = load_diabetes(return_X_y=True)
    judge = pose("dantzig", X, y, reg, oracle=oracle)
    assert judge.design.lambda_max == pytest.approx(949.43526, abs=1e-5)
    assert judge.certificate.lower == pytest.approx(dantzig, abs=1e-6)
    radius = pose("constrained_lasso", X, y, reg, oracle=oracle).parameters()["radius"]
    assert radius == pytest.approx(lasso, abs=1e-6)


@pytest.mark.parametrize("name", ["dantzig", "constrained_lasso"])
def test_infeasibility_never_pays(pose, make_data, name):
    judge = pose(name, *make_data(), fit_intercept=False)
    best = solution(judge, name)
    limit, step = (judge.lmbd, -1) if name == "dantzig" else (np.abs(best).sum(), 1)
    for size in (1e-8, 1e-4, 1.0):
        score = judge.score(best * (1 + step * size))
        assert score["violation"] > 0
        assert score["suboptimality"] >= 1.99 * score["violation"] / limit


def test_a_solvers_own_dantzig_dual_gives_its_own_gap(pose, make_data):
    judge = pose("dantzig", *make_data(), fit_intercept=False)
    coef, dual = judge.oracle.dantzig(judge.lmbd)
    assert judge.score(coef, dual)["duality_gap"] < 1e-10
    assert judge.score(coef, np.roll(dual, 1))["duality_gap"] > 0.1
    assert judge.score(coef, np.roll(dual, 1))["suboptimality"] < 1e-10


def test_the_interpolating_sqrt_lasso_is_basis_pursuit(pose, make_data, oracle):
    X, y = make_data()
    judge = pose("sqrt_lasso", X, y, 0.01, False, oracle)
    pursuit = optimize.linprog(np.ones(100), A_eq=np.c_[X, -X], b_eq=y)
    assert judge.certificate.lower == pytest.approx(judge.lmbd * pursuit.fun, rel=1e-10)


@pytest.mark.parametrize("name", ["lasso", "sqrt_lasso", "ridge", "elastic_net"])
@pytest.mark.parametrize("shape", [(40, 10), (20, 35)])
def test_zero_reg_is_least_squares(pose, make_data, name, shape):
    X, y = make_data(*shape)
    judge = pose(name, X, y, reg=0.0)
    fit = np.linalg.lstsq(np.c_[X, np.ones(len(y))], y)[0]
    assert judge.score(fit)["suboptimality"] < 1e-12
    if shape[0] < shape[1]:
        assert judge.certificate.lower == 0
        assert judge.score(np.append(np.zeros(35), y.mean()))["suboptimality"] == pytest.approx(1)


@pytest.mark.parametrize("name", ["lasso", "dantzig", "sqrt_lasso", "constrained_lasso"])
@pytest.mark.parametrize(("reg", "y_scale"), [(1.0, 1), (3.0, 1), (0.1, 0)])
def test_zero_is_the_only_optimum_from_lambda_max_up(pose, make_data, name, reg, y_scale):
    X, y = make_data()
    judge = pose(name, X, y_scale * y + 0.1, reg)
    beta = np.append(np.zeros(50), judge.y.mean())
    assert judge.score(beta)["suboptimality"] < 1e-14
    assert judge.score(beta + 0.01)["suboptimality"] > 1e-4


def test_a_path_scores_its_worst_point(pose, make_data, oracle):
    X, y = make_data()
    judge = pose("lasso_path", X, y, 0.01, False, oracle)
    assert judge.certificate.width < 1e-10
    path = judge.oracle.lasso(judge.lmbds)
    assert judge.score(sparse.csr_array(path))["suboptimality"] < 1e-10
    path[40] *= 1.1
    single = pose("lasso", X, y, judge.lmbds[40] / judge.lmbds[0], False).score(path[40])
    score = judge.score(path)
    assert score["suboptimality"] == pytest.approx(single["suboptimality"], rel=1e-8)
    assert score["duality_gap"] == pytest.approx(single["duality_gap"], rel=1e-6)


@pytest.mark.parametrize("name", ["lasso", "dantzig", "sqrt_lasso", "elastic_net"])
def test_a_lying_reference_cannot_raise_the_bound(pose, make_data, name):
    class Liar(IndependentOracle):
        def lasso(self, lmbds):
            return 1.01 * super().lasso(0.7 * np.array(lmbds))

        def elastic_net(self, lmbd, l1_ratio):
            return super().elastic_net(0.7 * lmbd, l1_ratio)

        def dantzig(self, lmbd):
            return tuple(7 * part for part in super().dantzig(0.7 * lmbd))

        def sqrt_lasso(self, lmbd):
            return tuple(7 * part for part in super().sqrt_lasso(0.5 * lmbd))

    honest = pose(name, *make_data(), 0.4).certificate
    misled = pose(name, *make_data(), 0.4, oracle=lambda judge: Liar(judge.design)).certificate
    assert misled.lower <= honest.upper * (1 + 1e-13)
    assert misled.width > 1e-6
