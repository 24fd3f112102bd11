"""Read CSV and its relatives into a table of text, with pyarrow."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmark_lasso.tables.header import SEARCH_ROWS, Header, count_numerals, find_header
from benchmark_lasso.tables.numerals import may_contain
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Doubt
from benchmark_lasso.tables.rows import ragged_error
from benchmark_lasso.tables.table import Column, Table, matches, numbered, quoted

# Aligned columns are set apart by any spaces, or by two or more if cells hold spaces themselves.
_QUOTED = r'"(?:\\.|""|[^"])*"'
_ALIGNED_CELL = {
    " ": re.compile(rf"{_QUOTED}|[^ \t\n]+"),
    "  ": re.compile(rf"{_QUOTED}|[^ \t\n]+(?: [^ \t\n]+)*"),
}
_SEPARATORS = [",", ";", "\t", "|", *_ALIGNED_CELL]
_MOST_RAGGED_ROWS = 1000


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: Header
    names: list[str]  # one for each cell of a row of data
    header_lines: int  # a quoted name may take several
    merit: tuple[float, ...]  # greater is likelier


def read_delimited(stream: BinaryIO, options: FileOptions) -> Table:
    is_utf16 = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    encoding = "utf-16" if is_utf16 else options.encoding
    try:
        with _lines(stream, encoding) as lines:
            first_lines = _first_lines(lines)
        layout = _choose_layout(first_lines, options)
        layout.header.check()
        if layout.separator in _ALIGNED_CELL:
            tabbed = io.BytesIO()
            with _lines(stream, encoding) as lines:
                tabbed.writelines(_tabbed(line, layout.separator).encode() for line in lines)
            stream, encoding = tabbed, "utf-8"
        stream.seek(0)
        return _read_cells(stream, encoding, layout, max(map(len, first_lines)))
    except UnicodeError:
        text = f"The file is not {encoding} text. Name its encoding with --encoding."
        guess = "cp1252" if encoding == "utf-8" else "latin-1"
        raise Doubt({text: ("encoding", guess)}) from None


@contextmanager
def _lines(stream: BinaryIO, encoding: str) -> Iterator[Iterator[str]]:
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding="utf-8-sig" if encoding == "utf-8" else encoding)
    try:
        yield text
    finally:
        text.detach()  # or it would close the stream


def _first_lines(stream: Iterator[str]) -> list[str]:
    lines: list[str] = []
    for line in islice(stream, SEARCH_ROWS):
        lines.append(line)
        if sum(len(line) > 10_000 for line in lines) == 5:  # enough to show a wide table's layout
            break
    if not any(map(str.strip, lines)):
        raise ValueError("The file is empty.")
    if "\0" in lines[0]:
        raise ValueError("The file is not text in this encoding, nor named as another format.")
    return lines


def _tabbed(line: str, separator: str) -> str:
    if separator == " " and line.isascii() and '"' not in line:
        return "\t".join(line.split()) + "\n"  # several times quicker
    return "\t".join(_ALIGNED_CELL[separator].findall(line)).replace('\\"', '""') + "\n"


def _try_separator(lines: list[str], separator: str, options: FileOptions) -> _Layout | None:
    is_aligned = separator in _ALIGNED_CELL
    if is_aligned:
        lines = [_tabbed(line, separator) for line in lines]
    # NumPy and gnuplot write the header as a comment.
    lines = [re.sub(r"^#[ \t]" if is_aligned else r"^# ", "", line) for line in lines]
    reader = csv.reader(lines, delimiter="\t" if is_aligned else separator)
    rows, ends = [], [0]
    with suppress(csv.Error):  # a whole line came out as one enormous cell
        for row in reader:
            rows.append([cell.strip() for cell in row])
            ends.append(reader.line_num)
    header = find_header(rows, options)
    if header is None:
        return None
    names = [name.strip('"') for name in header.names]
    data = [row for row in rows[header.end :] if any(row)]
    commas_may_be_decimal = separator == "," and not re.search('[".]', "".join(lines))
    if has_row_names := _has_row_names(data, len(names), commas_may_be_decimal):
        names.insert(0, "")
    # Rows may end in more or fewer bare separators than the header does.
    named_width = max(position for position, name in enumerate(names, 1) if name or position == 1)
    fitting = [row for row in data if len(row) >= named_width and not any(row[len(names) :])]
    width = Counter(map(len, fitting)).most_common(1)[0][0] if fitting else len(names)
    numeric_share = float(np.mean([count_numerals(row) / len(row) for row in fitting[:5]] or 0))
    # Spaces occur inside cells too, as do commas unless a header shows otherwise.
    is_weak = is_aligned or (separator == "," and names == numbered(len(names)))
    merit = (
        options.target is not None and bool(matches(options.target, names)),
        2 * len(fitting) > len(data),
        numeric_share > 0,
        not (is_weak or has_row_names),
        numeric_share,
        len(fitting),
        not has_row_names,
        not is_weak,
    )
    return _Layout(separator, header, (names + [""] * width)[:width], ends[header.end], merit)


def _has_row_names(data: list[list[str]], n_names: int, commas_may_be_decimal: bool) -> bool:
    """R leaves the cell above its row names out of the header."""
    labels = [row[0] for row in data if len(row) == n_names + 1]
    if 2 * len(labels) <= len(data) or not any(any(row[n_names:]) for row in data[: len(labels)]):
        return False
    if commas_may_be_decimal and count_numerals(labels):
        return labels == numbered(len(labels))
    return len(set(labels)) == len(labels)


def _choose_layout(lines: list[str], options: FileOptions) -> _Layout:
    wanted = options.delimiter
    separators = list(_ALIGNED_CELL) if wanted == " " else [wanted] if wanted else _SEPARATORS
    tried = (_try_separator(lines, separator, options) for separator in separators)
    layouts = sorted(filter(None, tried), key=lambda layout: layout.merit, reverse=True)
    if not layouts:
        raise ValueError(
            f"Found no row with two or more cells. The file begins {quoted(lines[0].strip())}. "
            "Name the separator with --separator."
        )
    best, *others = layouts
    if others and others[0].merit == best.merit and best.separator not in _ALIGNED_CELL:
        text = (
            f"The cells could be separated by {quoted(best.separator)} or by "
            f"{quoted(others[0].separator)}. Say which with --separator."
        )
        raise Doubt({text: ("separator", best.separator.replace("\t", "tab"))})
    return best


def _read_cells(stream: BinaryIO, encoding: str, layout: _Layout, line_length: int) -> Table:
    separator = "\t" if layout.separator in _ALIGNED_CELL else layout.separator
    first = layout.header.end + 1
    skipped, ragged = [], {}

    def sort_out(row: pyarrow.csv.InvalidRow) -> str:
        skipped.append(row.number + layout.header.end - layout.header_lines)
        if row.text.replace(separator, "").strip().strip('`"\x1a'):
            ragged[skipped[-1]] = [cell.strip(' "') for cell in row.text.split(separator)]
        return "skip" if len(ragged) < _MOST_RAGGED_ROWS else "error"

    keys = numbered(len(layout.names))
    try:
        cells = pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(
                use_threads=False,  # threads lose the row numbers
                # Each block costs a chunk a column, so it should hold many rows.
                block_size=int(np.clip(2000 * line_length, 2**22, 2**27)),
                skip_rows=layout.header_lines,
                column_names=keys,
                encoding="utf8" if encoding == "utf-8" else encoding,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=sort_out,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(keys, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid as error:
        if len(ragged) >= _MOST_RAGGED_ROWS:
            raise ragged_error(ragged, len(keys)) from None
        if "invalid UTF8" in str(error):
            raise UnicodeError from None
        if "Empty CSV" in str(error) or "Could not skip" in str(error):
            raise ValueError("The table has a header but no rows.") from None
        if "straddl" in str(error):
            raise ValueError("A quotation mark is opened and never closed.") from None
        raise

    row_numbers = np.arange(first, first + cells.num_rows + len(skipped))
    row_numbers = np.delete(row_numbers, np.array(skipped, int) - first)
    columns = [Column(name, text) for name, text in zip(layout.names, cells.columns, strict=True)]
    table = Table(columns, row_numbers, comma_separated=separator == ",", ragged=ragged)
    _check_quotes(table, separator)
    return table


def _check_quotes(table: Table, separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    unclosed = "a quotation mark is not closed, so a cell runs on into the next rows."
    for number, cells in table.ragged.items():
        if re.search(r"[\r\n]", "".join(cells)) and len(cells) > len(table.columns):
            raise ValueError(f"Row {number}: {unclosed}")
    for column in table.columns:
        if may_contain(column.text, "\n", "\r"):
            broken = pc.match_substring_regex(column.text, r"[\r\n]")
            wide = pc.greater(pc.count_substring(column.text, separator), len(table.columns) - 2)
            if (index := pc.index(pc.and_(broken, wide), True).as_py()) >= 0:
                place = f"Row {table.row_numbers[index]}, column {quoted(column.name)}"
                raise ValueError(f"{place}: {unclosed}")
