import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn import linear_model
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmark_lasso import (
    AdaptiveLasso,
    GaussDantzig,
    NeighborhoodSelection,
    RelaxedLasso,
    SureScreening,
)
from benchmark_lasso.estimators import tuning

TUNED = [
    RelaxedLasso(),
    AdaptiveLasso(),
    AdaptiveLasso(first_stage="ridge"),
    AdaptiveLasso(gamma=2, first_stage="marginal"),
    GaussDantzig(),
]


def reference_lasso(X, y, alpha):
    return linear_model.Lasso(alpha, tol=1e-13, max_iter=10**6).fit(X, y)


@parametrize_with_checks(
    [
        RelaxedLasso(),
        AdaptiveLasso(),
        GaussDantzig(),
        SureScreening(),
        NeighborhoodSelection(),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", TUNED, ids=str)
def test_tuned_fits_find_the_truth_in_any_units_and_layout(estimator, problem):
    X, y = problem
    model = clone(estimator).fit(X, y)
    assert model.coef_[:3] == pytest.approx([3, -2, 2.5], abs=0.5)
    for design, unit, shift in [(X, 1e-12, 0), (X, -1e12, 1e14), (sparse.csr_array(X), 1, 0)]:
        other = clone(estimator).fit(design, unit * y + shift)
        assert np.array_equal(other.coef_ != 0, model.coef_ != 0)
        assert (other.predict(X) - shift) / unit == pytest.approx(model.predict(X), abs=1e-4)


@pytest.mark.parametrize("estimator", TUNED, ids=str)
def test_large_column_means_change_nothing(estimator, problem):
    X, y = problem
    moved = clone(estimator).fit(sparse.csc_array(X + 1e8), y)
    assert moved.coef_ == pytest.approx(clone(estimator).fit(X, y).coef_, abs=1e-5)


@pytest.mark.parametrize("layout", [np.array, sparse.csc_array])
def test_tuned_ridge_matches_the_closed_form(problem, layout):
    X, y = problem[0] + 1e6 * (np.arange(80) % 2), problem[1]
    model, centred = tuning.cross_validated_ridge(layout(X), y, True), X - X.mean(axis=0)
    coef = np.linalg.solve(centred.T @ centred + model.alpha_ * np.eye(80), centred.T @ y)
    assert model.predict(X) == pytest.approx(centred @ coef + y.mean(), abs=1e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("estimator", TUNED, ids=str)
def test_degenerate_data(estimator, problem):
    X, y = problem
    flat = clone(estimator).fit(X, np.full(60, 0.1))
    assert not flat.coef_.any() and flat.intercept_ == pytest.approx(0.1)
    padded = np.column_stack([X[:, :5], X[:, 0], np.zeros(60), np.full(60, 0.7)])
    model = clone(estimator).fit(padded, y)
    assert not model.coef_[-2:].any() and model.score(padded, y) > 0.98


@pytest.mark.parametrize("phi", [1, 0.6, 0.05, 0])
def test_relaxed_lasso_is_a_second_lasso_on_the_support(phi):
    rng = np.random.default_rng(1)
    X = rng.standard_normal((40, 30)) + 2 * rng.standard_normal((40, 1))
    y = X[:, :4].sum(axis=1) + 2 * rng.standard_normal(40)
    sign_changes = 0
    for alpha in (2, 0.5, 0.1, 0.03):
        first = reference_lasso(X, y, alpha).coef_
        kept = X[:, first != 0]
        free = linear_model.LinearRegression().fit(kept, y)
        second = reference_lasso(kept, y, phi * alpha) if phi else free
        model = RelaxedLasso(alpha, phi).fit(X, y)
        assert model.coef_[first != 0] == pytest.approx(second.coef_, abs=1e-6)
        assert model.intercept_ == pytest.approx(second.intercept_, abs=1e-6)
        assert not model.coef_[first == 0].any()
        sign_changes += (free.coef_ * first[first != 0] < 0).sum()
    assert sign_changes


def test_path_tuning_agrees_with_a_grid_search(problem):
    X, y = problem
    search = GridSearchCV(
        RelaxedLasso(phi=0.5),
        {"alpha": tuning.tuning_grid(X, y, True)},
        scoring="neg_mean_squared_error",
        cv=tuning.folds(2),
    )
    model = RelaxedLasso(phi=0.5, cv=2, standardize=False)
    assert model.fit(X, y).alpha_ == search.fit(X, y).best_params_["alpha"]


@pytest.mark.parametrize("gamma", [0, 1, 2])
def test_adaptive_lasso_is_a_lasso_on_rescaled_columns(problem, gamma):
    X, y = problem
    scales = np.abs([np.polyfit(column, y, 1)[0] for column in X.T]) ** gamma
    model = AdaptiveLasso(0.1, gamma, first_stage="marginal").fit(X, y)
    assert model.coef_ == pytest.approx(
        reference_lasso(X * scales, y, 0.1).coef_ * scales, abs=1e-6
    )


def test_gauss_dantzig_refits_the_large_entries_of_the_linear_programme(problem):
    X, y = problem
    centred = X - X.mean(axis=0)
    gram, products = centred.T @ centred / 60, centred.T @ y / 60
    limits = np.concatenate([0.05 + products, 0.05 - products])
    parts = optimize.linprog(np.ones(160), np.block([[gram, -gram], [-gram, gram]]), limits).x
    dantzig = parts[:80] - parts[80:]
    kept = np.abs(dantzig) > 0.03
    assert 3 < kept.sum() < np.count_nonzero(dantzig)
    model = GaussDantzig(0.05, 0.03).fit(X, y)
    assert np.array_equal(model.coef_ != 0, kept)
    refit = linear_model.LinearRegression().fit(X[:, kept], y)
    assert model.predict(X) == pytest.approx(refit.predict(X[:, kept]))


def test_the_noise_estimate_is_near_the_truth(problem):
    assert tuning.estimate_noise(*problem, True) == pytest.approx(0.5, rel=0.3)


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_screening_ranks_by_correlation_in_any_units(problem, layout):
    X, y = problem
    correlations = np.abs(np.corrcoef(X.T, y)[-1, :-1])
    moved = layout((X + 1e6) * np.geomspace(1e-6, 1e6, 80))
    screen = SureScreening().fit(moved, 1e-9 * y)
    assert screen.scores_ == pytest.approx(correlations, abs=1e-8)
    assert set(screen.get_support(indices=True)) == set(np.argsort(-correlations)[:14])
    assert make_pipeline(SureScreening(500), RelaxedLasso()).fit(layout(X), y).score(X, y) > 0.98


@pytest.mark.parametrize(("rule", "join"), [("and", np.logical_and), ("or", np.logical_or)])
@pytest.mark.parametrize("layout", [np.array, sparse.csc_array])
def test_neighbourhoods_match_a_loop_of_lassos(problem, rule, join, layout):
    X = problem[0][:, :15]
    coef = np.array(
        [
            np.insert(reference_lasso(np.delete(X, j, 1), X[:, j], 0.2).coef_, j, 0)
            for j in range(15)
        ]
    )
    model = NeighborhoodSelection(0.2, rule, tol=1e-12).fit(layout(X))
    assert model.coef_.toarray() == pytest.approx(coef, abs=1e-7)
    assert np.array_equal(model.adjacency_, join(coef, coef.T))
    assert (np.sign(coef) != np.sign(coef.T)).any()


def test_the_default_graph_ignores_units_and_leaves_independent_columns_apart():
    X = np.random.default_rng(0).standard_normal((300, 40))
    X[:, 1] += X[:, 0]
    X[:, 5] = 3
    units = np.geomspace(1e-8, 1e8, 40)
    plain, scaled = NeighborhoodSelection().fit(X), NeighborhoodSelection().fit(X * units)
    assert plain.edges_.tolist() == scaled.edges_.tolist() == [[0, 1]]
    assert scaled.coef_[1, 0] == pytest.approx(plain.coef_[1, 0] * units[1] / units[0])


@pytest.mark.parametrize(
    ("estimator", "name"),
    [
        (RelaxedLasso(phi=2), "phi"),
        (RelaxedLasso(np.nan), "alpha"),
        (AdaptiveLasso(first_stage="ols"), "first_stage"),
        (GaussDantzig(threshold=-1), "threshold"),
        (SureScreening(0), "n_features"),
        (NeighborhoodSelection(rule="xor"), "rule"),
    ],
)
def test_a_bad_parameter_is_named(estimator, name, problem):
    with pytest.raises(ValueError, match=name):
        estimator.fit(*problem)
