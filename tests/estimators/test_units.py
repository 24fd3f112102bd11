"""No penalty that an estimator chooses depends on units, and each can be given back."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmark_lasso import (
    AdaptiveLasso,
    ConstrainedLasso,
    DantzigSelector,
    ElasticNet,
    ElasticNetCV,
    GaussDantzig,
    Lasso,
    LassoCV,
    LassoIC,
    NeighborhoodSelection,
    RelaxedLasso,
    SqrtLasso,
    StabilitySelection,
)

pytestmark = pytest.mark.filterwarnings("error")

GIVEN_BACK = [
    RelaxedLasso(phi=0.5),
    AdaptiveLasso(),
    AdaptiveLasso(gamma=2, first_stage="ridge"),
    AdaptiveLasso(gamma=0.5, first_stage="marginal"),
    GaussDantzig(),
]
TUNED = [
    *GIVEN_BACK,
    RelaxedLasso(),
    SqrtLasso(tol=1e-10),
    LassoIC(),
    LassoIC("aic"),
    LassoCV(alphas=20, standardize=True, rule="1se", tol=1e-10),
    StabilitySelection(n_subsamples=10, max_false=3),
]


def draw(seed):
    """Columns of equal scale, wide or tall, and units and origins to move them to."""
    rng = np.random.default_rng(seed)
    n, p = [(50, 70), (90, 12)][seed % 2]
    X = rng.standard_normal((n, p)) + 0.5 * rng.standard_normal((n, 1))
    y = X[:, :3] @ [3, -2, 1.5] + rng.standard_normal(n)
    units = 10 ** rng.uniform(-5, 5, p) * rng.choice([-1, 1], p)
    return X, y, units, 10 ** rng.uniform(-1, 3, p)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("estimator", TUNED, ids=str)
def test_tuning_ignores_units_origins_and_layout(estimator, seed):
    X, y, units, origins = draw(seed)
    layout = np.asarray if seed < 2 else sparse.csc_array
    plain = clone(estimator).fit(X, y).coef_
    moved = clone(estimator).fit(layout((X + origins) * units), 1e-4 * (y + 50)).coef_
    assert plain[0] > 0
    np.testing.assert_allclose(moved * units * 1e4, plain, rtol=1e-4)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "estimator",
    [
        *TUNED,
        ElasticNetCV(alphas=20),
        Lasso(1e-4, tol=1e-10),
        ConstrainedLasso(5),
        DantzigSelector(0.1),
    ],
    ids=str,
)
def test_full_columns_of_large_mean_in_a_sparse_design_change_no_slope(estimator, seed):
    X, y, _, _ = draw(seed)
    X = np.round(8 * X) / 8  # so that adding the means rounds nothing
    X[:, 4:] *= np.abs(X[:, 4:]) > 1.5
    means = np.r_[20240101, 1e10, 0, -2024, np.zeros(X.shape[1] - 4)]
    plain = clone(estimator).fit(X, y).coef_
    for layout in (np.asarray, sparse.csc_array):
        moved = clone(estimator).fit(layout(X + means), y).coef_
        np.testing.assert_allclose(moved, plain, atol=1e-3)


def test_the_grid_ignores_what_an_unpenalised_column_explains():
    X, _, _, _ = draw(1)
    y = 1e4 * X[:, 0] + X[:, 1] - X[:, 2] + 0.1 * X[:, -1]
    for kind in (LassoCV, ElasticNetCV, LassoIC, AdaptiveLasso, StabilitySelection):
        model = kind(weights=np.arange(11) > 0).fit(X[:, :-1], y)
        assert model.coef_[1:3] == pytest.approx([1, -1], abs=0.05)


@pytest.mark.parametrize("huge", [300, 1e5])
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "estimator",
    [RelaxedLasso(), AdaptiveLasso(), GaussDantzig(), LassoIC(), StabilitySelection(n_selected=3)],
    ids=str,
)
def test_one_huge_effect_hides_no_other(estimator, seed, huge):
    X, _, _, _ = draw(seed)
    y = huge * X[:, 0] + X[:, 1] - X[:, 2] + 0.1 * X[:, -1]
    assert estimator.fit(X[:, :-1], y).coef_[1:3] == pytest.approx([1, -1], abs=0.1)


def test_gauss_dantzig_seldom_keeps_noise_among_few_columns():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((120, 8))
    targets = X[:, :3] @ [10, 1, 1] + rng.standard_normal((200, 120))
    kept = np.array([GaussDantzig(sigma=1).fit(X, y).coef_ != 0 for y in targets])
    assert kept[:, :3].all() and kept[:, 3:].any(axis=1).mean() < 0.1


def test_the_elastic_nets_tuning_ignores_the_units_of_the_columns():
    X, y, units, origins = draw(0)
    model = ElasticNetCV([0.3, 0.9], alphas=20, standardize=True, tol=1e-12)
    moved = clone(model).fit((X + origins) * units, y).coef_
    np.testing.assert_allclose(moved * units, model.fit(X, y).coef_, atol=1e-5)


@pytest.mark.parametrize("standardize", ["auto", True, False])
@pytest.mark.parametrize("estimator", GIVEN_BACK, ids=str)
def test_a_refit_at_its_own_alpha_is_the_same_model(estimator, standardize):
    X, y, units, _ = draw(0)
    X = X * np.abs(units) ** 0.2
    tuned = clone(estimator).set_params(standardize=standardize).fit(X, y)
    again = clone(tuned).set_params(alpha=tuned.alpha_).fit(X, y)
    np.testing.assert_allclose(again.coef_, tuned.coef_, rtol=1e-5)
    np.testing.assert_array_equal(again.alpha_, tuned.alpha_)


@pytest.mark.parametrize("standardize", ["auto", True])
def test_a_graph_refitted_at_its_own_alpha_keeps_its_edges(standardize):
    X, y, units, _ = draw(1)
    X = np.column_stack([X * units, y, np.ones(len(y))])
    graph = NeighborhoodSelection(standardize=standardize).fit(X)
    again = clone(graph).set_params(alpha=graph.alpha_).fit(X)
    assert again.edges_.tolist() == graph.edges_.tolist() != []


def test_the_square_root_lasso_is_the_lasso_at_its_alpha():
    X, y, units, _ = draw(0)
    model = SqrtLasso(tol=1e-12).fit(X * units, y)
    lasso = Lasso(model.alpha_, tol=1e-12).fit(X * units, y)
    np.testing.assert_allclose(lasso.coef_, model.coef_, rtol=1e-5)


def test_the_square_root_lasso_selects_nothing_from_noise():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((70, 2000))
    assert sum(SqrtLasso().fit(X, y).coef_.any() for y in rng.standard_normal((40, 70))) <= 2


@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(
    "estimator",
    [
        Lasso(0.2, tol=1e-12, weights=np.arange(70) % 3),
        ElasticNet(0.2, tol=1e-12),
        DantzigSelector(0.3),
        SqrtLasso(2.0, tol=1e-12),
        ConstrainedLasso(4.0, tol=1e-12),
        RelaxedLasso(0.3, 0.5),
        AdaptiveLasso(0.1, 2, first_stage="marginal"),
        GaussDantzig(0.3, sigma=1),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_standardize_is_a_scaler_in_a_pipeline(estimator, layout):
    X, y, units, origins = draw(0)
    X, weight = (X + origins) * units, np.arange(50) % 4
    scaler = StandardScaler().fit(X, sample_weight=weight)
    theirs = clone(estimator).fit(scaler.transform(X), y, weight)
    ours = clone(estimator).set_params(standardize=True).fit(layout(X), y, weight)
    np.testing.assert_allclose(ours.coef_ * scaler.scale_, theirs.coef_, atol=1e-5)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(scaler.transform(X)), atol=1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_each_fold_is_standardised_by_its_own_rows(seed):
    X, y, units, _ = draw(seed)
    X, alphas = X * units, [1.0, 0.1]
    pipeline = make_pipeline(StandardScaler(), Lasso(tol=1e-12))
    search = GridSearchCV(pipeline, {"lasso__alpha": alphas}, scoring="neg_mean_squared_error")
    model = LassoCV(alphas=alphas, standardize=True, tol=1e-12).fit(X, y)
    np.testing.assert_allclose(model.mse_mean_, -search.fit(X, y).cv_results_["mean_test_score"])


@pytest.mark.parametrize("estimator", [*TUNED[:2], *TUNED[4:-2]], ids=str)
def test_whole_weights_repeat_rows_and_others_are_relative(estimator):
    X, y, _, _ = draw(1)
    counts = np.arange(90) % 3
    rows = np.repeat(np.arange(90), counts)
    weighted, repeated = clone(estimator), clone(estimator)
    if "cv" in estimator.get_params():
        splits = list(KFold(3).split(X))
        weighted.set_params(cv=splits)
        repeated.set_params(cv=[[np.isin(rows, part) for part in split] for split in splits])
    expected = repeated.fit(X[rows], y[rows]).coef_
    np.testing.assert_allclose(weighted.fit(X, y, counts).coef_, expected, atol=1e-5)
    plain = clone(estimator).fit(X, y).coef_
    shares = np.full(90, 1 / 90)
    np.testing.assert_allclose(clone(estimator).fit(X, y, shares).coef_, plain, atol=1e-5)
