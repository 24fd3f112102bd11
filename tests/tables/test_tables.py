"""A table as people save it gives the clean table's result, or a message that names the cause."""

import io
import zipfile
from compression import bz2, gzip, lzma, zstd

import numpy as np
import pandas as pd
import pytest
import rdata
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


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


def r_file(content, kind="rds"):
    converted = rdata.conversion.convert_python_to_r_data(content, file_type=kind)
    return gzip.compress(rdata.unparser.unparse_data(converted, file_type=kind))


ARFF = """% A trial
@RELATION trial
@attribute dose numeric
@attribute 'count' integer
@attribute site {south, north, east, west}
@attribute y real
@data
""" + CLEAN.partition("\n")[2]

SAME_TABLE = {
    "aligned.txt": FRAME.to_string(index=False),
    "aligned with a title.dat": "Trial of 2024\n\n"
    + FRAME.to_string(index=False)
    + "\n\nSource: us",
    "spaces and tabs.data": CLEAN.replace(",", " \t", 5).replace(",", " "),
    "spaces and decimal commas.txt": EUROPEAN.replace(";", " "),
    "no extension": CLEAN,
    "wordy title.txt": "# How y varies by site\n" + CLEAN.replace(",", " "),
    "savetxt.txt": "# " + CLEAN.replace(",", " "),
    "savetxt.csv": "# " + CLEAN,
    "spaces in the header only.txt": CLEAN.replace(",", "\t").replace("t\tsite", "t site"),
    "spaces.arff": ARFF.partition("@data")[0]
    + "@data\n"
    + CLEAN.partition("\n")[2].replace(",", " "),
    "note.csv": CLEAN + "\nSource: the clinic\n",
    "notes.csv": CLEAN + "Source: Smith, 2020,,\n1) provisional,,,\n\nExported,2024\n",
    "long note.csv": CLEAN + "Note: doses, counts, sites, and more\n",
    "unicode text.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "compressed.CSV.BZ2": bz2.compress(CLEAN.encode()),
    "compressed.txt.xz": lzma.compress(CLEAN.replace(",", " ").encode()),
    "compressed.csv.zst": zstd.compress(CLEAN.encode()),
    "archive.zip": zipped(README="About the trial", trial_CSV=CLEAN),
    "workbook.ZIP": zipped(trial_xlsx=saved(FRAME.to_excel, index=False)),
    "weka.arff": ARFF,
    "strings.arff.gz": gzip.compress(ARFF.replace("{south, north, east, west}", "string").encode()),
    "plain.feather": saved(FRAME.to_feather),
    "plain.dta": saved(FRAME.astype({"site": "category"}).to_stata, write_index=False),
    "frame.RDS": r_file(FRAME.astype({"site": "category"})),
    "workspace.RData": r_file({"trial": FRAME.astype({"site": object})}, "rda"),
    "records.npy": saved(np.save, arr=FRAME.to_records(index=False, column_dtypes={"site": "U5"})),
    "vectors.npz": saved(np.savez, **{name: np.array(FRAME[name].tolist()) for name in FRAME}),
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
    (
        CLEAN.replace("45", "many"),
        "'count' lacks a usable value in 1 of 4 rows: row 4 holds 'many'",
    ),
    (CLEAN.replace("45", ""), "row 4 is empty"),
    (CLEAN.replace("45", "inf"), "row 4 holds 'inf'"),
    (CLEAN.replace("45", "-999"), "row 4 holds '-999'"),
    (CLEAN.replace("south", "NA"), "row 3 holds 'NA'"),
    (CLEAN.replace("south", "?"), "'site' lacks a usable value in 1 of 4 rows: row 3 holds '?'"),
    ("Title\n\n" + CLEAN.replace("\n1e-3,45", "\n\n \n1e-3,?"), "row 8 holds '?'"),
    (CLEAN.replace("0.5", "0,5"), "Row 2 has 5 cells where the table has 4"),
    (CLEAN + "7,3", "Row 6 has 2 cells"),
    ("site,x,z,y\na,1,2,3\nb,2,1,5\nc,4", "Row 4 has 2 cells"),
    (CLEAN.replace("-2", "Second week\n-2"), "Row 3 has 1 cells"),
    ("x,y\n3,5,1\n7,5,2\n4,2,3\n", "Row 2 has 3 cells"),
    (CLEAN.replace(",3\n", ',"3\n'), "Row 3, column 'y': a quotation mark is not closed"),
    (CLEAN.replace("south", "-"), "row 3 holds '-'"),
    (CLEAN.replace("east", "north."), "both 'north' and 'north.'"),
    ("x,y\n1,Yes\n2,yes\n", "both 'Yes' and 'yes'"),
    ("850.5,852.5,854.5\n.1,.7,.3\n", "--header or --no-header"),
    ("401,404.5,409,411,417,420\n.1,.7,.3,.2,.2,.1\n", "--header or --no-header"),
    (CLEAN.replace("east", "North"), "both 'North' and 'north'"),
    (CLEAN.replace("dose", "y"), "Columns 1 and 4 are both named 'y'"),
    (CLEAN.replace("dose", ""), "Column 1 has no name"),
    (CLEAN.replace(",y", ",yy"), "no column 'y'. Did you mean 'yy'?"),
    (EUROPEAN.replace(";y", ";z"), "The columns are: dose, count, site, z"),
    ("a,b,z\n1,y,2\n3,n,4\n", "no column 'y'"),
    ("x;y\n1.200;3\n7;4\n", "'1.200' (row 2, column 'x') could set off decimals or thousands"),
    ('x,y\n"1,200",3\n7,4\n', "'1,200' (row 2, column 'x') could set off decimals or thousands"),
    ("x;y\n1.5;3\n2,5;4\n", "decimal point in '1.5' (row 2, column 'x') and a comma in '2,5'"),
    ("2,0 north 1,6\n0,5 south 1,75\n", "could be separated by ',' or by ' '"),
    ("y,a;y\nb,c;d\ne,f;g\n", "could be separated by ',' or by ';'"),
    ("x,y\n5 kg,1\n6 kg,2\n500 g,3\n", "amounts in several units"),
    ("x,y\n$5,1\n€6,2\n$5,3\n", "amounts in several units"),
    ("x,y\n5%,1\n6%,2\n0.07,3\n", "row 4 holds '0.07'"),
    ("x,y\n1 Jan 2024,1\n2 Jan 2024,2\n", "holds dates"),
    ("x,y\n2024-01-31,1\n2024-01-31,2\n", "holds dates"),
    ("x,y\nlow,1\nhigh,2\n3,3\n", "mixes numbers, such as '3' in row 4, with text"),
    ("x,y\n1,a\n2,b\n3,c\n", "must hold numbers or two classes"),
    (
        "id,y\n" + "".join(f"p{i},{i}\n" for i in range(30)),
        "No column is left to serve as a feature: id (an identifier)",
    ),
    ("1,2\n3,4\n", "The columns are: 1, 2"),
    ("2001,2002,2003\n7,3,5\n", "--header or --no-header"),
    ("x~y\n1~2\n", "--separator"),
    ("x,y", "no rows"),
    ("x,y\n", "no rows"),
    ("", "empty"),
    (CLEAN.replace("east", "öst").encode("cp1252"), "not utf-8 text"),
    (("x,y\n" + "1,2\n" * 9000 + "ö,3\n").encode("cp1252"), "not utf-8 text"),
    (CLEAN.encode("utf-16-le"), "not text in this encoding"),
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
        ("1.5,30,2\n2,41,3\n", dict(target="2"), [[1.5, 2], [2, 3]]),
        ("m,7,2\nf,4,3\nm,5,9\n", dict(target=3), [[1, 7], [0, 4], [1, 5]]),
        (",,4,2\n1,7,4,3\n2,5,9,1\n", dict(target=4, exclude="1,2"), [[4], [4], [9]]),
        ("0,1,2\n0.5,0.1,2\n0.2,0.7,4\n", dict(target="2"), [[0.5, 0.1], [0.2, 0.7]]),
        (",0,1\n0,0.5,2\n1,0.2,4\n", dict(target="1"), [[0.5], [0.2]]),
        ("1,2,3\n7,4,5\n9,1,1\n", dict(target=3, header=True), [[7, 4], [9, 1]]),
        ("1,2,3\n7,4,5\n", dict(target=3, header=False), [[1, 2], [7, 4]]),
        ("Sales\nshop,2019,2020\na,7,4\nb,9,1\n", dict(target=2020), [[0, 7], [1, 9]]),
        ('"x" "y"\n"1" 5 2\n"2" 7 4\n', {}, [[5], [7]]),
        ("x\ty\nMazda RX4\t5\t2\nFiat 128\t7\t4\n", {}, [[5], [7]]),
        ("x,y\n1,5,2\n2,7,4\n", {}, [[5], [7]]),
        ('x y\n"a \\"b\\"" 1\nc 2\n', {}, [[0], [1]]),
        ("town name   y\nNew York    1\nOslo        2\nOslo        5\n", {}, [[0], [1], [1]]),
        ("x\ty\nSite 1\t3\nSite 2\t4\n", {}, [[0], [1]]),
        ("x,y\n+,1\n-,2\n", {}, [[0], [1]]),
        ("x,y\n\u00e9,1\ne\u0301,2\na,3\n", {}, [[1], [1], [0]]),
        ("x,y\n0,1.5,2\n7,2.5,4\n", {}, [[1.5], [2.5]]),
        ("land, y\nHong Kong, 40 430\nPeru, 1 200\nCuba, 2 100\n", {}, np.eye(3)[[1, 2, 0]]),
        (
            "Putts by distance, in feet\n2 14 13\n3 9 5\n4 7 1\n",
            dict(target=3),
            [[2, 14], [3, 9], [4, 7]],
        ),
        ("My data\n2 14 13\n3 9 5\n", dict(target=3, header=False), [[2, 14], [3, 9]]),
        ("x,y\n1,1\nlow,2\nhigh,3\n3,4\n", dict(numeric="x", drop_missing=True), [[1], [3]]),
        ("x,y\n-999,1\n3,2\n", dict(numeric="x"), [[-999], [3]]),
    ],
)
def test_options_and_conventions(read, content, options, expected):
    assert_array_equal(read(content, **options).X, expected)


