"""When a curve ends, and where its points lie."""

import math
from typing import Any

from benchopt.stopping_criterion import StoppingCriterion

# The certified suboptimalities at which solvers are ranked. A curve ends at the last.
ACCURACIES = (1e-3, 1e-6, 1e-9)
TARGET = min(ACCURACIES)
SMALLEST_TOLERANCE = 1e-16
# Until then the solver is far from any accuracy that is ranked, and the ladder may be coarse.
COARSE_ABOVE = 0.1
GROWTH = {"iteration": 1.25, "callback": 1.15}
# A point counts as progress when it beats the last such point by this factor.
PROGRESS = 0.9
# A tolerance-driven call that is quicker than this is never taken for a stall: the next is cheap.
SLOW_SECONDS = 1.0


class CertifiedStop(StoppingCriterion):
    """Stop at a certified suboptimality under `TARGET`, or once the solver has really stalled.

    A solver has stalled when `patience` times the work of its last progress has brought no more.
    Work is counted in iterations, from `grace` up, or in seconds for a tolerance-driven solver.
    """

    def __init__(
        self,
        patience: int = 10,
        grace: int = 30,
        first_tolerance: float | None = None,
        **kwargs: Any,
    ) -> None:
        # No key is monitored: benchopt would drop a curve whose value rose by an absolute 1e5.
        super().__init__(patience=patience, grace=grace, first_tolerance=first_tolerance, **kwargs)
        self.patience, self.grace, self.first_tolerance = patience, grace, first_tolerance
        self._record, self._record_work = math.inf, 0.0
        self._latest, self._coarse = math.inf, True

    def init_stop_val(self) -> float:
        default = super().init_stop_val()
        if self.strategy == "tolerance" and self.first_tolerance is not None:
            return self.first_tolerance
        return 1 if self.strategy == "run_once" else default

    def check_convergence(self, objective_list: list[dict[str, Any]]) -> tuple[bool, float]:
        point = objective_list[-1]
        suboptimality = point.get("objective_suboptimality")
        if self.strategy == "run_once" or suboptimality is None or suboptimality < TARGET:
            return True, 1.0
        repeated, self._latest = suboptimality == self._latest, suboptimality
        self._coarse = repeated or suboptimality > COARSE_ABOVE
        work = point["time" if self.strategy == "tolerance" else "stop_val"]
        if suboptimality < PROGRESS * self._record:
            self._record, self._record_work = suboptimality, work
        if self.strategy == "tolerance":
            tolerance = point["stop_val"]
            # The same answer, far short of what was asked: the library is at its iteration limit.
            exhausted = repeated and tolerance < 1e-3 * suboptimality < 1e-3 * COARSE_ABOVE
            fruitless = exhausted or work >= self.patience * self._record_work
            stalled = tolerance <= SMALLEST_TOLERANCE or (fruitless and work >= SLOW_SECONDS)
        else:
            stalled = work >= self.patience * max(self._record_work, self.grace)
        return stalled, math.log(min(self._record, 1.0)) / math.log(TARGET)

    def get_next_stop_val(self, stop_val: float) -> float:
        if self.strategy != "tolerance":
            return max(stop_val + 1, int(GROWTH[self.strategy] * stop_val))
        rung = rung_of(stop_val) + (2 if self._coarse else 1)
        return max(tolerance_at(max(rung, 0)), SMALLEST_TOLERANCE)


def rung_of(tolerance: float) -> int:
    """Counting half decades keeps the rungs the same in every repetition."""
    return round(-2 * math.log10(tolerance))


def tolerance_at(rung: int) -> float:
    return 10 ** (-rung / 2)
