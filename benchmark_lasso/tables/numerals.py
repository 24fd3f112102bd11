"""Numbers as people write them: decimal points or commas, and marks between thousands."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_lasso.tables.table import Column, Table, quoted

# What R, pandas, databases and spreadsheets write for "no value".
MISSING_WORDS = (
    *("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"),
)

_SPACING = " \u00a0\u202f\u2009'\u2019"  # between thousands, these are never ambiguous
_MINUS = "\u2212"
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = rf"^\s*[-+{_MINUS}]?[1-9]\d{{0,2}}[.,]\d{{3}}\s*$"  # 1,234 or 1.234


def _pattern(decimal: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[decimal]}{_SPACING}]\d{{3}})+"
    digits = rf"({grouped}|\d+)([{decimal}]\d*)?|[{decimal}]\d+"
    return rf"^\s*[-+{_MINUS}]?({digits})([eE][-+]?\d+)?\s*$"


def may_contain(text: pa.ChunkedArray | None, character: str) -> bool:
    """A look at the raw bytes, many times quicker than a search cell by cell."""
    buffers = [] if text is None else [chunk.buffers()[2] for chunk in text.chunks]
    return any(buffer and character.encode() in buffer.to_pybytes() for buffer in buffers)


def without_words(text: pa.ChunkedArray, words: Sequence[str]) -> pa.ChunkedArray:
    """Trim the cells, and empty those that are one of `words`."""
    text = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(text, pa.array(words)), None, text)


def _cast(text: pa.ChunkedArray) -> np.ndarray | None:
    try:
        # A cast that fails is slow, so try a few cells first.
        text[:20].cast(pa.float64())
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def parse_numbers(text: pa.ChunkedArray, decimal: str) -> np.ndarray:
    """The cells' values, with NaN for each cell that is not a number."""
    grouping = _OTHER_MARK[decimal]
    if not may_contain(text, grouping):
        plain = text if decimal == "." else pc.replace_substring(text, ",", ".")
        if (values := _cast(plain)) is not None:
            return values
        if (values := _cast(without_words(plain, MISSING_WORDS))) is not None:
            return values
    text = pc.if_else(pc.match_substring_regex(text, _pattern(decimal)), text, None)
    text = pc.replace_substring_regex(text, rf"[\s{grouping}{_SPACING}]", "")
    text = pc.replace_substring(pc.replace_substring(text, ",", "."), _MINUS, "-")
    return text.cast(pa.float64()).to_numpy()


def _find(table: Table, columns: Sequence[Column], wanted: str, unwanted: str | None) -> str | None:
    """Describe the first cell that matches one pattern and not the other."""
    for column in columns:
        # The first rows nearly always settle it.
        for text in () if column.text is None else (column.text[:100], column.text):
            found = pc.match_substring_regex(text, wanted)
            if unwanted is not None and pc.any(found).as_py():
                found = pc.and_not(found, pc.match_substring_regex(text, unwanted))
            if (index := pc.index(found, True).as_py()) >= 0:
                return (
                    f"{quoted(column.cell(index))} "
                    f"(row {table.row_numbers[index]}, column {quoted(column.name)})"
                )
    return None


def choose_decimal(table: Table, columns: Sequence[Column]) -> str:
    """The table's decimal mark, from the cells that can be read in one way only."""
    with_comma = [column for column in columns if may_contain(column.text, ",")]
    if table.comma_separated and not with_comma:
        return "."
    with_point = [column for column in columns if may_contain(column.text, ".")]
    marked = with_point + with_comma
    point = _find(table, with_point, _pattern("."), _pattern(","))
    comma = _find(table, with_comma, _pattern(","), _pattern("."))
    remedy = "Say which is the decimal mark, with --decimal point or --decimal comma."
    if point and comma:
        raise ValueError(
            f"The table has a decimal point in {point} and a comma in {comma}. {remedy}"
        )
    if point or comma:
        return "." if point else ","
    if doubt := _find(table, with_comma if table.comma_separated else marked, _EITHER_WAY, None):
        raise ValueError(f"The mark in {doubt} could set off decimals or thousands. {remedy}")
    return "."
