"""The one CSV writer: its cells stay text when a spreadsheet opens the file."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from benchmark_lasso.report.writing import write_whole

# A spreadsheet evaluates a cell that starts with one of these, even after blanks. It may also
# split at a semicolon or a tab, whatever the quoting, depending on its locale.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def write_csv(frame: pd.DataFrame, path: Path | str) -> None:
    write_whole(Path(path), as_csv(frame))


def as_csv(frame: pd.DataFrame) -> str:
    """Without the index; text that would run as a formula gets a leading apostrophe."""
    inert = frame.map(_as_text).rename(columns=_as_text)
    return inert.to_csv(index=False, lineterminator="\n")


def _as_text(cell: Any) -> Any:
    return _FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
