"""Checks of the datasets' parameters, which come from a command line or a YAML file."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")


def check_count(name: str, value: Any, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}; got {value!r}.")


def as_number(name: str, value: Any) -> float:
    """Accept text too: a command line passes `inf`, and YAML `1e-3`, as text."""
    try:
        if isinstance(value, Real | str):
            return float(value)
    except ValueError:
        pass
    raise ValueError(f"{name} must be a number; got {value!r}.")