@pytest.mark.parametrize(
    ("content", "target", "advice"),
    [
        ("x,y\n2024-01-30,1\n2024-01-31,2\n", "y", "--categorical x"),
        ("x,y\n" + "".join(f"{1990 + i},{i % 3}\n" for i in range(12)), "y", "--numeric x"),
        ("2,4,6,8\n7,1,3,5\n", "3", "--no-header"),
        (b"x,y\n\x81,1\na,2\n", "y", "--encoding latin-1"),
    ],
)
def test_the_advice_leaves_something_to_fit(read, content, target, advice):
    with pytest.raises(ValueError, match=f"{advice}$"):
        read(content, target=target)


def test_objects_of_a_workspace(read):
    content = r_file(
        {"trial": FRAME.astype({"site": object}), "other": FRAME[["dose", "y"]]}, "rda"
    )
    with pytest.raises(ValueError, match=r"--sheet trial$"):
        read(content, "a.RData")
    assert_array_equal(read(content, "a.RData", sheet="trial").X, X)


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
    loaded = read("town,x,y\n" + "".join(f"t{i % 50:02},{i},1\n" for i in range(150)), numeric="x")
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
    with pytest.raises(ValueError, match="row 6 holds 'many'"):
        read(book, "book.xlsx", sheet="Second")
    assert_array_equal(read(book, "book.xlsx", sheet="first").X, X)


DAMAGED = ["plain.xlsx", "plain.parquet", "compressed.csv.gz", "a.npz", "a.svm", "a.pdf", "a.mat"]
DAMAGED += [
    "archive.zip",
    "compressed.txt.xz",
    "weka.arff",
    "plain.dta",
    "frame.RDS",
    "plain.feather",
]


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_named_without_its_path(read, tmp_path, name):
    with pytest.raises(ValueError, match=f"^{name}: ") as error:
        read((whole := SAME_TABLE.get(name, bytes(range(99))))[: len(whole) // 2], name)
    assert str(tmp_path) not in str(error.value)
