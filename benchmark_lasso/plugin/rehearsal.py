"""Toy problems that every solver meets first, so that no import or compilation is timed."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..criteria import CRITERIA
from ..criteria.base import CertifiedCriterion
from .contestant import Contestant, Entrant, Problem
from .fingerprint import data_hash
from .lending import statement
from .reference import certify

# What a solver is asked for on a toy: enough to go through all its code, and next to nothing.
THOROUGH = {"tolerance": 1e-8, "run_once": 1, "iteration": 2, "callback": 2}
SLIGHT = {"tolerance": (1.0, 0.1), "run_once": (1,), "iteration": (0, 1), "callback": (0, 1)}
# Seconds by which a new instance's first call on a toy is slower only if it compiles.
COMPILATION = 0.02


class Habits(NamedTuple):
    needs_warm_up: bool  # it fails unless its set-up has called `run`
    compiles_each_instance: bool


_habits: dict[tuple[Any, ...], Habits] = {}


def rehearse(entrant: Entrant, problem: Problem) -> Habits:
    """Once in a process for each solver and kind of problem."""
    key = type(entrant.new_solver()), entrant.name, _kind(problem)
    if key not in _habits:
        entrant = replace(entrant, call_limit=entrant.supervisor.setup_limit, muted=False)
        habits = Habits(needs_warm_up=True, compiles_each_instance=False)
        for toy in toys(problem):
            with suppress(Exception):  # a toy may be skipped, and a real fault will show again
                Contestant(entrant, toy).call(THOROUGH[entrant.strategy])
        with suppress(Exception):
            contestant = Contestant(replace(entrant, muted=True), toys(problem)[0])
            costs = [contestant.call(stop_val)[1] for stop_val in SLIGHT[entrant.strategy] * 2]
            first, again = batched(
                (cost.undisturbed for cost in costs), len(costs) // 2, strict=True
            )
            extra = sum(first) - sum(again)
            habits = Habits(False, extra > COMPILATION or any(cost.compiled for cost in costs))
        entrant.supervisor.allow(None)
        _habits[key] = habits
    return _habits[key]


def toys(problem: Problem) -> list[Problem]:
    return deepcopy(_toys(*_kind(problem)))


def _kind(problem: Problem) -> tuple[str, bool, bool]:
    criterion = problem.get("criterion", "lasso")
    return criterion, sparse.issparse(problem["X"]), problem["fit_intercept"]


@cache
def _toys(criterion: str, is_sparse: bool, fit_intercept: bool) -> list[Problem]:
    rng, problems = np.random.default_rng(0), []
    # Libraries choose their code by the shape, so there is a tall toy and a wide one.
    for shape, reg in (((30, 20), 0.1), ((20, 30), 0.7)):
        X = np.asfortranarray(rng.standard_normal(shape) + rng.standard_normal((shape[0], 1)))
        truth: dict[str, Any] = {"coef": 1.0 * (np.arange(shape[1]) < 3), "sigma": 1.0}
        y = X @ truth["coef"] + rng.standard_normal(shape[0])
        X = sparse.csc_matrix(X) if is_sparse else X
        judge = CRITERIA[criterion](X, y, reg, fit_intercept, truth)
        if isinstance(judge, CertifiedCriterion):
            certify(judge, data_hash(X, y))
        problems.append(statement(judge, criterion))
    return problems
