"""Read the tables whose cells carry a type: spreadsheets, Parquet and data frames."""

from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.table import (
    HEADER_SEARCH_ROWS,
    Column,
    Table,
    check_header,
    find_header,
    listed,
    matches,
    quoted,
)


def read_parquet(path: Path, options: FileOptions) -> Table:
    return from_arrow(pyarrow.parquet.ParquetFile(path).read())


def from_arrow(cells: pa.Table) -> Table:
    columns = [
        _arrow_column(name.strip(), values)
        for name, values in zip(cells.column_names, cells.columns, strict=True)
        if not name.startswith("__index_level_")  # pandas' row labels
    ]
    return Table(columns, np.arange(1, cells.num_rows + 1))


def _arrow_column(name: str, values: pa.ChunkedArray) -> Column:
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    kind = values.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return Column(name, numbers=values.cast(pa.float64(), safe=False).to_numpy())
    if pa.types.is_duration(kind) or pa.types.is_nested(kind) or pa.types.is_binary(kind):
        return _mixed_column(name, values.to_pylist())
    return Column(name, text=values.cast(pa.string()))


def _mixed_column(name: str, cells: Any) -> Column:
    is_number = [type(cell) in (int, float) for cell in cells]
    if all(is_number):
        return Column(name, numbers=np.array(cells, dtype=float))
    pairs = list(zip(cells, is_number, strict=True))
    text = [None if number or cell in ("", None) else str(cell) for cell, number in pairs]
    numbers = np.array([cell if number else np.nan for cell, number in pairs], dtype=float)
    return Column(name, pa.chunked_array([text], pa.string()), numbers)


def _as_text(row: list[Any]) -> list[str]:
    # A heading such as 2020 is stored as the number 2020.0.
    return [f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in row]


def read_spreadsheet(path: Path, options: FileOptions) -> Table:
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            sheet, header, names = _choose_sheet(workbook, options)
            rows = sheet.to_python(skip_empty_area=False)[header + 1 :]
    except CalamineError as error:
        raise ValueError(f"The file is not a readable spreadsheet ({error}).") from None
    check_header(names, header + 1)
    by_column = zip_longest(names, zip(*rows, strict=True), fillvalue=())
    columns = [_mixed_column(str(name), cells) for name, cells in by_column]
    return Table(columns, np.arange(len(rows)) + header + 2)


def _choose_sheet(workbook: CalamineWorkbook, options: FileOptions) -> tuple[Any, int, list[str]]:
    """The one sheet that has the target's column, with its header's position and names."""
    titles = workbook.sheet_names
    if options.sheet is not None:
        titles = [titles[position] for position in matches(options.sheet, titles)]
        if not titles:
            known = listed(workbook.sheet_names, len(workbook.sheet_names))
            raise ValueError(f"There is no sheet {quoted(options.sheet)}. The sheets are: {known}.")
    tables = []
    for title in titles:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        first_rows = sheet.to_python(skip_empty_area=False, nrows=HEADER_SEARCH_ROWS)
        rows = [_as_text(row) for row in first_rows]
        if (header := find_header(rows, options.target)) is not None:
            tables.append((sheet, header, rows[header]))
    if not tables:
        raise ValueError("No sheet holds a table with two or more columns.")
    tables = [table for table in tables if matches(options.target or "", table[2])] or tables
    if len(tables) > 1:
        known = listed((sheet.name for sheet, _, _ in tables), len(tables))
        raise ValueError(f"Several sheets hold a table: {known}. Say which with --sheet.")
    return tables[0]
