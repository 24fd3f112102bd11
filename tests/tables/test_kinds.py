"""One small file of each kind that used to be misread or refused, through `describe`."""

import pytest
from click.testing import CliRunner

from benchmark_lasso.cli import main

ROWS = "6,21,3\n2,48,1\n9,33,8\n5,27,4\n"
PLAIN = "mass,age,y\n" + ROWS
LONG = [(i * 7 % 5, round(0.4 * i + 0.1, 1)) for i in range(12)]


def long(name, cells):
    rows = (f"{cell},{x},{y}\n" for cell, (x, y) in zip(cells, LONG, strict=True))
    return f"{name},x,y\n" + "".join(rows)


SPARSELY = long("remark", ["ok", "", "", ""] * 3)
R_TABLE = '"mass" "y"\n"1" 6 3\n"2" 2 1\n"3" 9 8\n"4" 5 4\n'
KINDS = {
    "late total.csv": ("mass,site,y\n6,a,3\n2,b,1\n9,a,8\n5,b,4\n22,Razem,16\n", "", 4, 2),
    "autosum.csv": (PLAIN + "22,129,16\n", "", 4, 2),
    "two summaries.csv": ("g,x,y\na,6,3\nb,2,1\na,9,8\nb,5,4\nTotal,22,16\nMean,5.5,4\n", "", 4, 2),
    "question mark.csv": ("g,y\na,6\nb,2\n?,9\nb,5\na,1\n", "--drop-missing", 4, 1),
    "identifier.csv": (long("visit_id", range(500, 560, 5)), "", 12, 1),
    "remarks.csv": (SPARSELY, "--drop-missing", 12, 1),
    "units.csv": ('a,b,c,y\nEUR 9,5%,"$2,500",1\nEUR 4,2%,$70,3\nEUR 9,1%,$85,2\n', "", 3, 3),
    "labels.csv": ("a,b,c,y\n5-9,1. No,2Fam,1\n10-14,2. Yes,1Fam,3\n5-9,1. No,1Fam,2\n", "", 3, 3),
    "r.txt": (R_TABLE, "", 4, 1),
    "r.tsv": (R_TABLE.replace(" ", "\t"), "", 4, 1),
    "aligned.txt": ("mass age   y\n   6  21   3\n  12   8   1\n 109  33  18\n", "", 3, 2),
    "headerless.data": (ROWS, "--target 3", 4, 2),
    "pandas.csv": ("0,1,2\n" + ROWS, "--target 2", 4, 2),
    "source.csv": (PLAIN + "\nSource: a census\n", "", 4, 2),
    "unicode.txt": (PLAIN.replace(",", "\t").encode("utf-16"), "", 4, 2),
    "rows_scale": ("3 1:6 2:-1\n1 2:4\n8 1:9\n4 1:5 2:2\n", "", 4, 2),
    "gaps.csv": (long("pool", ["NA"] * 10 + ["good", "fair"]), "--impute", 12, 4),
}


@pytest.mark.parametrize("name", KINDS)
def test_shape(tmp_path, name):
    content, options, n_rows, n_features = KINDS[name]
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    words = ["describe", str(tmp_path / name), "--target", "y", *options.split()]
    assert f" {n_rows} rows x {n_features} features" in CliRunner().invoke(main, words).output
