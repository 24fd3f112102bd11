import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.linear_model import Ridge

from benchmark_lasso.inference.splitting import split_p_values, t_tests


def test_t_tests_match_the_textbook(problem):
    X, y = problem
    simple = stats.linregress(X[:, 7], y)
    assert np.ravel(t_tests(X, y, [7])) == pytest.approx([simple.slope, simple.pvalue])
    design = np.column_stack([X[:, 2:8], np.ones(60)])
    coef, (squares,), *_ = np.linalg.lstsq(design, y)
    errors = np.sqrt(squares / 53 * np.diag(np.linalg.inv(design.T @ design)))
    expected = 2 * stats.t.sf(np.abs(coef / errors), 53)
    assert t_tests(sparse.csr_array(X), y, np.arange(2, 8))[1] == pytest.approx(expected[:-1])


def test_untestable_columns_and_exact_fits_find_no_effect(problem):
    X, y = problem
    copies = t_tests(X, y, [0, 0, 1])[1]
    assert copies == pytest.approx([1, 1, t_tests(X, y, [0, 1])[1][1]])
    exact = t_tests(X, 0.3 * X[:, 0], np.arange(20))[1]
    assert exact[0] < 1e-100 and exact[1:].min() > 0.05
    assert len(split_p_values(X, np.full(60, 0.1)).selected) == 0


@pytest.mark.parametrize("layout", [np.array, sparse.csc_array])
def test_splitting_finds_the_effects_in_any_units(problem, layout):
    X, y = problem
    result = split_p_values(layout(X), y)
    assert result.significant().tolist() == [0, 1, 2]
    moved = split_p_values(
        layout(X * np.geomspace(1e-4, 1e4, 80)), 1e9 * y, correction="bonferroni"
    )
    assert moved.p_values == pytest.approx(result.p_values)
    assert moved.adjusted == pytest.approx(np.minimum(len(result.selected) * result.p_values, 1))


def test_null_p_values_are_uniform_even_after_a_dense_selector():
    rng = np.random.default_rng(0)
    results = [
        split_p_values(rng.standard_normal((24, 40)), rng.standard_normal(24), Ridge())
        for _ in range(200)
    ]
    assert {len(result.selected) for result in results} == {6}
    assert stats.kstest([result.p_values[0] for result in results], "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    ("options", "cause"),
    [(dict(correction="none"), "correction"), (dict(selection_fraction=0.99), "at least 5")],
)
def test_bad_options_are_named(problem, options, cause):
    with pytest.raises(ValueError, match=cause):
        split_p_values(*problem, **options)
