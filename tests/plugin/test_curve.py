"""Which calls a curve makes, and which timings it keeps, on a clock that the test controls."""

from itertools import cycle

import numpy as np
import pytest
from benchopt import BaseSolver

from benchmark_lasso.plugin import contestant, curve
from benchmark_lasso.plugin.clock import FREE, Cost
from benchmark_lasso.plugin.contestant import Entrant, Supervisor
from benchmark_lasso.plugin.stopping import CertifiedStop


@pytest.fixture
def draw(monkeypatch):
    """`answer` maps a stop_val to its suboptimality and its cost. Returns the points and calls."""
    spent = []

    class Stopwatch:
        start = staticmethod(spent.clear)

        def stop(self):
            return spent[0] if spent else FREE

    monkeypatch.setattr(contestant, "Stopwatch", Stopwatch)
    for untimed in ("_audit", "_weigh"):
        monkeypatch.setattr(curve.Curve, untimed, lambda *_: None)

    def draw(answer, limit=None, strategy="tolerance"):
        calls = []

        class Solver(BaseSolver):
            name, sampling_strategy = "scripted", strategy
            stopping_criterion = CertifiedStop(first_tolerance=1.0)

            def set_objective(self, X, **_):
                self.is_toy = len(X) > 2

            def run(self, stop_val):
                self.reached = 1.0
                if not self.is_toy:
                    self.reached, cost = answer(stop_val)
                    calls.append(cost)
                    spent.append(cost)

            def get_result(self):
                return dict(reached=self.reached)

        points = curve.Curve(
            Entrant("scripted", Solver.get_instance, strategy, limit, Supervisor()),
            lambda: dict(X=np.eye(2), y=np.ones(2), lmbd=1.0, fit_intercept=False),
            lambda result: {"objective_suboptimality": float(result["reached"])},
            lambda solver: Solver.stopping_criterion.get_runner_instance(100, solver=solver),
        ).draw("dataset", "objective")
        return points, calls

    return draw


def quiet(seconds):
    return Cost(seconds, seconds)


def time_to(points, accuracy):
    return min(point["time"] for point in points if point["objective_suboptimality"] <= accuracy)


@pytest.mark.parametrize("power", [1, 1.5, 2])
def test_slow_calls_are_few_and_the_limit_is_for_each(draw, power):
    def answer(tol):  # a second for each digit
        reached = 0.9 * tol**power
        return reached, quiet(0.3 - np.log10(reached))

    points, calls = draw(answer, limit=20)
    assert sum(call.wall for call in calls) > 20
    assert len(calls) <= 8
    for digits in (3, 6, 9):
        # As near as the full ladder of half decades comes, or within 15% of that.
        assert time_to(points, 10**-digits) <= 1.15 * (0.35 + digits + (power > 1) * power / 2)


def test_slow_iterations_are_not_overshot(draw):
    points, calls = draw(lambda n: (0.9**n, quiet(0.05 * n + 0.3)), limit=20, strategy="iteration")
    assert len(calls) <= 16
    for digits in (3, 6, 9):
        assert time_to(points, 10**-digits) <= 1.2 * (0.05 * -digits / np.log10(0.9) + 0.3)


def test_a_call_past_the_limit_is_no_point(draw):
    points, _ = draw(lambda tol: (0.9 * tol, quiet(0.1 if tol > 1e-4 else 3)), limit=2)
    assert {point["time"] for point in points} == {0.1}


def test_a_slow_first_call_is_discarded(draw):
    costs = iter([quiet(0.01)])
    points, _ = draw(lambda tol: (0.9 * tol, next(costs, quiet(0.001))))
    assert {point["time"] for point in points} == {0.001}


def test_a_disturbed_timing_is_taken_again_or_else_marked(draw):
    disturbed = Cost(wall=0.07, cpu=0.01, lost=0.06)
    costs = cycle([disturbed, disturbed, quiet(0.01)])
    points, _ = draw(lambda tol: (0.9 * tol, next(costs)))
    assert {(point["time"], point["objective_busy"]) for point in points} == {(0.01, False)}

    points, calls = draw(lambda tol: (0.9 * tol, disturbed))
    assert {(point["objective_cpu_time"], point["objective_busy"]) for point in points} == {
        (0.01, True)
    }
    assert len(calls) < 1.5 * len(points)  # it gives up retaking once that has not helped
