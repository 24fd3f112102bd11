"""Decide what a column holds: numbers, categories, or nothing that a model can use."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_lasso.tables.gaps import MISSING_LABEL
from benchmark_lasso.tables.numerals import may_contain, without_words
from benchmark_lasso.tables.refusal import Doubt
from benchmark_lasso.tables.table import MISSING_WORDS, Column, loosely, quoted
from benchmark_lasso.tables.units import has_several_units, is_date

_FEW_LEVELS = 20
_NEARLY_ALL = 0.9
_MISSING_CODES = (-99, -999, -9999, -99999)
_ID_NAME = re.compile(
    r"(.* )?(id|identifier|uuid)|id( .*|no|nr|num|number)|row ?(names?)?|unnamed 0|index|idx|obs"
)
_SERIAL_NAME = re.compile(
    r".*id|(.* )?(no|nr|num|number|code|key)|#|patient|subject|participant|respondent|case|sample"
    r"|record|serial|order|observation"
)


@dataclass
class Variable:
    """A column's values: numbers, or positions in `levels`. NaN marks a gap."""

    name: str
    values: np.ndarray
    levels: list[str] | None = None

    def has_one_value(self, rows: np.ndarray, gap_is_a_value: bool) -> bool:
        values = self.values[rows]
        if gap_is_a_value and 0 < np.isnan(values).sum() < values.size:
            return False
        return not np.fmin.reduce(values) < np.fmax.reduce(values)

    def keep(self, rows: np.ndarray) -> None:
        """Keep only these rows, and the levels that occur in them. A gap becomes a level."""
        if not rows.all():
            self.values = self.values[rows]
        if self.levels is not None:
            codes, self.values = np.unique(self.values, return_inverse=True)
            self.levels = [self.levels[int(c)] if c >= 0 else MISSING_LABEL for c in codes]


def as_labels(column: Column, rows: np.ndarray, gaps: tuple[str, ...] = ("",)) -> Variable:
    """By default every label is vouched for, so NA may be North America."""
    text = column.text
    if column.numbers is not None:
        numbers = pa.chunked_array([pa.array(column.numbers, from_pandas=True)]).cast(pa.string())
        text = numbers if text is None else pc.coalesce(text, numbers)
    assert text is not None
    text = without_words(text.take(rows), gaps)
    if gaps is MISSING_WORDS and not may_contain(text, "+"):  # beside a plus, a dash is a minus
        text = without_words(text, ["-"])
    text = pc.utf8_normalize(text, "NFC")
    distinct = pc.unique(text).drop_null().sort()
    codes = pc.index_in(text, distinct).cast(pa.float64()).to_numpy()
    levels = distinct.to_pylist()
    # Each program spells true and false in its own case.
    if 0 < len(levels) <= 6 and {level.lower() for level in levels} <= {"true", "false"}:
        true_codes = [code for code, level in enumerate(levels) if level.lower() == "true"]
        codes = np.where(np.isnan(codes), np.nan, np.isin(codes, true_codes))
        levels = ["False", "True"]
    return Variable(column.name, codes, levels)


