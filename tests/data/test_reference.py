"""Each recipe, on a tiny file in its source's format."""

import numpy as np
import pandas as pd
import pytest
import rdata
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import zscore

from benchmark_lasso.data.pinned import PinnedFile
from benchmark_lasso.data.reference import RECIPES
from benchmark_lasso.runs.suites import read_suite


@pytest.fixture
def build(dataset, monkeypatch):
    def load(design, *contents):
        monkeypatch.setattr(PinnedFile, "read", lambda file: files[file])
        files = dict(zip(RECIPES[design].files, contents, strict=True))
        plugin = dataset("reference", design=design)
        data = plugin.get_data()
        assert str(plugin) == f"reference[design={design}]"
        assert plugin.notes == {"credit": RECIPES[design].credit}
        return data["X"], data["y"]

    return load


def workspace(content):
    converted = rdata.conversion.convert_python_to_r_data({"name": content}, file_type="rda")
    return rdata.unparser.unparse_data(converted, file_type="rda")


def test_mice(build):
    bed = bytes([0x6C, 0x1B, 1, 0b11_00_10_00, 0b10, 0b00_11_11_10, 0b11])
    fam = "".join(f"f\tm\t0\t0\t1\t{y}\n" for y in (0.5, 1, "NA", 3, 4))
    X, y = build("mice", bed, fam.encode())
    assert_allclose(X, zscore([[2, 1], [1, 0], [0, 2], [1, 0]]))
    assert_array_equal(y, [0.5, 1, 3, 4])


def test_riboflavin(build):
    genes = np.random.default_rng(0).random((3, 5))
    X, y = build("riboflavin", workspace({"y": np.arange(3.0), "x": genes}))
    assert_allclose(X, zscore(genes))
    assert_array_equal(y, [0, 1, 2])


def test_reviews(build):
    reviews = ["very good<br />film", "very good<br />plot", "bad film"]
    frame = pd.DataFrame({"id": ["7_10", "12_8", "3_1"], "review": reviews}, dtype=object)
    X, y = build("reviews", workspace(frame))
    # film, good, very, very good
    assert_allclose(X.toarray() ** 2, [[1 / 4] * 4, [0, 1 / 3, 1 / 3, 1 / 3], [1, 0, 0, 0]])
    assert_array_equal(y, [10, 8, 1])


def test_fashion(build):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 784), np.uint8)
    images = bytes(16) + pixels[:4].tobytes()
    X, y = build("fashion_pixels", images, bytes([0] * 8 + [6, 0, 9, 6]))
    assert_allclose(X, zscore(pixels[:4]), atol=1e-12)
    assert_array_equal(y, [1, -1, -1, 1])
    X, y = build("fashion_dictionary", images, bytes(16) + pixels[4:].tobytes())
    assert_allclose(X, zscore(pixels[:4].T), atol=1e-12)
    assert_allclose(255 * y, pixels[4])


def test_mpg7(build):
    X, y = build("mpg7", b"mpg,weight,name\n18,1000,a\n15,1750,b\n9,2000,c\n")
    assert_allclose(X, np.vander([-1, 0.5, 1], 8, increasing=True))
    assert_array_equal(y, [18, 15, 9])


def test_lecture_ratings(build):
    frame = pd.DataFrame({"s": list("abca"), "service": list("0110")}, dtype="category")
    X, y = build("lecture_ratings", workspace(frame.assign(y=[5.0, 2, 3, 1])))
    indicators = np.array([[1, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1], [1, 0, 0, 0]])
    assert_allclose(X.toarray(), indicators / indicators.std(axis=0))
    assert_array_equal(y, [5, 2, 3, 1])


def test_the_suite_holds_every_design():
    assert read_suite("reference").dataset[0]["reference"]["design"] == list(RECIPES)
