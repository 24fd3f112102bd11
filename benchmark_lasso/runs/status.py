"""How a curve ended, and the status of a solver on a problem over its repetitions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    """From best to worst."""

    CONVERGED = "converged"
    STALLED = "stalled"
    SKIPPED = "skipped"
    TIMED_OUT = "timed out"
    UNRANKED = "unranked"
    NOT_INSTALLED = "not installed"
    FAILED = "failed"
    CRASHED = "crashed"


BROKEN = (Status.FAILED, Status.CRASHED)
# Starts the detail of a failure that is no fault of the solver's.
OF_DATASET = "dataset: "


@dataclass
class Outcome:
    """One repetition of one solver on one problem."""

    status: Status
    detail: str = ""
    points: list[dict[str, Any]] = field(default_factory=list)  # rows of benchopt's table
    hung_in_setup: bool = False
    # Where and when it ran, to tell whether two timings shared a machine.
    host: str = ""
    started: float = 0.0
    ended: float = 0.0


def is_of_other_criterion(reason: str) -> bool:
    """Whether a solver's skip says only that it is made for other criteria."""
    return reason.startswith(("does not solve", "solves only"))


def summarise(outcomes: Sequence[Outcome], repetitions: int) -> tuple[Status, str]:
    """The worst status among the repetitions, and its reason."""
    worst = max(outcomes, key=lambda outcome: list(Status).index(outcome.status))
    count = sum(outcome.status == worst.status for outcome in outcomes)
    partly = count < len(outcomes) or (worst.points and count < repetitions)
    share = f"{count} of {repetitions} repetitions" if partly else ""
    return worst.status, "; ".join(filter(None, [worst.detail, share]))


def most_at_once(outcomes: Iterable[Outcome]) -> int:
    """The largest number of curves that one machine ran at the same time."""
    timed = (outcome for outcome in outcomes if outcome.status != Status.SKIPPED)
    events = sorted((o.host, *event) for o in timed for event in [(o.started, 1), (o.ended, -1)])
    running, most = 0, 1
    for *_, change in events:
        running += change
        most = max(most, running)
    return most
