"""Seeded experiments, each on one published finding about variable selection.

A study is a module with `TRIALS`, `measure(trials, rng)`, which returns a table,
`conclude(table)`, which returns a `Finding`, and `draw(table, figure)`.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

STUDIES = (
    "candes-tao",
    "zhao-yu",
    "leng-lin-wahba",
    "zhang-huang",
    "fan-lv",
    "meinshausen-buhlmann",
    "multiple-testing",
    "forking-paths",
)


@dataclass(frozen=True)
class Finding:
    """A claim, whether the measurements show it, and the figures that say so."""

    claim: str
    shown: bool
    evidence: str

    def __str__(self) -> str:
        return f"{'Shown' if self.shown else 'NOT shown'}: {self.claim}\n{self.evidence}"


def load_study(name: str) -> ModuleType:
    if name not in STUDIES:
        raise ValueError(f"Unknown study {name!r}. Choose from: {', '.join(STUDIES)}.")
    return import_module(f"{__name__}.{name.replace('-', '_')}")
