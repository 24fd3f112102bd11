import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmark_lasso import Lasso, SureScreening
from benchmark_lasso.data.bundled import load_bundled
from benchmark_lasso.data.simulation import simulate_design
from benchmark_lasso.inference.copies import near_copies
from benchmark_lasso.inference.least_squares import LeastSquares
from benchmark_lasso.inference.rivals import beside_predictors, beside_rivals
from benchmark_lasso.inference.selection import predictors_of
from benchmark_lasso.inference.splitting import split_p_values
from benchmark_lasso.solve.columns import Columns


def textbook(X, y):
    """The p-values and 95% intervals of least squares with an intercept."""
    design = np.column_stack([X, np.ones(len(y))])
    coef, (squares,), *_ = np.linalg.lstsq(design, y)
    t = stats.t(len(y) - design.shape[1])
    errors = np.sqrt(squares / t.args[0] * np.diag(np.linalg.inv(design.T @ design)))
    margins = t.isf(0.025) * errors
    return np.array([2 * t.sf(np.abs(coef / errors)), coef - margins, coef + margins])[:, :-1]


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_a_tall_table_gets_least_squares_with_sandwich_errors(problem, layout):
    X, y = problem[0][:, :9], problem[1]
    plain = LeastSquares(layout(X), y, range(9), True).estimates()
    assert [plain.p_values(), *plain.interval(0.05)] == pytest.approx(textbook(X, y))
    design = np.column_stack([X, np.ones(60)])
    inverse = np.linalg.pinv(design)
    squares = (y - design @ inverse @ y) ** 2 / (1 - np.diag(design @ inverse))
    robust = LeastSquares(layout(X), y, range(9), True).robust_estimates()
    assert robust.errors == pytest.approx(
        np.maximum(np.sqrt(inverse**2 @ squares)[:9], plain.errors)
    )
    result = split_p_values(layout(X), y)
    assert result.n_splits == 0 and result.coef == pytest.approx((inverse @ y)[:9])
    assert result.p_values == pytest.approx(robust.p_values())


@pytest.mark.parametrize("noise", ["skewed", "rare class", "uneven"])
def test_a_tall_table_holds_the_level_without_gaussian_noise(noise):
    rng, false = np.random.default_rng(0), 0
    for _ in range(200):
        X, y = rng.standard_normal((200, 10)), rng.standard_normal(200)
        X[:, 1:] = X[:, 1:] > 2  # labels that a few rows have
        y = {"skewed": np.exp(y), "rare class": y > 1.6, "uneven": y * np.exp(X[:, 0])}[noise]
        false += len(split_p_values(X, y).significant()) > 0
    assert false <= 10


def test_the_worst_rival_is_that_of_refitting_with_each(problem):
    X, y = problem[0][:, :12], problem[1]
    fits = np.array([textbook(X[:, [0, 1, 2, 3, j]], y)[:, :4] for j in range(4, 12)])
    worst, *_ = beside_rivals(Columns(X, True), y, np.arange(4), 0.05)
    assert worst.p_values[:3] == pytest.approx(fits[:, 0, :3].max(axis=0), rel=1e-6, abs=0)
    assert worst.low == pytest.approx(fits[:, 1].min(axis=0))
    assert worst.high == pytest.approx(fits[:, 2].max(axis=0))


