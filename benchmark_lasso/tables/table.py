"""A table as a reader found it, before any cell is interpreted; and how its header is found."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa

HEADER_SEARCH_ROWS = 100

_NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)


@dataclass
class Column:
    """A cell is in `numbers` if the file stores it as a number, and in `text` otherwise."""

    name: str
    text: pa.ChunkedArray | None = None  # null where the cell is empty or a number
    numbers: np.ndarray | None = None  # NaN where the cell is empty or text

    def cell(self, index: int) -> str:
        if self.numbers is not None and not np.isnan(self.numbers[index]):
            return f"{self.numbers[index]:g}"
        return "" if self.text is None else (self.text[int(index)].as_py() or "").strip()


@dataclass
class Table:
    columns: list[Column]
    row_numbers: np.ndarray  # as a spreadsheet would show them
    comma_separated: bool = False


def quoted(text: str) -> str:
    """Users' text for a message: on one line, with no control character, and not too long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Iterable[str], count: int, limit: int = 30) -> str:
    shown = ", ".join(name if name.isprintable() else repr(name) for name in islice(names, limit))
    return shown if count <= limit else f"{shown} and {count - limit:,} more"


def loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def matches(wanted: str, names: Sequence[str]) -> list[int]:
    """Positions of a name. Letter case, spaces and underscores count only to break a tie."""
    exact = [position for position, name in enumerate(names) if name == wanted.strip()]
    loose = loosely(wanted)
    return exact or [i for i, name in enumerate(names) if name and loosely(name) == loose]


def locate(wanted: str, names: Sequence[str]) -> list[int]:
    if found := matches(wanted, names):
        return found
    named = [name for name in names if name]
    close = difflib.get_close_matches(wanted, named, n=1)
    raise ValueError(
        f"There is no column {quoted(wanted)}. "
        + (f"Did you mean {quoted(close[0])}? " if close else "")
        + f"The columns are: {listed(named, len(named))}."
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


def _count_numbers(row: Sequence[str]) -> int:
    return sum(_NUMBER.fullmatch(cell) is not None for cell in row)


def find_header(rows: Sequence[Sequence[str]], target: str | None) -> int | None:
    """Which of a table's first rows names the columns. Titles and notes may come before it.

    It is a row that names the target, or else the first that is as full as the rows of data.
    """
    filled = [len(row) - row.count("") for row in rows]
    counts = [count for count in filled if count >= 2]
    if not counts:
        return None
    typical = int(np.quantile(counts, 0.5, weights=counts, method="inverted_cdf"))
    full = [index for index, count in enumerate(filled) if count >= max(2, typical / 2)]
    naming = []
    below_data = False
    for index, following in zip(full, [*full[1:], None], strict=True):
        if target is None:
            break
        n_numbers = _count_numbers(rows[index])
        below_data |= filled[index] >= typical and 2 * n_numbers >= filled[index]
        # The target's name may be a label in the data too. There, only words over numbers count.
        heads_numbers = n_numbers == 0 and following and _count_numbers(rows[following])
        if (index == full[0] or not below_data or heads_numbers) and matches(target, rows[index]):
            naming.append(index)
            if filled[index] >= typical - 1:
                break
    if naming:
        return max(naming, key=filled.__getitem__)
    # A column of row labels has no name, so a header may be one cell short.
    return next(index for index in full if filled[index] >= typical - (rows[index][0] == ""))


def check_header(names: Sequence[str], row_number: int) -> None:
    if _count_numbers(names) == len(names) - names.count(""):
        raise ValueError(
            f"Row {row_number} holds only numbers. The table needs a header that names its columns."
        )
