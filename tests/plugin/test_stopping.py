import pytest

from benchmark_lasso.plugin.stopping import SMALLEST_TOLERANCE, CertifiedStop


def tolerances_asked(answer):
    """Walk the ladder with a solver that maps a tolerance to its suboptimality and its seconds."""
    rule, asked = CertifiedStop(strategy="tolerance"), [1.0]
    while True:
        suboptimality, seconds = answer(asked[-1])
        point = dict(objective_suboptimality=suboptimality, time=seconds, stop_val=asked[-1])
        if rule.check_convergence([point])[0]:
            return asked
        asked.append(rule.get_next_stop_val(asked[-1]))


def test_the_ladder_has_half_decades_wherever_accuracy_is_ranked():
    asked = tolerances_asked(lambda tol: (0.9 * tol, 0.01))
    assert asked == pytest.approx([1.0, *(10 ** (-rung / 2) for rung in range(2, 19))])


def test_a_slow_solver_that_is_ahead_of_its_tolerance_has_not_stalled():
    assert min(tolerances_asked(lambda tol: (1e-8 if tol > 2e-8 else 1e-12, 5.0))) < 2e-8


def test_a_quick_solver_is_asked_for_every_tolerance():
    assert tolerances_asked(lambda tol: (1e-4, 0.01))[-1] == SMALLEST_TOLERANCE


def test_a_slow_solver_stops_once_more_work_brings_nothing():
    asked = tolerances_asked(lambda tol: (max(tol, 1e-4), 0.01 if tol >= 1e-4 else 5.0))
    assert sum(tol < 1e-4 for tol in asked) == 1
