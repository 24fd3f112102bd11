import numpy as np
import pandas as pd
import pytest

from benchmark_lasso.inference.corrections import bonferroni, holm
from benchmark_lasso.report import significance
from benchmark_lasso.report.rules import DRIFT, LEVEL

# Noise on log times, of shape (repetition, problem, solver).
NOISE = {
    "quiet": lambda rng, shape: 0.05 * rng.normal(size=shape),
    "loud": lambda rng, shape: 0.6 * rng.normal(size=shape),
    "heavy tails": lambda rng, shape: 0.15 * abs(rng.standard_t(2, size=shape)),
    # A busy machine: often the median repetition itself has lost the processor for a while.
    "contention": lambda rng, shape: 0.04 * rng.normal(size=shape) + (rng.random(shape) < 0.3),
    "stalls": lambda rng, shape: (
        0.05 * rng.normal(size=shape) + (rng.random(shape) < 0.1) * rng.exponential(1.5, shape)
    ),
    "drift": lambda rng, shape: 0.03 * rng.normal(size=shape) + DRIFT * rng.normal(size=shape[1:]),
}


def compare(log_times, undisturbed=None):
    median, variance, freedom = significance.median_with_noise(log_times)
    doubt = median - np.median(log_times if undisturbed is None else undisturbed, axis=0)
    cells = significance.Estimates(median, variance, np.full_like(median, freedom), doubt)
    return significance.compare_times(significance.steadied(cells))


def test_corrections_match_a_worked_example():
    p = [0.01, 0.04, 0.03, 0.005, 0.6]
    assert holm(p) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
    assert bonferroni(p) == pytest.approx([0.05, 0.2, 0.15, 0.025, 1.0])
    assert holm([]).size == 0


@pytest.mark.parametrize("p", [[0.1, np.nan], [-0.1], [1.1], [[0.1]]])
def test_corrections_refuse_what_is_not_a_list_of_p_values(p):
    for correction in (holm, bonferroni):
        with pytest.raises(ValueError, match="p must"):
            correction(p)


@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize(("repetitions", "problems"), [(3, 1), (5, 6)])
def test_equal_solvers_rarely_differ_anywhere_in_the_family(noise, repetitions, problems):
    rng, trials = np.random.default_rng(0), 400
    raw = adjusted = 0
    for _ in range(trials):
        tests = compare(NOISE[noise](rng, (repetitions, problems, 5)))
        raw += (tests.p <= LEVEL).any()
        adjusted += (significance.corrected([tests])[0].p <= LEVEL).any()
    assert adjusted / trials <= LEVEL + 2 * np.sqrt(LEVEL / trials)
    if noise == "drift":  # where the test has no slack, the correction is what holds the level
        assert raw / trials > 2 * LEVEL


@pytest.mark.parametrize(
    ("noise", "problems"), [("quiet", 1), ("drift", 1), ("stalls", 1), ("heavy tails", 6)]
)
def test_five_repetitions_find_a_threefold_difference_in_a_large_family(noise, problems):
    rng, family = np.random.default_rng(0), 45 * 3 * 2  # ten solvers, two criteria
    truth = np.log([1, 3, 9])
    p = [compare(truth + NOISE[noise](rng, (5, problems, 3))).p[0, 1] for _ in range(200)]
    assert np.mean(np.array(p) * family <= LEVEL) >= 0.9


@pytest.mark.parametrize("repetitions", [3, 5])
def test_twins_on_a_busy_machine_rarely_differ(repetitions):
    """Load comes in spells that outlast a solver's repetitions, so those agree with each other."""
    rng, shape = np.random.default_rng(0), (repetitions, 3, 2)
    by_wall_time = by_both = 0
    for _ in range(400):
        undisturbed = NOISE["drift"](rng, shape)
        wall = undisturbed + np.log(rng.integers(1, 4, shape[1:]))
        by_wall_time += compare(wall).p[0, 1] <= LEVEL
        by_both += compare(wall, undisturbed).p[0, 1] <= LEVEL
    assert by_both / 400 <= LEVEL < 0.5 < by_wall_time / 400


def test_the_family_spans_its_members():
    def pair(p):
        return significance.Comparisons(np.zeros((2, 2)), np.array([[np.nan, p], [p, np.nan]]))

    members = significance.corrected([pair(0.02), pair(np.nan), pair(0.01), pair(0.5)])
    assert [m.p[1, 0] for m in members] == pytest.approx([0.04, np.nan, 0.03, 0.5], nan_ok=True)


def test_equal_methods_rarely_differ_on_coarse_skewed_scores():
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([range(3), range(10)])
    errors = 0
    for _ in range(400):
        scores = pd.DataFrame(rng.binomial(5, 0.9, (30, 4)) / 5, index)
        errors += (
            significance.corrected([significance.compare_scores(scores)])[0].p <= LEVEL
        ).any()
    assert errors / 400 <= LEVEL
