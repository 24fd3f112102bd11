"""Read CSV and its relatives into a table of text, with pyarrow."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmark_lasso.tables.numerals import may_contain
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.table import (
    HEADER_SEARCH_ROWS,
    Column,
    Table,
    check_header,
    find_header,
    matches,
    quoted,
)

_SEPARATORS = ",;\t|"
# How a "header" begins when the decimal commas of a row of data are taken for separators.
_CUT_AT_DECIMAL_COMMA = re.compile(r"(^|[;\t|])\s*[-+]?\d+$")
_UNDECODABLE = (
    "The file is not {} text. Save it as 'CSV UTF-8', or name its encoding, "
    "as in --encoding cp1252 or --encoding utf-16."
)


@dataclass(frozen=True)
class _Layout:
    separator: str
    names: list[str]
    header_row: int  # counted from 1
    header_end: int  # in lines, of which a quoted name may take several
    width: int  # cells in a row of data
    merit: tuple[bool, bool, float]  # greater is likelier


def read_delimited(path: Path, options: FileOptions) -> Table:
    try:
        lines = _first_lines(path, options.encoding)
        layout = _choose_layout(lines, options)
        check_header(layout.names, layout.header_row)
        return _read_cells(path, options.encoding, layout, max(map(len, lines)))
    except UnicodeError:
        raise ValueError(_UNDECODABLE.format(options.encoding)) from None


def _first_lines(path: Path, encoding: str) -> list[str]:
    lines: list[str] = []
    n_long = 0
    with io.TextIOWrapper(pa.input_stream(path), encoding=encoding) as stream:
        for line in islice(stream, HEADER_SEARCH_ROWS):
            lines.append(line if lines else line.removeprefix("\ufeff"))
            n_long += len(line) > 10_000
            if n_long == 5:  # enough to show a wide table's layout
                break
    if not any(map(str.strip, lines)):
        raise ValueError("The file is empty.")
    return lines


def _try_separator(lines: list[str], separator: str, target: str | None) -> _Layout | None:
    reader = csv.reader(lines, delimiter=separator)
    rows, ends = [], []
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
            ends.append(reader.line_num)
    except csv.Error:  # a whole line came out as one enormous cell
        pass
    header = find_header(rows, target)
    if header is None:
        return None
    names = [name.strip('"') for name in rows[header]]
    named_width = max(position for position, name in enumerate(names, 1) if name or position == 1)
    data = [row for row in rows[header + 1 :] if any(row)]
    # Rows may end in more or fewer bare separators than the header does.
    widths = Counter(
        len(row) for row in data if len(row) >= named_width and not any(row[len(names) :])
    )
    width, n_fitting = widths.most_common(1)[0] if widths else (len(names), 0)
    merit = (
        target is not None and bool(matches(target, names)),
        _CUT_AT_DECIMAL_COMMA.search(names[0]) is None,
        n_fitting / max(len(data), 1),
    )
    names = (names + [""] * width)[:width]
    return _Layout(separator, names, header + 1, ends[header], width, merit)


def _choose_layout(lines: list[str], options: FileOptions) -> _Layout:
    tried = (_try_separator(lines, s, options.target) for s in options.delimiter or _SEPARATORS)
    layouts = sorted(filter(None, tried), key=lambda layout: layout.merit, reverse=True)
    if not layouts:
        separators = (
            quoted(options.delimiter) if options.delimiter else "commas, semicolons or tabs"
        )
        raise ValueError(
            f"Found no row with two or more cells separated by {separators}. The file begins "
            f"{quoted(lines[0].strip())}. Name the separator with --separator."
        )
    best, *others = layouts
    if others and others[0].merit == best.merit:
        raise ValueError(
            f"The cells could be separated by {quoted(best.separator)} or by "
            f"{quoted(others[0].separator)}. Say which with --separator."
        )
    return best


def _read_cells(path: Path, encoding: str, layout: _Layout, line_length: int) -> Table:
    offset = layout.header_row - layout.header_end
    blank_rows, ragged_rows = [], []

    def sort_out(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.replace(layout.separator, "").strip().strip('`"\x1a'):
            ragged_rows.append(row)
            return "error"
        blank_rows.append(row.number + offset)
        return "skip"

    keys = [str(position) for position in range(layout.width)]
    try:
        cells = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(
                use_threads=False,  # threads lose the row numbers
                # Each block costs a chunk a column, so it should hold many rows.
                block_size=int(np.clip(4000 * line_length, 2**22, 2**28)),
                skip_rows=layout.header_end,
                column_names=keys,
                encoding="utf8" if encoding == "utf-8" else encoding,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator,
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
        if ragged_rows:
            raise ValueError(_ragged_message(ragged_rows[0], offset)) from None
        if "invalid UTF8" in str(error):
            raise UnicodeError from None
        if "Empty CSV" in str(error) or "Could not skip" in str(error):
            raise ValueError("The table has a header but no rows.") from None
        if "straddl" in str(error):
            raise ValueError("A quotation mark is opened and never closed.") from None
        raise

    n_rows = cells.num_rows + len(blank_rows)
    first = layout.header_row + 1
    row_numbers = np.delete(np.arange(first, first + n_rows), np.array(blank_rows, int) - first)
    columns = [Column(name, text) for name, text in zip(layout.names, cells.columns, strict=True)]
    table = Table(columns, row_numbers, comma_separated=layout.separator == ",")
    _check_quotes(table, layout.separator)
    return table


def _ragged_message(row: pyarrow.csv.InvalidRow, offset: int) -> str:
    causes = (
        "a decimal comma, or a separator in a cell that has no quotes"
        if row.actual_columns > row.expected_columns
        else "a note, a row cut short, or a quotation mark that is not closed"
    )
    return (
        f"Row {row.number + offset} has {row.actual_columns} cells where the table has "
        f"{row.expected_columns}: {quoted(row.text)}. Look for {causes}."
    )


def _check_quotes(table: Table, separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    for column in table.columns:
        if may_contain(column.text, "\n") or may_contain(column.text, "\r"):
            broken = pc.match_substring_regex(column.text, r"[\r\n]")
            wide = pc.greater(pc.count_substring(column.text, separator), len(table.columns) - 2)
            if (index := pc.index(pc.and_(broken, wide), True).as_py()) >= 0:
                raise ValueError(
                    f"Row {table.row_numbers[index]}, column {quoted(column.name)}: a quotation "
                    "mark is not closed, so this cell runs on into the next rows."
                )
