"""Once calls are slow, leap to the next accuracy that is ranked, and step back if it overshot."""

import math
from typing import Any

from .stopping import ACCURACIES, SMALLEST_TOLERANCE, rung_of, tolerance_at

SLOW_CALL = 0.25  # seconds
# Steps back for each accuracy, and the factor in time for which one is worth taking.
STEPS_BACK, WORTH = 2, 1.15

type Point = dict[str, Any]


def leap(points: list[Point], step: float, strategy: str, limit: float | None) -> float | None:
    """The next `stop_val`, in place of the ladder's `step`. None if the call would not fit."""
    last = points[-1]
    if last["time"] < SLOW_CALL or len(points) < 2:
        return step
    room = math.inf if limit is None else limit / last["time"]
    if strategy == "iteration":
        # Time grows no faster than the iterations do.
        furthest = max(step, 2 * last["stop_val"])
        fitting = int(min(furthest, 0.9 * room * last["stop_val"]))
        return fitting if fitting > 1.05 * last["stop_val"] else None if room < 1.2 else step
    before = points[-2]
    rungs = _effort(last, strategy) - _effort(before, strategy)
    if last["stop_val"] >= 1 or rungs < 1:
        return step
    # A suboptimality falls as the tolerance does, or as its square. A rung is half a decade.
    pace = min(max((_digits(last) - _digits(before)) / rungs, 0.5), 1.0)
    best = max(map(_digits, points))
    goal = next((d for accuracy in ACCURACIES if (d := -math.log10(accuracy)) > best), best)
    wanted = math.ceil((goal - _digits(last)) / pace)
    # A call that is cut off yields nothing, so a leap aims at half the limit at most.
    slowing = math.log(max(last["time"] / before["time"], 1.01)) / rungs
    rung = rung_of(last["stop_val"]) + int(min(wanted, math.log(room / 2) / slowing))
    return min(step, max(tolerance_at(rung), SMALLEST_TOLERANCE))


def step_back(points: list[Point], accuracy: float, strategy: str) -> float | None:
    """A looser `stop_val` that should reach `accuracy` too, and in much less time."""
    goal = -math.log10(accuracy)
    ordered = sorted(points, key=lambda point: _effort(point, strategy))
    index = next((i for i, point in enumerate(ordered) if _digits(point) >= goal), 0)
    if index == 0:
        return None
    short, enough = ordered[index - 1], ordered[index]
    if enough["time"] < max(SLOW_CALL, WORTH * short["time"]):
        return None
    low, high = _effort(short, strategy), _effort(enough, strategy)
    share = (goal - _digits(short)) / (_digits(enough) - _digits(short))
    if strategy == "iteration":
        guess = math.ceil(1.03 * (low + share * (high - low)))
        return guess if WORTH * guess < high else None
    guess = math.ceil(low + share * (high - low))
    return tolerance_at(guess) if low < guess < high else None


def _effort(point: Point, strategy: str) -> int:
    return rung_of(point["stop_val"]) if strategy == "tolerance" else point["stop_val"]


def _digits(point: Point) -> float:
    return -math.log10(point["objective_suboptimality"])
