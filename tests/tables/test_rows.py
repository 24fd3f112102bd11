"""Rows of sums are dropped, and observations are not."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from benchmark_lasso.tables.summaries import summary_rows
from benchmark_lasso.tables.table import Column

BODY = "3,21,a,6\n5,48,b,1\n2,33,a,9\n8,27,b,4\n"
HEADER = "dose,age,site,y\n"


@pytest.mark.parametrize(
    "closing",
    [
        "18,129,,20",
        "18,129,Gesamt,20",
        "18,129,合計,20",
        "4.5,32.25,Moyenne,5",
        "4.5,32.3,,5",
        "18,32.25,Итого,20",
        ",,Summe,20",
        "Yhteensä,129,,20",
        "18,129,Total,20\n4.5,32.25,Average,5",
        "4.5,32.25,Media,5\n18,129,Suma,20",
        "2,21,min,1\n8,48,max,9\n4.5,32.25,mittel,5\n2.65,11.59,sd,3.37",
        "17,120,Total,19",
        "4,30,Median,5",
        "\n18,129,Summe,20\n\nQuelle: Klinik",
    ],
)
def test_closing_rows_of_sums_or_means(read, closing):
    loaded = read(HEADER + BODY + closing + "\n")
    assert_array_equal(loaded.X, read(HEADER + BODY).X)
    assert_array_equal(loaded.rows, [2, 3, 4, 5])
    assert "of sums or means" in loaded.public_notes["rows dropped"]


def test_an_opening_total(read):
    assert_array_equal(read(HEADER + "18,129,Welt,20\n" + BODY).y, [6, 1, 9, 4])


@pytest.mark.parametrize("position", range(5))
@pytest.mark.parametrize("total", ["18,129,Welt,20", "18,129,,20", "17,120,Total,19"])
def test_a_total_of_all_the_others_anywhere(read, total, position):
    rows = BODY.splitlines()
    rows.insert(position, total)
    loaded = read(HEADER + "\n".join(rows))
    assert_array_equal(loaded.X, read(HEADER + BODY).X)
    assert loaded.public_notes["rows dropped"] == f"1, of sums or means (row {position + 2})"


@pytest.mark.parametrize("summed", [slice(25), slice(25, None), slice(None)])
@pytest.mark.parametrize("mean", [0, 50])
def test_a_total_in_the_middle_of_rounded_values(read, summed, mean):
    values = np.random.default_rng(0).normal(mean, 10, (60, 4))
    frame = pd.DataFrame(
        np.insert(values, 25, values[summed].sum(axis=0), axis=0), columns=[*"abcy"]
    )
    assert_array_equal(read(frame.round(2).to_csv(index=False)).y, values[:, 3].round(2))


def test_a_total_among_answers_on_a_short_scale(read):
    rows = "1,5\n4,2\n5,1\n2,3\n" * 3
    assert read("x,y\n" + rows + "36,33\n" + rows).y.size == 24


@pytest.mark.parametrize("row", ["4,30,Total,5", "9,30,Average,5", "80,900,c,70"])
def test_a_label_alone_or_size_alone_makes_no_total(read, row):
    assert read(HEADER + BODY + row + "\n" + BODY).y.size == 9


@pytest.mark.parametrize("total", ["", "18,129,Alle,20\n"])
def test_subtotals(read, total):
    rows = "3,21,a,6\n2,33,a,9\n5,54,Summe,15\n5,48,b,1\n8,27,b,4\n13,75,Summe,5\n"
    assert_array_equal(read(HEADER + rows + total).y, [6, 9, 1, 4])


def test_a_total_of_rounded_values_beside_a_ratio(read):
    values = np.random.default_rng(0).uniform(1, 90, (40, 3))
    values = np.r_[values, [values.sum(axis=0)]]
    frame = pd.DataFrame(values, columns=["a", "b", "y"]).eval("share = a / b").round(2)
    assert read(frame.to_csv(index=False)).y.size == 40


DRAWS = {
    "normal": lambda rng, shape: rng.normal(size=shape).round(1),
    "answers": lambda rng, shape: rng.integers(1, 6, shape),
    "rare events": lambda rng, shape: rng.random(shape) < 0.1,
    "counts": lambda rng, shape: rng.geometric(0.3, shape) - 1,
}


@pytest.mark.parametrize("kind", DRAWS)
def test_observations_are_hardly_ever_taken_for_sums(kind):
    rng = np.random.default_rng(0)
    n_mistakes = 0
    for _ in range(200):
        values = DRAWS[kind](rng, (rng.integers(2, 9), rng.integers(4, 60))).astype(float)
        columns = [Column("x", numbers=column) for column in values]
        n_mistakes += summary_rows(columns, np.arange(values.shape[1])).any()
    assert n_mistakes <= 1
