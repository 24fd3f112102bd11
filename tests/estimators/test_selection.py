"""The rules that choose a model: one standard error, information criteria and stability."""

from math import comb, log

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import linear_model
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from benchmark_lasso import Lasso, LassoCV, LassoIC, StabilitySelection, SureScreening
from benchmark_lasso.estimators.selection import fitted_effects


def test_one_standard_error_rule(problem):
    model = LassoCV(alphas=40, rule="1se", tol=1e-10).fit(*problem)
    means = model.mse_path_.mean(axis=1)
    ceiling = means.min() + stats.sem(model.mse_path_[means.argmin()])
    assert model.alpha_ == model.alphas_[means <= ceiling].max() > model.alpha_min_
    assert model.coef_ == pytest.approx(Lasso(model.alpha_, tol=1e-10).fit(*problem).coef_)


@pytest.mark.parametrize(
    ("criterion", "price"),
    [
        ("aic", lambda k: 2 * k),
        ("bic", lambda k: k * log(60)),
        ("ebic", lambda k: k * log(60) + 2 * log(comb(80, k))),
    ],
)
def test_information_criteria_match_their_formulas(problem, criterion, price):
    X, y = scale(problem[0]), problem[1]
    model = LassoIC(criterion).fit(*problem)
    for alpha, score in list(zip(model.alphas_, model.criterion_, strict=True))[1::12]:
        fit = linear_model.Lasso(alpha, tol=1e-12, max_iter=10**6).fit(X, y)
        expected = 60 * log(np.mean((y - fit.predict(X)) ** 2)) + price(np.count_nonzero(fit.coef_))
        assert score == pytest.approx(expected, abs=1e-3)
    assert model.alpha_ == model.alphas_[model.criterion_.argmin()]


@pytest.mark.parametrize("criterion", ["bic", "ebic"])
def test_information_criteria_do_not_run_to_an_exact_fit_of_noise(criterion):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((40, 300))
    fits = [LassoIC(criterion).fit(X, y) for y in rng.standard_normal((10, 40))]
    assert np.median([np.count_nonzero(fit.coef_) for fit in fits]) <= 1


def test_stability_selection_keeps_its_bound_on_a_correlated_design():
    rng = np.random.default_rng(0)
    false = found = 0
    for _ in range(8):
        X = rng.standard_normal((100, 150))
        for j in range(1, 150):
            X[:, j] = 0.7 * X[:, j - 1] + 0.71 * X[:, j]
        y = X[:, [10, 60, 120]].sum(axis=1) + rng.standard_normal(100)
        model = StabilitySelection(n_subsamples=20).fit(X, y)
        assert model.stability_.sum() == pytest.approx(model.n_selected_)
        assert model.error_bound_ <= 1
        found += model.support_[[10, 60, 120]].sum()
        false += np.delete(model.support_, [10, 60, 120]).sum()
    assert found >= 22 and false <= 8


def test_two_equal_effects_among_four_columns_are_both_stable():
    X = np.random.default_rng(0).standard_normal((80, 5))
    model = StabilitySelection().fit(X[:, :4], X[:, 0] - X[:, 1] + 0.5 * X[:, 4])
    assert model.support_.tolist() == [True, True, False, False] and model.error_bound_ <= 1


def test_an_unpenalised_column_is_always_stable_and_an_excluded_one_never(problem):
    weights = np.r_[np.inf, np.ones(78), 0]
    model = StabilitySelection(weights=weights, n_subsamples=10).fit(*problem)
    assert model.stability_[[0, 79]].tolist() == [0, 1]
    assert model.stability_.sum() == pytest.approx(model.n_selected_ + 1)


def test_a_pipeline_is_a_selector(problem):
    X, y = pd.DataFrame(problem[0][:, ::-1]).add_prefix("gene"), problem[1]
    pipeline = make_pipeline(SureScreening(75), StandardScaler(), Lasso(0.5))
    stable = StabilitySelection(pipeline, threshold=0.7, n_subsamples=10).fit(X, y)
    assert list(stable.get_feature_names_out()) == ["gene77", "gene78", "gene79"]
    effects = fitted_effects(pipeline.fit(X, y), X)
    direct = fitted_effects(Lasso(0.5, standardize=True).fit(X, y), X)
    assert effects == pytest.approx(direct, rel=1e-3)
    with pytest.raises(ValueError, match="makes pca0"):
        fitted_effects(make_pipeline(PCA(3), Lasso()).fit(X, y), X)


def test_the_extended_bic_never_keeps_more_than_the_bic_on_a_narrow_table():
    rng = np.random.default_rng(0)
    for _ in range(20):
        X = rng.standard_normal((80, 6))
        y = X[:, :4].sum(axis=1) + rng.standard_normal(80)
        assert LassoIC("ebic").fit(X, y).alpha_ >= LassoIC("bic").fit(X, y).alpha_
