"""What `benchmark-lasso fit` found in a table, told in a terminal, a CSV file and a page."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.report import names
from benchmark_lasso.report.answer_figures import figure_data
from benchmark_lasso.report.cells import aligned, format_p
from benchmark_lasso.report.html import render
from benchmark_lasso.report.tables import write_csv
from benchmark_lasso.report.writing import write_whole

LEVEL = 0.05
CSV_COLUMNS = ["variable", "coefficient", "stability", "p_value", "ci_low", "ci_high"]
CSV_FILE, PAGE_FILE = "coefficients.csv", "index.html"
SHORT_TABLE = 30  # variables, which the page lists whether selected or not
MOST_LISTED, MOST_PRINTED = 300, 40


@dataclass(frozen=True)
class HeldOut:
    """Squared errors on rows that a refit of the whole method, tuning included, never saw."""

    of_model: np.ndarray
    of_mean: np.ndarray  # of predicting the training rows' mean

    @property
    def errors(self) -> tuple[float, float]:
        """The root mean square of each."""
        return float(np.sqrt(self.of_model.mean())), float(np.sqrt(self.of_mean.mean()))

    @property
    def explained(self) -> tuple[float, float]:
        """The share of the mean's squared error that the model removes, and its standard error."""
        baseline = self.of_mean.mean() or 1.0
        left = self.of_model.mean() / baseline
        influence = (self.of_model - left * self.of_mean) / baseline
        return float(1 - left), float(influence.std(ddof=1) / np.sqrt(len(influence)))


@dataclass(frozen=True)
class Answer:
    """`variables` has a row a feature: CSV_COLUMNS, then `estimate` (the centre of the interval),
    `scale` (the standard deviation), `kept` and `near_copies`.
    """

    source: str
    target: str
    n_rows: int
    notes: dict[str, str]
    method: str
    summary: str
    standardized: bool
    variables: pd.DataFrame
    intercept: float
    alpha: float | None  # the method's penalty, if it is the lasso
    lasso: Any  # a fitted LassoCV
    path: np.ndarray  # the lasso's coefficients at the first of its alphas_, in the table's units
    stability: Any  # a fitted StabilitySelection
    n_splits: int
    held_out: HeldOut

    @property
    def selected(self) -> pd.Series:
        return self.variables["coefficient"] != 0

    @property
    def significant(self) -> pd.Series:
        return self.variables["p_value"] <= LEVEL

    @property
    def bounds_stability(self) -> bool:
        """Whether under one unrelated variable is expected to reach the threshold."""
        return bool(self.stability.error_bound_ < 1)

    def ranked(self, everything: bool = False) -> pd.DataFrame:
        """The variables that anything speaks for, or all of them."""
        stable = self.variables["stability"] >= self.stability.threshold_
        return surest_first(self.variables[self.selected | self.significant | stable | everything])

    def verdict(self) -> str:
        def are(count: int) -> str:
            return f"{count or 'None'} {'is' if count < 2 else 'are'}"

        total = names.count(len(self.variables), "variable")
        text = f"The model keeps {self.selected.sum() or 'none'} of {total}."
        if self.bounds_stability:
            text += f" {are((self.stability.support_ & ~self.variables['kept']).sum())} stable."
        return f"{text} {are(self.significant.sum())} significant at {LEVEL:.0%}."

    def accuracy(self) -> str:
        (model, mean), (share, error) = self.held_out.errors, self.held_out.explained
        return (
            f"On {len(self.held_out.of_model):,} held-out rows its typical error is "
            f"{number(model)}, against {number(mean)} for the mean alone: "
            f"R² = {share:.2f} ± {error:.2f}."
        )


def surest_first(variables: pd.DataFrame) -> pd.DataFrame:
    """The significant by p-value, then the selected or stable and then the rest, by stability."""
    keys = [
        -(variables["coefficient"] * variables["scale"]).abs(),
        -variables["stability"],
        (variables["coefficient"] == 0) & (variables["stability"] <= 0.5),
        variables["p_value"].where(variables["p_value"] <= LEVEL, 1.0),
    ]
    return variables.iloc[np.lexsort(keys)]


def check_folder(folder: Path, source: Path) -> None:
    """Before any long work, and so that only an earlier answer is ever replaced."""
    table, page = folder / CSV_FILE, folder / PAGE_FILE
    ours = table.exists() and table.read_bytes().startswith(",".join(CSV_COLUMNS).encode())
    for path in (table, page):
        if path.exists() and (not ours or path.samefile(source)):
            raise ValueError(f"{path} would be lost, as it is no earlier answer. Change --out.")
    folder.mkdir(parents=True, exist_ok=True)


def write_answer(answer: Answer, folder: Path) -> None:
    listed = answer.ranked(everything=len(answer.variables) <= SHORT_TABLE)
    page = render(
        "answer.html",
        figure_data(answer, listed),
        answer=answer,
        rows=_cells(listed.head(MOST_LISTED)).to_dict("records"),
        unlisted=len(answer.variables) - min(len(listed), MOST_LISTED),
        number=number,
    )
    write_csv(answer.variables[CSV_COLUMNS], folder / CSV_FILE)
    write_whole(folder / PAGE_FILE, page)


def as_text(answer: Answer) -> str:
    ranked = answer.ranked()
    table = _cells(ranked.head(MOST_PRINTED))
    penalty = "" if answer.alpha is None else f" alpha = {answer.alpha:.8g}."
    lines = [f"{answer.method}: {answer.summary}{penalty}", answer.verdict(), ""]
    if len(ranked):
        lines += [aligned(table)]
    if len(ranked) > MOST_PRINTED:
        lines += [f"  ... and {len(ranked) - MOST_PRINTED:,} more in {CSV_FILE}"]
    return "\n".join([*lines, f"  intercept {answer.intercept:.8g}", "", answer.accuracy()])


def number(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value + 0.0:.3g}"


def _cells(variables: pd.DataFrame) -> pd.DataFrame:
    def interval(low: float, high: float) -> str:
        return "" if np.isnan(low) else f"{number(low)} to {number(high)}"

    columns: dict[str, Any] = {
        "variable": variables["variable"] + np.where(variables["kept"], " (kept)", ""),
        "coefficient": map(number, variables["coefficient"]),
        "p-value": map(format_p, variables["p_value"]),
        "stability": map("{:.0%}".format, variables["stability"]),
        "95% interval": map(interval, variables["ci_low"], variables["ci_high"], strict=True),
    }
    if variables["near_copies"].any():
        columns["near copies"] = variables["near_copies"]
    return pd.DataFrame({name: list(texts) for name, texts in columns.items()}, dtype=object)
