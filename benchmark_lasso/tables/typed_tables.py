"""Read the tables whose cells carry a type: spreadsheets, Parquet, Feather, ARFF and Stata."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook
lazy import arff
lazy import pandas as pd
lazy from pyarrow import feather, parquet

from benchmark_lasso.tables.header import SEARCH_ROWS, find_header
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Doubt
from benchmark_lasso.tables.table import Column, Table, listed, matches, quoted


def choose_part(kind: str, titles: Sequence[str], likely: Sequence[str], wanted: str | None) -> str:
    """The sheet, object or archived file that holds the table."""
    if wanted is not None:
        if not (found := matches(wanted, titles)):
            raise ValueError(f"There is no {kind} {quoted(wanted)}, only {listed(titles)}.")
        return titles[found[0]]
    if not likely:
        raise ValueError(f"No {kind} holds a table with two or more columns.")
    if len(likely) > 1:
        text = f"Several {kind}s hold a table: {listed(likely)}. Say which with --sheet."
        raise Doubt({text: ("sheet", likely[0])})
    return likely[0]


def read_spreadsheet(stream: BinaryIO, options: FileOptions) -> Table:
    with CalamineWorkbook.from_filelike(stream) as workbook:
        tables = {}
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            first_rows = sheet.to_python(skip_empty_area=False, nrows=SEARCH_ROWS)
            if header := find_header([list(map(_as_text, row)) for row in first_rows], options):
                tables[title] = sheet, header
        likely = [
            t for t, (_, header) in tables.items() if matches(options.target or "", header.names)
        ]
        sheet, header = tables[choose_part("sheet", [*tables], likely or [*tables], options.sheet)]
        header.check()
        rows = sheet.to_python(skip_empty_area=False)[header.end :]
    by_column = zip_longest(header.names, zip(*rows, strict=True), fillvalue=())
    columns = [_mixed_column(str(name), cells) for name, cells in by_column]
    return Table(columns, np.arange(len(rows)) + header.end + 1)


def _as_text(cell: Any) -> str:
    # A heading such as 2020 is stored as the number 2020.0.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


def read_parquet(stream: BinaryIO, options: FileOptions) -> Table:
    return _from_arrow(parquet.ParquetFile(stream).read())


def read_feather(stream: BinaryIO, options: FileOptions) -> Table:
    return _from_arrow(feather.read_table(stream))


def read_stata(stream: BinaryIO, options: FileOptions) -> Table:
    return from_columns(pd.read_stata(stream))


def read_arff(stream: BinaryIO, options: FileOptions) -> Table:
    text = stream.read().decode(options.encoding, errors="backslashreplace").lstrip("\ufeff")
    # The library has no type for dates.
    text = re.sub(r"""(?im)^(@attribute\s+('.*?'|".*?"|\S+)\s+)date\b.*""", r"\1string", text)
    # Weka also takes spaces between values.
    text = re.sub(r"""(?m)^[^@%{,'"\n]+$""", lambda row: ",".join(row[0].split()), text)
    content = arff.loads(text)
    columns = []
    by_column = zip(*content["data"], strict=True)
    for (name, kind), cells in zip(content["attributes"], by_column, strict=False):
        columns.append(_mixed_column(name, cells))
        columns[-1].is_labels = isinstance(kind, list)
    return _plain_table(columns, len(content["data"]))


def from_columns(arrays: Mapping[Any, Any]) -> Table:
    """A data frame, or vectors by name."""
    columns = []
    for name, values in arrays.items():
        name = str(name).strip()
        if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
            columns.append(Column(name, numbers=np.ma.filled(values.astype(float), np.nan)))
            continue
        try:
            columns.append(
                _arrow_column(name, pa.chunked_array([pa.array(values, from_pandas=True)]))
            )
        except pa.ArrowInvalid, pa.ArrowTypeError:  # numbers, some of which have labels
            columns.append(_mixed_column(name, pd.Series(values, dtype=object).tolist()))
    return _plain_table(columns, max((len(values) for _, values in arrays.items()), default=0))


def _from_arrow(cells: pa.Table) -> Table:
    columns = [
        _arrow_column(name.strip(), values)
        for name, values in zip(cells.column_names, cells.columns, strict=True)
        if not name.startswith("__index_level_")  # pandas' row labels
    ]
    return _plain_table(columns, cells.num_rows)


def _plain_table(columns: list[Column], n_rows: int) -> Table:
    return Table(columns, np.arange(1, n_rows + 1), comma_separated=True, is_typed_in=False)


def _arrow_column(name: str, values: pa.ChunkedArray) -> Column:
    kind = values.type
    if pa.types.is_dictionary(kind):
        return Column(name, values.cast(kind.value_type).cast(pa.string()), is_labels=True)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return Column(name, numbers=values.cast(pa.float64(), safe=False).to_numpy())
    if pa.types.is_duration(kind) or pa.types.is_nested(kind):
        return _mixed_column(name, values.to_pylist())
    return Column(name, text=values.cast(pa.string()))


def _mixed_column(name: str, cells: Any) -> Column:
    is_number = [type(cell) in (int, float) for cell in cells]
    if all(is_number):
        return Column(name, numbers=np.array(cells, dtype=float))
    pairs = list(zip(cells, is_number, strict=True))
    text = [None if number or cell in ("", None) else str(cell) for cell, number in pairs]
    numbers = np.array([cell if number else np.nan for cell, number in pairs], dtype=float)
    return Column(name, pa.chunked_array([text], pa.string()), numbers if any(is_number) else None)
