import math

import pytest

from benchmark_lasso.theory import HypothesisError, RieszBounds, ZhangHuang


def theorem(rank=200, lower=2 / 3, probability=1.0, **changes):
    riesz = RieszBounds(rank, lower, 4 / 3, "given", probability)
    settings = dict(n_samples=300, n_features=1000, q=4, sigma=1.0) | changes
    return ZhangHuang(riesz=riesz, **settings)


def test_bounds_for_an_exactly_sparse_signal():
    bounds = theorem().bounds(300)
    m2 = 2 / 3 + 8 / 3 + 128 / 9
    assert bounds.size == pytest.approx(40)
    assert bounds.bias**2 == pytest.approx(m2 * 4 * 300**2 / 400)
    # M3 is quoted in two ways; the bound must hold under both.
    for factor in (5 / 6, 7 / 6):
        m3 = 8 / 3 * (1 / 4 + 2 * (factor + 4 / 3))
        assert 1 - 1e-12 <= bounds.zeta_2**2 / (m3 * 4 / (8 / 9)) < 1.2


def test_constants_with_small_coefficients():
    # r1^2 = 2 and r2 = 1/2.
    m1, m2, m3 = theorem(eta1=6, eta2=15).constants(300)
    assert m1 == pytest.approx(18 + 2 * math.sqrt(2))
    for factor in (1 + math.sqrt(2), 3):
        assert 1 - 1e-12 <= m2 / (8 / 3 * (9 / 4 + factor + 19 / 3)) < 1.1
    for factor in (5 / 6, 7 / 6):
        terms = 9 / 4 + (1 + 2 * math.sqrt(3)) / math.sqrt(2) + 3 / 16 + 2 * (factor + 4 / 3)
        assert 1 - 1e-12 <= m3 / (8 / 3 * terms) < 1.1


def test_the_range_starts_where_the_binding_condition_is_met():
    assert theorem().lambda_range() == (pytest.approx(80 * math.sqrt(math.log(1000))), math.inf)
    limited = theorem(rank=50, eta1=6, eta2=15)
    least, _ = limited.lambda_range()
    assert limited.bounds(least).size + 1 == pytest.approx(50)
    with pytest.raises(HypothesisError, match="rank condition"):
        limited.bounds(0.99 * least)


def test_probability_is_near_the_union_bound_and_pays_for_a_random_design():
    assert theorem().probability() == pytest.approx(1 - 2 / 1000, abs=1e-4)
    assert theorem(probability=0.95).probability() == pytest.approx(0.948, abs=1e-4)
    assert theorem(c0=0).probability() == 0


@pytest.mark.parametrize(("eta1", "eta2", "rate"), [(0, 0, 1200**0.5), (12, 1, 60), (1, 70, 70)])
def test_rate_is_the_largest_of_three_terms(eta1, eta2, rate):
    assert theorem(eta1=eta1, eta2=eta2).rate(300) == pytest.approx(rate)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (dict(rank=40), "every lambda"),
        (dict(sigma=10), "noise condition"),
        (dict(lower=0), "dependent"),
        (dict(probability=None), "sampled"),
        (dict(q=0), "q >= 1"),
        (dict(sigma=math.nan), "sigma"),
    ],
)
def test_a_failed_hypothesis_is_named(changes, cause):
    with pytest.raises(HypothesisError, match=cause):
        theorem(**changes).bounds(300)
