"""From a user's table to an answer: which variables, how large, how sure."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from benchmark_lasso.estimators.information import LassoIC
from benchmark_lasso.estimators.lasso import Lasso
from benchmark_lasso.estimators.lasso_cv import LassoCV
from benchmark_lasso.estimators.stability import StabilitySelection, affordable_size
from benchmark_lasso.inference.copies import near_copies
from benchmark_lasso.inference.splitting import split_p_values
from benchmark_lasso.recovery.methods import METHODS, Selection, fit_method
from benchmark_lasso.report.answer import MOST_LISTED, Answer, HeldOut, surest_first
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path
from benchmark_lasso.tables.loaded import Loaded

# Given a stage's name, wraps its steps as `tqdm` does.
type Progress = Callable[[str, Sequence[Any]], Iterable[Any]]

FEWEST_ROWS = 10
FOLDS = 5
PATH_END = 0.4  # of the penalty of least error; past it the curves only follow noise
# Each fold costs a whole fit, so no more are held out once they hold this many rows.
ENOUGH_HELD_OUT = 250
# On a table of few columns the error bound would let each half select too few to rank them.
FEWEST_PER_HALF = 10


def find_answer(
    table: Loaded,
    source: str,
    method: str,
    *,
    keep: Sequence[str] = (),
    standardize: bool = True,
    seed: int = 0,
    progress: Progress = lambda _, steps: steps,
) -> Answer:
    """`table` is in its own units. `keep` names columns or features to leave unpenalised."""
    X, y, names = table.X, _response(table), table.feature_names
    kept = _features(table, keep)
    weights = 1.0 - np.isin(np.arange(len(names)), kept)
    fit = partial(fit_method, keep=kept, standardize=standardize)
    (chosen,) = (fit(method, X, y) for _ in progress("model", [method]))
    # The page draws the lasso whatever the method.
    lasso = getattr(chosen.model, "first_stage_", chosen.model)
    if not isinstance(lasso, LassoCV):
        (lasso,) = (fit(name, X, y).model for name in progress("lasso", ["lasso-cv"]))
    drawn = lasso.alphas_[lasso.alphas_ >= PATH_END * lasso.alpha_min_]
    path = lasso_path(X, y, alphas=drawn, weights=weights, standardize=standardize)

    tests = split_p_values(X, y, keep=kept, seed=seed, progress=partial(progress, "p-values"))
    stability = chosen.model
    if not isinstance(stability, StabilitySelection):
        size = _size_of_a_half(
            len(y), len(names) - len(kept), np.setdiff1d(tests.significant(), kept)
        )
        stability = StabilitySelection(n_selected=size, weights=weights, random_state=seed)
        stability.fit(X, y, progress=partial(progress, "stability"))
    variables = tests.to_frame().rename(columns={"coef": "estimate"})
    variables = variables.assign(
        variable=names,
        coefficient=chosen.coef + 0.0,  # no negative zero
        stability=stability.stability_,
        scale=Columns(X, center=True).scales,
        kept=weights == 0,
    )
    return Answer(
        source=source,
        target=str(table.target),
        n_rows=len(y),
        notes=table.public_notes | target_notes(table),
        method=method,
        summary=METHODS[method].summary,
        standardized=standardize,
        variables=variables.assign(near_copies=_stand_ins(X, variables)),
        intercept=chosen.intercept,
        alpha=chosen.model.alpha_ if isinstance(chosen.model, Lasso | LassoCV | LassoIC) else None,
        lasso=lasso,
        path=path.coefs,
        stability=stability,
        n_splits=tests.n_splits,
        held_out=_held_out(partial(fit, method), X, y, seed, progress),
    )


def target_notes(table: Loaded) -> dict[str, str]:
    if len(classes := np.unique(_response(table))) != 2:
        return {}
    return {
        "two classes": f"{table.notes.get('target', table.target)}. It is fitted by least squares, "
        f"not logistic regression: predictions can fall outside {classes[0]:g} to {classes[1]:g}, "
        "and p-values and intervals are approximate."
    }


def _response(table: Loaded) -> np.ndarray:
    y = table.y
    if y is None:
        raise ValueError("Name the column to predict with --target.")
    if len(y) < FEWEST_ROWS:
        raise ValueError(f"The table has {len(y)} rows; an answer needs at least {FEWEST_ROWS}.")
    if y.min() == y.max():
        raise ValueError(f"{table.target} is the same in every row: there is nothing to predict.")
    return y


def _features(table: Loaded, wanted: Sequence[str]) -> list[int]:
    """A text column stands for all of its indicators."""
    names, found = table.feature_names, set()
    for name in wanted:
        if name in table.columns:
            found.update(np.flatnonzero(table.sources == table.columns.index(name)).tolist())
        elif name in names:
            found.add(names.index(name))
        else:
            close = difflib.get_close_matches(name, table.columns, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else "`describe` lists them."
            raise ValueError(f"--keep {name!r} is none of the table's features. {hint}")
    if len(found) == len(names):
        raise ValueError("--keep names every feature, which leaves nothing to select.")
    return sorted(found)


def _size_of_a_half(n: int, p: int, significant: np.ndarray) -> int:
    """How many variables each half selects, so that sure effects do not crowd each other out."""
    roomy = min(FEWEST_PER_HALF, int(p / 3**0.5), n // 4)  # the tighter bound ends at p / sqrt(3)
    return max(affordable_size(n, p), roomy, len(significant))


def _stand_ins(X: Any, variables: pd.DataFrame) -> pd.Series:
    """For the selected variables that the page can list, their near copies as text."""
    selected = variables[variables["coefficient"] != 0]
    asked, names = surest_first(selected).index[:MOST_LISTED], variables["variable"]
    texts = [
        ", ".join(f"{names[j]} ({r:.2f})" for j, r in zip(*copies, strict=True))
        for copies in near_copies(X, asked, most=3)
    ]
    return pd.Series(texts, asked, dtype=object).reindex(variables.index, fill_value="")


def _held_out(
    fit: Callable[..., Selection], X: Any, y: np.ndarray, seed: int, progress: Progress
) -> HeldOut:
    splits = list(KFold(FOLDS, shuffle=True, random_state=seed).split(y))
    needed = -(-ENOUGH_HELD_OUT * FOLDS // len(y))
    errors = []
    for train, test in progress("held-out error", splits[:needed]):
        model = fit(X[train], y[train])
        predicted = X[test] @ model.coef + model.intercept
        errors.append([y[test] - predicted, y[test] - y[train].mean()])
    return HeldOut(*np.concatenate(errors, axis=1) ** 2)