def interpret(
    column: Column, rows: np.ndarray, row_numbers: np.ndarray, is_numeric: bool
) -> Variable:
    """Numbers, among which a few stray words are gaps; or else labels."""
    if column.numbers is None:
        return as_labels(column, rows, MISSING_WORDS)
    values = column.numbers if rows.size == column.numbers.size else column.numbers[rows]
    is_number = np.isfinite(values)
    if is_number.all():
        return Variable(column.name, values)
    numeric = Variable(column.name, np.where(is_number, values, np.nan))
    if column.text is None or is_numeric:
        return numeric

    others = rows[~is_number]
    words = without_words(column.text.take(others), MISSING_WORDS)
    n_numbers, n_words = int(is_number.sum()), len(words) - words.null_count
    has_digits = pc.match_substring_regex(words, r"\d")
    n_with_digits = pc.sum(has_digits).as_py() or 0
    # One word, however common, is a way to write a gap. Many with digits are a way to write
    # numbers, such as <5, and dropping those would bias the sample.
    n_stray = max(1, n_numbers // 20)
    if n_words <= n_stray or (not n_with_digits and pc.count_distinct(words).as_py() == 1):
        return numeric if n_numbers else as_labels(column, rows, MISSING_WORDS)
    labels = as_labels(column, rows, MISSING_WORDS)
    has_few = len(labels.levels or ()) <= min(_FEW_LEVELS, 0.8 * (n_numbers + n_words))
    is_censored = pc.all(pc.match_substring_regex(words, r"^[<>]")).as_py()
    if not n_numbers or (has_few and not is_censored):
        return labels
    if n_with_digits <= n_stray and n_words <= n_numbers:
        return numeric
    if _is_identifier(labels) and n_numbers < n_words - n_with_digits:
        return labels

    number = rows[is_number.argmax()]
    word = others[pc.index(has_digits if n_with_digits else words.is_valid(), True).as_py()]
    raise _ask(
        column.name,
        f"mixes numbers, such as {quoted(column.cell(number))} in row {row_numbers[number]}, "
        f"with text, such as {quoted(column.cell(word))} in row {row_numbers[word]}. Write them "
        "alike, or pass --exclude or --categorical.",
        "categorical" if has_few else "exclude",
    )


def _ask(name: str, text: str, option: str) -> Doubt:
    return Doubt({f"Column {quoted(name)} {text}": (option, name)})


def _is_identifier(variable: Variable) -> bool:
    """One-hot encoding so many labels would fit each row on its own."""
    n_levels, n_rows = len(variable.levels or ()), np.isfinite(variable.values).sum()
    return bool(n_levels > max(10, n_rows / 2) or n_levels == n_rows > 3)


def vet_labels(variable: Variable, is_declared: bool) -> str | None:
    """Why the column is left out, if it is. Raises Doubt if only the user can tell."""
    is_identifier = _is_identifier(variable)
    if not is_declared:
        _check_not_quantities(variable)
        if not is_identifier:
            check_spelling(variable)
    return "an identifier" if is_identifier else None


def _check_not_quantities(variable: Variable) -> None:
    levels = variable.levels or []
    sample = levels[:: len(levels) // 200 + 1]
    example = quoted(sample[len(sample) // 2])
    option = "exclude" if _is_identifier(variable) or len(levels) > _FEW_LEVELS else "categorical"
    if 2 * sum(map(bool, map(is_date, sample))) > len(sample):
        text = f"holds dates or times, such as {example}. Write them as numbers"
        raise _ask(variable.name, f"{text}, or pass --exclude or --categorical.", "exclude")
    if has_several_units(sample):
        text = f"holds amounts in several units, such as {example}. Write them in one"
        raise _ask(variable.name, f"{text}, or pass --exclude or --categorical.", option)


def check_spelling(variable: Variable) -> None:
    """'Male' and 'male' are one category, but 'Aa' and 'aa' are two."""
    spellings: dict[str, str] = {}
    for level in variable.levels or ():
        if (first := spellings.setdefault(loosely(level).rstrip("."), level)) != level:
            text = f"has both {quoted(first)} and {quoted(level)}. Spell them alike"
            raise _ask(variable.name, f"{text}, or pass --categorical.", "categorical")


def mark_missing_codes(variable: Variable) -> None:
    """A code such as -999 is a gap, in a column that is otherwise never negative."""
    values = variable.values
    if (lowest := float(np.fmin.reduce(values))) in _MISSING_CODES:
        others = np.where(values == lowest, np.nan, values)
        if np.fmin.reduce(others) >= 0:
            variable.values = others


def vet_numbers(variable: Variable) -> str | None:
    """As `vet_labels`. An identifier predicts the response of any table that is sorted by it."""
    values = variable.values
    if any(value % 1 > 0 for value in values[:5].tolist()):
        return None
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_.:-]+", " ", variable.name).strip().lower()
    is_id, is_serial = _ID_NAME.fullmatch(words), _SERIAL_NAME.fullmatch(words)
    if not is_id and len(first := values[:30].tolist()) - len(set(first)) > 3:
        return None
    values = values[~np.isnan(values)].astype(float)
    if (values % 1).any() or (n_distinct := np.unique(values).size) < 3:
        return None
    if n_distinct < _NEARLY_ALL * values.size:
        if is_id:
            text = "is named like an identifier, but its values repeat. Pass --exclude"
            raise _ask(variable.name, f"{text}, --categorical or --numeric.", "exclude")
        return None
    steps = np.diff(values)
    is_ordered = max((steps > 0).mean(), (steps < 0).mean()) >= _NEARLY_ALL
    is_ordered |= np.ptp(values) + 1 == n_distinct == values.size
    if is_id or (is_serial and is_ordered):
        return "an identifier"
    if values.size >= 10 and (is_serial or is_ordered):
        raise _ask(
            variable.name,
            f"gives the rows numbers of their own, from {values[0]:.0f} to {values[-1]:.0f}. "
            "Is it an identifier (--exclude) or a predictor (--numeric)?",
            "exclude",
        )
    return None