def test_adding_predictors_is_refitting_with_them(problem):
    (X, y), model = problem, np.arange(4)
    columns, fit = Columns(X, True), LeastSquares(X, y, model, True)
    blocks = [np.union1d(model, predictors_of(columns, j, fit.freedom // 2)) for j in model]
    fits = np.array([textbook(X[:, block], y)[:, :4] for block in blocks])
    worst = beside_predictors(columns, fit, model, 0.05)
    assert min(map(len, blocks)) > 10
    assert worst.p_values == pytest.approx(fits[:, 0].max(axis=0), rel=1e-6, abs=0)
    assert worst.low == pytest.approx(fits[:, 1].min(axis=0))


def test_a_total_is_not_taken_for_its_items():
    rng, false, covered = np.random.default_rng(0), 0, []
    for _ in range(20):
        X = rng.standard_normal((200, 150))
        total = X[:, :12].sum(axis=1)
        X[:, 12] = total + 1.7 * X[:, 12]
        result = split_p_values(X, total + 1.7 * rng.standard_normal(200), n_splits=6)
        false += (result.significant() >= 12).any()
        items = result.to_frame()[:12].dropna()
        covered += list((items.ci_low <= 1) & (items.ci_high >= 1))
    assert false <= 1 and np.mean(covered) >= 0.93


def test_a_wide_table_holds_the_level_with_a_noisy_label():
    rng, false = np.random.default_rng(0), 0
    for _ in range(40):
        X = 1.0 * (rng.random((200, 110)) < 0.1)
        y = rng.standard_normal(200) * (1 + 19 * X[:, 0])
        false += len(split_p_values(X, y, n_splits=2).significant()) > 0
    assert false <= 2


def test_untestable_columns_and_exact_fits_find_no_effect(problem):
    X, y = problem
    copies = LeastSquares(X, y, [0, 0, 1], True).estimates().p_values()
    assert copies == pytest.approx([1, 1, textbook(X[:, :2], y)[0, 1]])
    for width in (20, 80):
        assert split_p_values(X[:, :width], 0.3 * X[:, 0], n_splits=4).significant().tolist() == [0]
        assert len(split_p_values(X[:, :width], np.full(60, 0.1), n_splits=4).significant()) == 0
        twins = split_p_values(np.column_stack([X[:, :width], -2 * X[:, 0]]), y, n_splits=10)
        assert twins.significant().tolist() == [1, 2]
        assert twins.to_frame().ci_low[[0, width]].isna().all()


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("layout", [np.array, sparse.csc_array])
def test_results_do_not_depend_on_units_or_layout(problem, layout, fit_intercept):
    X, y = problem[0], problem[1] - 4
    units, means = np.geomspace(1e-4, 1e4, 80), 1e6 * (np.arange(80) % 2) * fit_intercept
    result = split_p_values(X, y, n_splits=10, fit_intercept=fit_intercept)
    moved = split_p_values(
        layout((X + means) * units), 1e9 * y, n_splits=10, fit_intercept=fit_intercept
    )
    assert result.significant().tolist() == [0, 1, 2]
    assert moved.adjusted == pytest.approx(result.adjusted, rel=1e-5, abs=0)
    assert moved.ci_low * units[moved.selected] / 1e9 == pytest.approx(result.ci_low, rel=1e-5)


@pytest.mark.parametrize(
    ("design", "least_power"),
    [("independent", 0.85), ("autoregressive", 0.1), ("block", 0.05), ("cancer_poly2", 0.01)],
)
def test_level_power_and_coverage(design, least_power):
    rng, trials = np.random.default_rng(0), 60
    real = load_bundled(design)[0][:150] if design == "cancer_poly2" else None
    false, found, covered = 0, 0, []
    for _ in range(trials):
        X = simulate_design(100, 200, design, 0.9, 1.0, rng) if real is None else real
        coef = np.zeros(X.shape[1])
        coef[rng.choice(len(coef), 5, replace=False)] = rng.choice([-1, 1], 5)
        y = X @ coef + (X @ coef).std() / 2 * rng.standard_normal(len(X))
        result = split_p_values(X, y, n_splits=10)
        claimed, truth = coef[result.significant()], coef[result.selected]
        false, found = false + (claimed == 0).any(), found + np.count_nonzero(claimed)
        inside = (result.ci_low <= truth) & (truth <= result.ci_high)
        covered += list(inside[(truth != 0) & np.isfinite(result.ci_low)])
    assert false <= 0.05 * trials and found >= least_power * 5 * trials
    assert np.mean(covered) >= 0.93


def test_a_dense_selector_is_cut_to_what_can_be_tested(problem):
    result = split_p_values(*problem, Ridge(), n_splits=1, correction="bonferroni")
    assert len(result.selected) == 15


@pytest.mark.parametrize(
    "selector",
    [None, SureScreening(20), make_pipeline(StandardScaler(), SureScreening(20), Lasso(0.1))],
)
def test_names_and_kept_columns(problem, selector):
    X = pd.DataFrame(problem[0][:, ::-1]).add_prefix("gene ")
    X["batch"], seen = np.arange(60) % 2, []
    result = split_p_values(
        X, problem[1], selector, keep=["batch"], n_splits=10, progress=lambda s: seen.append(s) or s
    )
    assert {"gene 79", "batch"} <= set(result.names) and len(seen[0]) == 10
    frame = result.to_frame()
    assert list(frame.index) == list(X) and frame.p_value["gene 79"] < 0.05
    assert frame.ci_low["batch"] < 0 < frame.ci_high["batch"]


@pytest.mark.parametrize("keep", [[9], []])
def test_a_strong_column_hides_nothing(problem, keep):
    X, y = problem
    result = split_p_values(X, y + 1e4 * X[:, 9], keep=keep, n_splits=10)
    assert result.significant().tolist() == [0, 1, 2, 9]


def test_seeds_agree(problem):
    assert {tuple(split_p_values(*problem, seed=seed).significant()) for seed in range(3)} == {
        (0, 1, 2)
    }


@pytest.mark.parametrize("layout", [np.array, sparse.csc_array])
def test_near_copies_come_closest_first(problem, layout):
    X = problem[0].copy()
    X[:, 5], X[:, 6] = X[:, 0] + 0.3 * X[:, 5], 7 - 3 * X[:, 0]
    (indices, correlations), (none, _) = near_copies(layout(X), [0, 1])
    assert indices.tolist() == [6, 5] and len(none) == 0
    assert correlations == pytest.approx(np.corrcoef(X.T)[0, [6, 5]])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (dict(correction="none"), "correction"),
        (dict(selection_fraction=0.99), "at least 5"),
        (dict(keep=["age"]), "none of the 80 columns"),
        (dict(keep=range(20)), "at most 14"),
        (dict(selector=make_pipeline(PCA(3), Ridge())), "(?i)pipeline"),
    ],
)
def test_bad_options_are_named(problem, options, cause):
    with pytest.raises(ValueError, match=cause):
        split_p_values(*problem, **options)
