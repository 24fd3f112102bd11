"""Numbers as people write them: decimal points or commas, and marks between thousands."""

from collections import deque
from collections.abc import Sequence
from itertools import batched

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_lasso.tables.refusal import Doubt
from benchmark_lasso.tables.table import MISSING_WORDS, Column, Table, is_numeral, quoted
from benchmark_lasso.tables.units import BRACKETED, strip_unit

_SPACING = " \u00a0\u202f\u2009'\u2019"  # between thousands, these are never ambiguous
_LONG = 20_000  # cells, beside which a call's own cost is small
_MINUS = "\u2212"
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = rf"^\s*[-+{_MINUS}]?[1-9]\d{{0,2}}[.,]\d{{3}}\s*$"  # 1,234 or 1.234


def _pattern(decimal: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[decimal]}{_SPACING}]\d{{3}})+"
    digits = rf"({grouped}|\d+)([{decimal}]\d*)?|[{decimal}]\d+"
    return rf"^\s*[-+{_MINUS}]?({digits})([eE][-+]?\d+)?\s*$"


def may_contain(text: pa.ChunkedArray | None, *characters: str) -> bool:
    """A look at the raw bytes, many times quicker than a search cell by cell."""
    buffers = [] if text is None else [chunk.buffers()[2] for chunk in text.chunks]
    contents = (buffer.to_pybytes() for buffer in buffers if buffer)
    return any(character.encode() in content for content in contents for character in characters)


def without_words(text: pa.ChunkedArray, words: Sequence[str]) -> pa.ChunkedArray:
    """Trim the cells, and empty those that are one of `words`."""
    text = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(text, pa.array(words)), None, text)


def _cast(text: pa.ChunkedArray) -> np.ndarray | None:
    if not is_numeral(text[0].as_py() or "0"):  # a cast that fails on every cell is slow
        return None
    try:
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _parse(text: pa.ChunkedArray, decimal: str) -> np.ndarray:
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


def read_numbers(table: Table, columns: Sequence[Column], decimal: str | None) -> None:
    """Fill in the columns' `numbers`. Text is let go once nothing in it remains to be read."""
    columns = [column for column in columns if column.text is not None]
    numerals = deque(strip_unit(_with_minus_signs(column)) for column in columns)
    decimal = decimal or _choose_decimal(table, numerals)
    # Short columns are parsed together, since a call costs as much as a thousand cells.
    for batch in batched(columns, _LONG // table.row_numbers.size + 1, strict=False):
        stripped = [numerals.popleft() for _ in batch]
        text = pa.chunked_array([chunk for c in stripped if c.text for chunk in c.text.chunks])
        text = text if len(batch) == 1 else pa.chunked_array([text.combine_chunks()])
        parsed = _narrowed(_parse(text, decimal)).reshape(len(batch), -1)
        for column, values in zip(batch, parsed, strict=True):
            column.unit = stripped.pop(0).unit
            _store(column, values)
        release_memory(table.row_numbers.size)


def _with_minus_signs(column: Column) -> Column:
    if not may_contain(column.text, "("):
        return column
    return Column(column.name, pc.replace_substring_regex(column.text, *BRACKETED))


def _store(column: Column, values: np.ndarray) -> None:
    assert column.text is not None
    if column.numbers is not None:
        values = np.where(np.isnan(column.numbers), values, column.numbers)
    n_others = np.count_nonzero(np.isnan(values))
    if not n_others or (
        column.numbers is None and n_others == column.text.null_count < values.size
    ):
        column.text = None
    column.numbers = values if n_others < values.size else None


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Counts and codes wait in half the memory until the design is assembled."""
    # Arrow's memory, unlike NumPy's, can be handed back to the system on request.
    narrow = np.frombuffer(pa.allocate_buffer(4 * values.size), np.float32)
    with np.errstate(over="ignore"):
        narrow[:] = values
    return narrow if ((narrow == values) | np.isnan(values)).all() else values


def release_memory(n_rows: int) -> None:
    if n_rows >= _LONG:
        pa.default_memory_pool().release_unused()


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


def _choose_decimal(table: Table, columns: Sequence[Column]) -> str:
    """The table's decimal mark, from the cells that can be read in one way only."""
    with_comma = [column for column in columns if may_contain(column.text, ",")]
    if table.comma_separated and not with_comma:
        return "."
    with_point = [column for column in columns if may_contain(column.text, ".")]
    point = _find(table, with_point + with_comma, _pattern("."), _pattern(","))
    comma = _find(table, with_comma + with_point * (not point), _pattern(","), _pattern("."))
    remedy = "Say which is the decimal mark, with --decimal point or --decimal comma."
    if point and comma:
        text = f"The table has a decimal point in {point} and a comma in {comma}. {remedy}"
        raise Doubt({text: ("decimal", "point" if table.comma_separated else "comma")})
    if point or comma:
        return "." if point else ","
    # Those who write dollars and pounds put commas between thousands.
    doubtful = [column for column in with_comma if column.unit not in ("$", "USD", "£", "GBP")]
    if doubt := _find(
        table, doubtful + with_point * (not table.comma_separated), _EITHER_WAY, None
    ):
        text = f"The mark in {doubt} could set off decimals or thousands. {remedy}"
        is_point = table.comma_separated or not doubtful
        raise Doubt({text: ("decimal", "point" if is_point else "comma")})
    return "."
