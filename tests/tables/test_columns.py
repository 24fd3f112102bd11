"""Units, labels, identifiers and gaps."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal


def table(**columns):
    """Beside the given columns, one of plain numbers and the response."""
    frame = pd.DataFrame(columns, dtype=object)
    x, y = np.random.default_rng(0).uniform(0.1, 0.9, (2, len(frame))).round(4)
    return frame.assign(x=x, y=y).to_csv(index=False)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["USD 250", "USD 500", "USD 250"], [250, 500, 250]),
        (["5%", "4.5 %", "-1%"], [5, 4.5, -1]),
        (["$1,200", "-$950", "($3.50)", "0"], [1200, -950, -3.5, 0]),
        (["1 200 €", "30 €"], [1200, 30]),
        (["70kg", "82.5 kg", "64kg"], [70, 82.5, 64]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["21 °C", "\u22123 °C"], [21, -3]),
        (["80 m2", "95 m2"], [80, 95]),
        (["5 A", "16 A"], [5, 16]),
        (["5 mg/100ml", "7 mg/100ml"], [5, 7]),
    ],
)
def test_one_unit_throughout_gives_numbers(read, cells, numbers):
    assert_array_equal(read(table(amount=cells)).X[:, 0], numbers)


@pytest.mark.parametrize(
    ("plain", "loss"),
    [
        ("{}", "(1,234.5)"),
        ("{}", " ( 1234.5 ) "),
        ("${}", "$(1,234.5)"),
        ("$ {}", "$ (1,234.5)"),
        ("{}%", "(1234.5)%"),
        ("{} kg", "(1234.5 kg)"),
    ],
)
@pytest.mark.parametrize("n_plain", [0, 1, 1500])
def test_brackets_make_a_number_negative(read, plain, loss, n_plain):
    loaded = read(table(profit=[plain.format(25)] * n_plain + [loss] * 2), impute=True)
    assert_array_equal(loaded.X[:, 0], [25] * n_plain + [-1234.5] * 2)


def test_brackets_follow_the_decimal_mark_and_make_no_header(read):
    assert_array_equal(read("x;y\n(1.234,5);(2)\n7;3\n", drop_missing=True).y, [-2, 3])
    assert_array_equal(read("(5),2\n7,1\n4,9\n", target="2").X[:, 0], [-5, 7, 4])
    with pytest.raises(ValueError, match="decimals or thousands"):
        read('x,y\n"(1,234)",2\n7,3\n')
    assert read('x,y\n"(1,234)",2\n7,3\n', decimal="point").X[0, 0] == -1234


def test_units_take_the_files_decimal_mark_and_may_be_on_the_target(read):
    loaded = read("rent;y\n1.200,50 €;4,5%\n950 €;7%\nNA;1%\n", drop_missing=True)
    assert_array_equal(np.c_[loaded.X, loaded.y], [[1200.5, 4.5], [950, 7]])


@pytest.mark.parametrize(
    "labels",
    [
        ["18-24", "25-34", "65+"],
        ["1. Low", "2. Mid", "3. High"],
        ["1 Low", "2 Mid", "3 High"],
        ["1Fam", "2Fam", "3Fam"],
        ["1.5Fin", "1Story", "2Story"],
        ["1st", "2nd", "3rd"],
        ["4th", "5th", "6th"],
        ["Site 1", "Site 2", "Site 3"],
        ["Q1", "Q2", "Q3"],
        ["Arm (1)", "Arm (2)", "Arm (3)"],
        ["(0,5]", "(5,10]", "(10,20]"],
        ["1 (low)", "2 (mid)", "3 (high)"],
        ["<10", "10 to 20", ">20"],
        ["$0-$10", "$10-$50", "$50+"],
        ["0", "1", "2+"],
        ["2019-20", "2020-21", "2021-22"],
    ],
)
def test_labels_with_digits_are_categories(read, labels):
    loaded = read(table(kind=labels * 3))
    assert loaded.feature_names == [*(f"kind={label}" for label in sorted(labels)), "x"]
    assert loaded.sources.tolist() == [0, 0, 0, 1]


def test_a_factor_of_numbers_is_categories(read):
    frame = pd.DataFrame({"grade": pd.Categorical([1, 2, 3, 1]), "y": [4, 1, 2, 9]})
    frame.to_feather(buffer := io.BytesIO())
    assert_array_equal(read(buffer.getvalue(), "a.feather").X, np.eye(3)[[0, 1, 2, 0]])


RISING = list(np.cumsum([1000, 3, 9, 1, 7, 2, 30, 4, 1, 6, 8, 2]))
SHUFFLED = list(np.random.default_rng(0).permutation(RISING))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("patient_id", RISING),
        ("PassengerId", SHUFFLED),
        ("ID", [4, 9, 2, 7]),
        ("Unnamed: 0", range(12)),
        ("No.", range(1, 13)),
        ("subject", RISING),
        ("name", [f"p{i}" for i in range(12)]),
    ],
)
def test_an_identifier_is_left_out_and_said(read, name, cells):
    loaded = read(table(**{name: cells}))
    assert loaded.feature_names == ["x"]
    assert loaded.public_notes == {"columns left out": f"{name} (an identifier)"}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", range(1990, 2002)),
        ("Kennung", RISING),
        ("t", range(12, 0, -1)),
        ("rank", [3, 1, 2, 12, 5, 7, 6, 10, 9, 4, 8, 11]),
        ("store_id", [1, 2, 3] * 4),
    ],
)
def test_what_could_be_a_predictor_is_asked_about(read, name, cells):
    with pytest.raises(ValueError, match=f"Column '{name}' .*--numeric"):
        read(table(**{name: cells}))
    assert_array_equal(read(table(**{name: cells}), numeric=name).X[:, 0], cells)


@pytest.mark.parametrize(
    ("name", "cells"), [("area", SHUFFLED), ("year", sorted([1990, 1991] * 6))]
)
def test_a_predictor_of_whole_numbers_is_used(read, name, cells):
    assert read(table(**{name: cells})).feature_names == [name, "x"]


GAPPY = table(
    width=[4, 1, "NA", 9, 2, 2, "", 7],
    pool=["good", "NA", "NA", "NA", "fair", "NA", "NA", "good"],
    lane=["paved", "paved", "?", "?", "dirt", "dirt", "?", "paved"],
)


@pytest.mark.parametrize("drop_missing", [False, True])
def test_one_refusal_lists_every_gap_worst_first(read, drop_missing):
    with pytest.raises(
        ValueError, match=r"(?s)'pool'.* 5 of 8.*'lane'.* 3 of 8.*'width'.*too many.*--impute$"
    ):
        read(GAPPY, drop_missing=drop_missing)


def test_imputing_keeps_every_row(read):
    loaded = read(GAPPY, impute=True)
    features = dict(zip(loaded.feature_names, loaded.X.T.tolist(), strict=True))
    assert features["width"] == [4, 1, 3, 9, 2, 2, 3, 7]
    assert features["width=(missing)"] == [0, 0, 1, 0, 0, 0, 1, 0]
    assert features["lane=(missing)"] == [0, 0, 1, 1, 0, 0, 1, 0]
    assert loaded.columns == ["width", "pool", "lane", "x"]
    assert loaded.public_notes == {"imputed": "pool: 5, lane: 3, width: 2"}


@pytest.mark.parametrize(
    "notes",
    [
        ["seen", "", "", "", "seen", "", "", ""],
        ["late", "redo", "", "", "ill", "moved", "", ""],
        [1, "", "", 1, 1, "", 1, 1],
        ["a", "a", "a", "", "a", "a", "a", "b"],
    ],
)
def test_no_row_is_lost_to_a_column_that_is_left_out(read, notes):
    loaded = read(table(notes=notes, dose=[3, 1, 4, 1, 5, 9, 2, ""]), drop_missing=True)
    assert loaded.feature_names == ["dose", "x"]
    assert loaded.rows.tolist() == [2, 3, 4, 5, 6, 7, 8]


def test_a_long_table_keeps_every_digit(read):
    """Its columns wait in float32 if they can."""
    values = np.random.default_rng(0).integers(1, 6, (20_000, 3)) * [1, 1 + 2.0**-30, 1e300]
    text = pd.DataFrame(values, columns=["a", "b", "y"]).to_csv(index=False)
    loaded = read(text + "NA,1,1\n", impute=True)
    assert_array_equal(np.c_[loaded.X[:-1, [0, 2]], loaded.y[:-1]], values)
    assert loaded.X[-1, :2].tolist() == [3, 1]
