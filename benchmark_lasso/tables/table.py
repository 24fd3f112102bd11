"""A table as a reader found it, and how its columns are named."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

# What R, pandas, Weka, SAS, databases and spreadsheets write for "no value".
MISSING_WORDS = (
    *("", "?", "??", ".", "..", "...", "--", "---", "\u2013", "\u2014", "\\N", "<NA>", "NA", "na"),
    *("N/A", "N/a", "n/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "NULL", "Null", "null"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
_DIGITS = r"(\d{1,3}([ \xa0]\d{3})+([.,]\d+)?|[\d.,]*\d\.?([eE][-+]?\d+)?)"
is_numeral = re.compile(rf"[-+\u2212]?{_DIGITS}|\({_DIGITS}\)").fullmatch


@dataclass
class Column:
    name: str
    text: pa.ChunkedArray | None = None  # null where the cell is empty, or stored as a number
    numbers: np.ndarray | None = None  # NaN where the cell is not known to be a number
    is_labels: bool = False  # the file says so: a factor, or a nominal attribute
    unit: str = ""

    def cell(self, index: int) -> str:
        text = None if self.text is None else self.text[int(index)].as_py()
        if text is None and self.numbers is not None and not np.isnan(self.numbers[index]):
            return f"{self.numbers[index]:.15g}"
        return (text or "").strip()


@dataclass
class Table:
    columns: list[Column]
    row_numbers: np.ndarray  # as a spreadsheet would show them
    comma_separated: bool = False
    is_typed_in: bool = True  # text or a spreadsheet, where people add notes
    ragged: dict[int, list[str]] = field(default_factory=dict)  # rows of another width, by number


def quoted(text: str) -> str:
    """Users' text for a message: on one line, with no control character, and not too long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Sequence[str], limit: int = 30) -> str:
    shown = ", ".join(name if name.isprintable() else repr(name) for name in names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit:,} more"


def numbered(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def matches(wanted: str, names: Sequence[str]) -> list[int]:
    """Positions of a name. Letter case, spaces and underscores count only to break a tie."""
    exact = [position for position, name in enumerate(names) if name == wanted.strip()]
    loose = loosely(wanted)
    return exact or [i for i, name in enumerate(names) if loosely(name) == loose]


def locate(wanted: str, names: Sequence[str]) -> list[int]:
    if found := matches(wanted, names):
        return found
    close = difflib.get_close_matches(wanted, names, n=1)
    raise ValueError(
        f"There is no column {quoted(wanted)}. "
        + (f"Did you mean {quoted(close[0])}? " if close else "")
        + f"The columns are: {listed(names)}."
    )


def locate_all(wanted: str | None, names: Sequence[str]) -> set[int]:
    """Positions of comma-separated names. A name may hold commas itself."""
    parts = [part for part in (wanted or "").split(",") if part.strip()]
    longest = 1 + max((name.count(",") for name in names), default=0)
    found: set[int] = set()
    while parts:
        spans = range(min(longest, len(parts)), 1, -1)
        span = next((k for k in spans if matches(",".join(parts[:k]), names)), 1)
        found.update(locate(",".join(parts[:span]).strip(), names))
        del parts[:span]
    return found
