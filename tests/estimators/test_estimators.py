import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import make_regression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmark_lasso import (
    ConstrainedLasso,
    DantzigSelector,
    ElasticNet,
    ElasticNetCV,
    Lasso,
    LassoCV,
    LassoIC,
    SqrtLasso,
    StabilitySelection,
)

TIGHT = {"tol": 1e-12, "max_iter": 10**6}


@pytest.fixture
def data():
    return make_regression(60, 25, n_informative=5, noise=20, bias=30, random_state=0)


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks(
    [
        Lasso(),
        LassoCV(alphas=10),
        ElasticNet(),
        ElasticNetCV(alphas=10),
        DantzigSelector(),
        SqrtLasso(),
        ConstrainedLasso(),
        LassoIC(),
        StabilitySelection(n_subsamples=4),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("ours", [Lasso, LassoCV, ElasticNet, ElasticNetCV])
def test_takes_every_parameter_of_scikit_learns_class(ours):
    theirs = getattr(linear_model, ours.__name__)().get_params()
    assert ours(**theirs).get_params().items() >= theirs.items()


@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_matrix])
@pytest.mark.parametrize("l1_ratio", [0.01, 0.6, [0.2, 0.9, 1.0]])
def test_the_elastic_net_matches_scikit_learn(data, layout, l1_ratio):
    problem = layout(data[0]), data[1], np.arange(60) % 3 + 0.5
    ours, theirs = (
        kind(l1_ratio=l1_ratio, alphas=8, **TIGHT).fit(*problem)
        for kind in (ElasticNetCV, linear_model.ElasticNetCV)
    )
    for name in ("alphas_", "mse_path_", "alpha_", "l1_ratio_", "coef_", "intercept_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), 1e-6, 1e-6)
    plain = ElasticNet(ours.alpha_, ours.l1_ratio_, **TIGHT).fit(*problem)
    np.testing.assert_allclose(plain.coef_, theirs.coef_, atol=1e-6)
    assert plain.gap_ <= 1e-12


def test_replaces_scikit_learns_lasso_in_a_grid_search(data):
    ours, theirs = (
        GridSearchCV(
            make_pipeline(StandardScaler(), model(**TIGHT)), {"lasso__alpha": [0.1, 3, 30]}
        )
        .fit(*data)
        .cv_results_["mean_test_score"]
        for model in (Lasso, linear_model.Lasso)
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-7)


@pytest.mark.parametrize("columns", [1, 2])
def test_two_dimensional_targets_match_scikit_learn(data, columns):
    X, Y = data[0], np.column_stack([data[1], -2 * data[1]])[:, :columns]
    ours, theirs = Lasso(**TIGHT).fit(X, Y), linear_model.Lasso(**TIGHT).fit(X, Y)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-6, strict=True)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6, strict=True)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "options", [{}, {"positive": True, "n_jobs": 2}, {"cv": ShuffleSplit(3, random_state=0)}]
)
def test_cross_validation_matches_scikit_learn(data, layout, weighted, options):
    X, y = layout(data[0]), data[1]
    weight = np.arange(60) % 3 + 0.5 if weighted else None
    ours = LassoCV(alphas=15, **options, **TIGHT).fit(X, y, weight)
    theirs = linear_model.LassoCV(alphas=15, **options, **TIGHT).fit(X, y, weight)
    np.testing.assert_allclose(ours.alphas_, theirs.alphas_)
    np.testing.assert_allclose(ours.mse_path_, theirs.mse_path_, rtol=1e-6)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("order", ["C", "F"])
def test_tall_cross_validation_matches_one_path_a_fold(intercept, weighted, order):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 8)) * np.logspace(-2, 2, 8) + 1e6 * intercept
    only_in_one_row = np.eye(200)[0]
    X = np.column_stack([X, X[:, 7], np.zeros(200), np.ones(200), only_in_one_row])
    y = X[:, 3:8] @ np.logspace(1, -2, 5) + rng.standard_normal(200)
    weight = np.arange(200) % 3 if weighted else None
    model = LassoCV(alphas=12, eps=1e-4, fit_intercept=intercept, tol=1e-9)
    model.set_params(cv=KFold(4, shuffle=weighted, random_state=0 if weighted else None))
    by_paths = model.fit(sparse.csc_array(X), y, weight).mse_path_
    by_moments = model.fit(np.asarray(X, order=order), y, weight).mse_path_
    np.testing.assert_allclose(by_moments, by_paths, rtol=1e-6)


def test_groups_reach_the_splitter(data):
    model = LassoCV(alphas=5, cv=GroupKFold(3)).fit(*data, groups=np.arange(60) % 3)
    assert model.mse_path_.shape == (5, 3)


def test_warm_start_equals_a_cold_fit_whatever_changed(data):
    X, y = data
    model = Lasso(2, tol=1e-12, warm_start=True).fit(X, y)
    emptied = X * (np.arange(25) != np.abs(model.coef_).argmax())
    for A, z in [(X, y + 1), (emptied, y), (X, -y[::-1]), (X, 1e9 * y), (X, y), (X[:, :9], y)]:
        earlier, saved = model.coef_, model.coef_.copy()
        cold = Lasso(2, tol=1e-12).fit(A, z).coef_
        np.testing.assert_allclose(model.fit(A, z).coef_, cold, atol=1e-9 * np.abs(cold).max())
        assert (earlier == saved).all()


def test_data_frames_keep_their_names(data):
    frame = pd.DataFrame(data[0]).add_prefix("x")
    model = Lasso().fit(frame, pd.Series(data[1]))
    np.testing.assert_allclose(model.coef_, Lasso().fit(*data).coef_, atol=1e-4)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[frame.columns[::-1]])
    with pytest.raises(ValueError, match="X contains NaN"):
        model.fit(frame.shift(), data[1])
    assert not hasattr(model.fit(*data), "feature_names_in_")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mean", [20240101, 1e10])
@pytest.mark.parametrize("alpha", [0, 1e-6, 1e-3])
def test_the_gap_is_met_and_true_beside_a_sparse_column_of_large_mean(mean, alpha):
    rng = np.random.default_rng(0)
    near = np.c_[rng.integers(0, 30, 80), rng.random((80, 150 if alpha else 30)) < 0.1]
    y = near[:, :10] @ rng.standard_normal(10) + 0.3 * rng.standard_normal(80)
    far = sparse.csc_array(near + mean * np.eye(near.shape[1])[0])
    model, best = Lasso(alpha).fit(far, y), Lasso(alpha, tol=1e-7).fit(near, y)
    found, least = (
        np.var(y - near @ m.coef_) / 2 + alpha * abs(m.coef_).sum() for m in (model, best)
    )
    assert 1 - least / found - 1e-12 <= model.gap_ <= 1e-6
