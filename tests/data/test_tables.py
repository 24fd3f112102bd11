"""A table as people save it gives the clean table's result, or a message that names the cause."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

CLEAN = "dose,count,site,y\n0.5,1200,north,1.25\n-2,7,south,3\n1e-3,45,north,-0.75\n4,0,east,2\n"
X = [[0.5, 1200, 0, 1, 0], [-2, 7, 0, 0, 1], [1e-3, 45, 0, 1, 0], [4, 0, 1, 0, 0]]
Y = [1.25, 3, -0.75, 2]
FRAME = pd.read_csv(io.StringIO(CLEAN))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def saved(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return buffer.getvalue()


SAME_TABLE = {
    "semicolons.csv": CLEAN.replace(",", ";"),
    "decimal commas.csv": EUROPEAN,
    "thousands points.csv": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces.csv": EUROPEAN.replace("1200", "1\u00a0200"),
    "thousands commas.csv": CLEAN.replace("1200", '"1,200"'),
    "tabs.csv": CLEAN.replace(",", "\t"),
    "tabs and decimal commas.tsv": EUROPEAN.replace(";", "\t"),
    "byte-order mark.csv": "\ufeff" + CLEAN,
    "windows.CSV": CLEAN.replace("\n", "\r\n"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "empty rows.csv": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "title.csv": "Trial of 2024, y\n\n" + CLEAN,
    "padded title.csv": "\ufeffy;;;\r\n;;;\r\n" + EUROPEAN,
    "two-line title.csv": '"Trial\nof 2024"\n' + CLEAN,
    "export details.csv": "Version,3\nTarget,y\nRows,4\nBy,me\nOn,Monday\nUnit,mg\n\n" + CLEAN,
    "group names.csv": "inputs,inputs,inputs,output\n" + CLEAN,
    "separator line.csv": "sep=;\n" + EUROPEAN,
    "spaces.csv": CLEAN.replace(",", " , "),
    "trailing separators.csv": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header.csv": CLEAN.replace("\n", ",\n").replace("y,", "y"),
    "typographic minus.csv": CLEAN.replace("-2", "\u22122"),
    "quoted.csv": FRAME.to_csv(index=False, quoting=1),
    "compressed.csv.gz": gzip.compress(CLEAN.encode()),
    "plain.xlsx": saved(FRAME.to_excel, index=False),
    "numbers as text.xlsx": saved(FRAME.astype(str).to_excel, index=False),
    "margins.xlsx": workbook(notes=pd.DataFrame({"a": ["b"], "c": ["d"]}), data=FRAME),
    "plain.parquet": saved(FRAME.set_axis([5, 3, 9, 1]).to_parquet),
    "categories.parquet": saved(FRAME.astype({"site": "category"}).to_parquet),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_the_same_table_however_it_is_saved(read, name):
    loaded = read(SAME_TABLE[name], name, target="Y")
    assert_array_equal(loaded.X, X)
    assert_array_equal(loaded.y, Y)
    assert loaded.notes == read(CLEAN).notes


REFUSED = [
    (CLEAN.replace("45", "many"), "Row 4, column 'count' holds 'many', which is not a number"),
    (CLEAN.replace("45", ""), "Row 4, column 'count' has no value"),
    (CLEAN.replace("45", "inf"), "Row 4, column 'count' holds 'inf'"),
    (CLEAN.replace("south", "NA"), "Row 3, column 'site' holds 'NA', which marks a missing"),
    ("Title\n\n" + CLEAN.replace("\n1e-3,45", "\n\n \n1e-3,?"), "Row 8, column 'count' holds '?'"),
    (CLEAN.replace("0.5", "0,5"), "Row 2 has 5 cells where the table has 4"),
    (CLEAN + "Source: the clinic\n", "Row 6 has 1 cells"),
    (CLEAN.replace(",3\n", ',"3\n'), "Row 3, column 'y': a quotation mark is not closed"),
    (CLEAN.replace("east", "North"), "both 'North' and 'north'"),
    (CLEAN.replace("dose", "y"), "Columns 1 and 4 are both named 'y'"),
    (CLEAN.replace("dose", ""), "Column 1 has no name"),
    (CLEAN.replace(",y", ",yy"), "no column 'y'. Did you mean 'yy'?"),
    (EUROPEAN.replace(";y", ";z"), "The columns are: dose, count, site, z"),
    ("a,b,z\n1,y,2\n3,n,4\n", "no column 'y'"),
    ("x;y\n1.200;3\n7;4\n", "'1.200' (row 2, column 'x') could set off decimals or thousands"),
    ('x,y\n"1,200",3\n7,4\n', "'1,200' (row 2, column 'x') could set off decimals or thousands"),
    ("x;y\n1.5;3\n2,5;4\n", "decimal point in '1.5' (row 2, column 'x') and a comma in '2,5'"),
    ("y,a;y\n1,2;3\n4,5;6\n", "could be separated by ',' or by ';'"),
    ("x,y\n5 kg,1\n6 kg,2\n5 kg,3\n", "numbers with units or symbols, such as '5 kg' in row 2"),
    ("x,y\n2024-01-31,1\n2024-01-31,2\n", "holds dates"),
    ("x,y\nlow,1\nhigh,2\n3,3\n", "mixes numbers, such as '3' in row 4, with text"),
    ("site,y\na,1\nb,2\na,3\nTotal,6\n", "Row 5 is labelled 'Total'"),
    ("x,y\n1,a\n2,b\n3,c\n", "must hold numbers or two classes"),
    ("id,y\n" + "".join(f"p{i},{i}\n" for i in range(30)), "looks like an identifier"),
    ("1,2\n3,4\n", "needs a header"),
    ("x y\n1 2\n", "--separator"),
    ("x,y", "no rows"),
    ("x,y\n", "no rows"),
    ("", "empty"),
    (CLEAN.replace("east", "öst").encode("cp1252"), "not utf-8 text"),
    (("x,y\n" + "1,2\n" * 9000 + "ö,3\n").encode("cp1252"), "not utf-8 text"),
    (CLEAN.encode("utf-16"), "--encoding"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[case[1] for case in REFUSED])
def test_a_fault_is_named(read, content, message):
    with pytest.raises(ValueError, match=r"^table\.csv: ") as error:
        read(content)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x;y\n1.200;3\n7;4\n", dict(decimal="comma"), [[1200], [7]]),
        ("x;y\n1.200;3\n7;4\n", dict(decimal="point"), [[1.2], [7]]),
        ("x,y\n1.200,3\n7,4\n", {}, [[1.2], [7]]),
        ("x y\n1 2\n3 4\n", dict(separator="space"), [[1], [3]]),
        ("é,y\n1,2\n3,4\n".encode("utf-16"), dict(encoding="utf-16"), [[1], [3]]),
        ("é,y\n1,2\n3,4\n".encode("cp1252"), dict(encoding="cp1252"), [[1], [3]]),
        (",x,y\n0,5,1\n1,6,2\n", {}, [[5], [6]]),
        ('"a, b",ID,x,y\nq,r,5,1\ns,,6,2\n', dict(exclude="a, b,id"), [[5], [6]]),
        ("x,y\nNA,1\nEU,2\nNA,3\n", dict(categorical="x"), [[1], [0], [1]]),
        ("x,y\n10,1\n20,2\n30,3\n", dict(categorical="x"), np.eye(3)),
        ("x,y\nTRUE,1\nfalse,2\nTrue,3\n", {}, [[1], [0], [1]]),
        ("x,Y,y\n1,2,3\n4,5,6\n", {}, [[1, 2], [4, 5]]),
        ("850,852,y\n1,2,3\n4,5,6\n", {}, [[1, 2], [4, 5]]),
        ("Version,3\nx,y\n1,2\n3,4\n", {}, [[1], [3]]),
        ("x,y\na,1\nb,2\na,3\nTotal,6\n", dict(drop_missing=True), [[0], [1], [0]]),
    ],
)
def test_options_and_conventions(read, content, options, expected):
    assert_array_equal(read(content, **options).X, expected)


def test_dropped_rows_are_counted_and_leave_no_level_behind(read):
    loaded = read(CLEAN.replace("4,0,east", "4,none,east"), drop_missing=True)
    assert_array_equal(loaded.X, [[0.5, 1200, 0], [-2, 7, 1], [1e-3, 45, 0]])
    assert_array_equal(loaded.y, Y[:3])
    assert loaded.notes["rows dropped"] == "1 of 4, for missing or non-numeric values (count: 1)"


def test_a_way_of_writing_numbers_is_not_dropped(read):
    with pytest.raises(ValueError, match="'<5' in row 3"):
        read("x,y\n" + "7,1\n<5,2\n9,3\n" * 10, drop_missing=True)


def test_standardising_is_the_default_and_is_said(read):
    loaded = read(CLEAN, standardize=True)
    assert_allclose(loaded.X, (X - np.mean(X, axis=0)) / np.std(X, axis=0))
    assert loaded.X.flags.f_contiguous
    assert loaded.notes["features"] == "standardised to mean 0 and variance 1"


def test_two_classes_are_a_target(read):
    assert read("x,y\n1,yes\n2,no\n").y.tolist() == [1, -1]


def test_many_categories_make_a_sparse_design(read):
    loaded = read("town,x,y\n" + "".join(f"t{i % 50:02},{i},1\n" for i in range(150)))
    assert sparse.issparse(loaded.X)
    assert_array_equal(loaded.X.toarray(), np.c_[np.tile(np.eye(50), (3, 1)), np.arange(150)])


def test_every_digit_survives(read):
    values = np.random.default_rng(0).standard_normal((50, 3)) * [1e-20, 1, 1e20]
    frame = pd.DataFrame(values, columns=["a", "b", "y"])
    for text in frame.to_csv(index=False), frame.to_csv(index=False, sep=";", decimal=","):
        assert_array_equal(read(text).X, values[:, :2])


def test_spreadsheet_rows_and_sheets(read):
    faulty = FRAME.astype({"count": object})
    faulty.loc[2, "count"] = "many"
    book = workbook(first=FRAME, second=faulty)
    with pytest.raises(ValueError, match="Several sheets hold a table: first, second"):
        read(book, "book.xlsx")
    with pytest.raises(ValueError, match="Row 6, column 'count' holds 'many'"):
        read(book, "book.xlsx", sheet="Second")
    assert_array_equal(read(book, "book.xlsx", sheet="first").X, X)


@pytest.mark.parametrize(
    "name", ["plain.xlsx", "plain.parquet", "compressed.csv.gz", "a.npz", "a.svm", "a.pdf"]
)
def test_a_damaged_file_is_named_without_its_path(read, tmp_path, name):
    with pytest.raises(ValueError, match=f"^{name}: ") as error:
        read(SAME_TABLE.get(name, CLEAN)[:-30], name)
    assert str(tmp_path) not in str(error.value)
