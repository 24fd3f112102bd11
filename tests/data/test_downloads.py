"""The real downloaders, against a server on loopback."""

import bz2
import gzip
import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import libsvmdata
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import _openml

from benchmark_lasso.data.pinned import PinnedFile

# scikit-learn warns when it retries.
pytestmark = pytest.mark.filterwarnings("ignore:A network error", "ignore:Invalid cache")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.pages.get(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        if self.path.startswith("/openml"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Every address that either client knows now leads here, and their caches are empty."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages = {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
        monkeypatch.setenv("BENCHMARK_LASSO_DATA", str(tmp_path / "pinned"))
        for source in libsvmdata.ALL_DATASETS.values():
            monkeypatch.setattr(source, "dataset_url", f"{server.url}/{source.dataset_file}")
            monkeypatch.setattr(source, "dataset_dir", tmp_path / "libsvm")
        for name in "_SEARCH_NAME", "_DATA_INFO", "_DATA_FEATURES", "_DATA_QUALITIES":
            endpoint = getattr(_openml, name).partition("/json")[2]
            monkeypatch.setattr(_openml, name, f"{server.url}/openml{endpoint}")
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def leukemia(n_rows):
    return bz2.compress("".join(f"{(-1) ** i} {i + 1}:2.5\n" for i in range(n_rows)).encode())


def test_libsvm_downloads_once(server, dataset):
    server.pages |= {"/leu.bz2": leukemia(38), "/leu.t.bz2": leukemia(34)}
    for _ in range(2):
        data = dataset("libsvm", dataset="Leukemia").get_data()
        assert_array_equal(data["X"].toarray(), 2.5 * np.r_[np.eye(38, 7129), np.eye(34, 7129)])
        assert_array_equal(data["y"], [1, -1] * 36)
        server.pages.clear()
    planted = dataset("libsvm", dataset="leukemia", plant=3).get_data()
    assert np.count_nonzero(planted["truth"]["coef"]) == 3


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (None, "Could not download LIBSVM's leukemia"),
        (leukemia(38)[:-40], "arrived damaged"),
        (leukemia(20), "has 20 rows, but should have 38"),
        (b"<html>Please sign in</html>", "damaged"),
        (bz2.compress(b"1 7130:1\n" * 38), "contains 7130 features"),
    ],
    ids=["missing", "cut short", "too few rows", "not an archive", "too many columns"],
)
def test_libsvm_failures(server, dataset, page, message):
    server.pages["/leu.bz2"] = page
    with pytest.raises(OSError, match=message):
        dataset("libsvm", dataset="leukemia").get_data()
    assert not any(libsvmdata.ALL_DATASETS["leukemia"].dataset_dir.iterdir())


def test_libsvm_keeps_apart_names_that_end_alike(server, dataset):
    server.pages |= {"/duke.bz2": leukemia(4), "/breast-cancer": b"1 1:2\n2 10:3\n"}
    for _ in range(2):
        assert dataset("libsvm", dataset="duke breast-cancer").get_data()["X"].shape == (4, 7129)
        assert dataset("libsvm", dataset="breast-cancer").get_data()["X"].shape == (2, 10)
        server.pages.clear()


def test_libsvm_reads_a_cache_that_libsvmdata_filled(server, dataset):
    folder = libsvmdata.ALL_DATASETS["leukemia"].dataset_dir
    folder.mkdir()
    np.save(folder / "leukemia_X.npy", np.eye(38))
    np.save(folder / "leukemia_y.npy", np.ones(38))
    assert_array_equal(dataset("libsvm", dataset="leukemia_train").get_data()["X"], np.eye(38))
    np.save(folder / "leukemia_X.npy", np.eye(20))
    with pytest.raises(OSError, match=r"damaged .* Delete leukemia_X"):
        dataset("libsvm", dataset="leukemia_train").get_data()


@pytest.mark.parametrize(
    ("name", "message"),
    [("lukemia", "Did you mean leukemia"), ("bibtex", "several labels"), ("w3a", "fetch w1a")],
)
def test_libsvm_names(server, dataset, name, message):
    with pytest.raises(ValueError, match=message):
        dataset("libsvm", dataset=name).get_data()


def publish(
    server, rows, grade="{1,2,3}", form="ARFF", served=None, targets=("price",), ignored=""
):
    header = f"@relation toy\n@attribute x numeric\n@attribute grade {grade}\n"
    arff = f"{header}@attribute price numeric\n@data\n{rows}".encode()
    kinds = dict(x="numeric", grade="numeric" if grade == "numeric" else "nominal", price="numeric")
    features = [
        dict(index=str(index), name=name, data_type=kind, is_target=str(name in targets).lower())
        | dict(is_ignore=str(name == ignored).lower(), is_row_identifier="false")
        | dict(number_of_missing_values="0")
        for index, (name, kind) in enumerate(kinds.items())
    ]
    description = dict(id="7", status="active", format=form, description="")
    description |= dict(url=f"{server.url}/openml/toy", md5_checksum=hashlib.md5(arff).hexdigest())
    description |= dict(default_target_attribute=",".join(targets))
    answers = {
        "list/data_name/toy/limit/2/status/active/": {"data": {"dataset": [{"did": 7}]}},
        "7": {"data_set_description": description},
        "features/7": {"data_features": {"feature": features}},
        "qualities/7": {},
    }
    for endpoint, answer in answers.items():
        server.pages[f"/openml/data/{endpoint}"] = gzip.compress(json.dumps(answer).encode())
    server.pages["/openml/toy"] = gzip.compress(arff[:served])


@pytest.mark.parametrize("which", ["toy", 7])
def test_openml_by_name_or_id(server, dataset, which):
    publish(server, "0.5,1,10\n1.5,3,20\n2.5,2,30\n")
    data = dataset("openml", dataset=which, standardize=False).get_data()
    assert_array_equal(data["X"], [[0.5, 1, 0, 0], [1.5, 0, 0, 1], [2.5, 0, 1, 0]])
    assert_array_equal(data["y"], [10, 20, 30])


def test_openml_sparse(server, dataset):
    publish(server, "{0 4,2 10}\n{1 5,2 20}\n", grade="numeric", form="Sparse_ARFF")
    data = dataset("openml", dataset=7, standardize=False).get_data()
    assert_array_equal(data["X"].toarray(), [[4, 0], [0, 5]])
    assert_array_equal(data["y"], [10, 20])


@pytest.mark.parametrize("exclude", [None, "grade"])
def test_openml_leaves_out_the_other_targets(server, dataset, exclude):
    publish(server, "0.5,1,10\n1.5,3,20\n2.5,2,30\n", "numeric", targets=("grade", "price"))
    with pytest.raises(ValueError, match="2 default targets"):
        dataset("openml", dataset=7).get_data()
    chosen = dataset("openml", dataset=7, target="price", exclude=exclude, standardize=False)
    assert_array_equal(chosen.get_data()["X"], [[0.5], [1.5], [2.5]])
    assert chosen.notes == {"columns left out": "grade (excluded)"}


@pytest.mark.parametrize("metadata", [dict(targets=("grade", "price")), dict(ignored="grade")])
def test_openml_sparse_leaves_out_what_is_no_predictor(server, dataset, metadata):
    publish(server, "{0 4,2 10}\n{1 5,2 20}\n", "numeric", "Sparse_ARFF", **metadata)
    data = dataset("openml", dataset=7, target="price", standardize=False).get_data()
    assert_array_equal(data["X"].toarray(), [[4], [0]])


def test_openml_missing_values(server, dataset):
    publish(server, "0.5,1,10\n?,3,20\n2.5,2,30\n")
    with pytest.raises(ValueError, match=r"(?s)OpenML's toy: .*'x' lacks a usable.*impute=True$"):
        dataset("openml", dataset="toy").get_data()
    assert dataset("openml", dataset="toy", drop_missing=True).get_data()["y"].tolist() == [10, 30]


def test_openml_failures(server, dataset):
    with pytest.raises(OSError, match="Could not download OpenML's toy"):
        dataset("openml", dataset="toy").get_data()
    publish(server, "0.5,1,10\n1.5,3,20\n2.5,2,30\n", served=-9)
    with pytest.raises(ValueError, match=r"Could not load OpenML's toy: .*checksum"):
        dataset("openml", dataset="toy").get_data()


def test_a_pinned_file_is_downloaded_once_and_again_if_damaged(server, tmp_path):
    pinned = PinnedFile(f"{server.url}/a.gz", hashlib.sha256(b"data").hexdigest())
    for page, message in (None, "Could not download"), (gzip.compress(b"date"), "wrong checksum"):
        server.pages["/a.gz"] = page
        with pytest.raises(OSError, match=message):
            pinned.read()
        assert not any((tmp_path / "pinned").iterdir())
    server.pages["/a.gz"] = gzip.compress(b"data")
    assert pinned.read() == b"data"
    (tmp_path / "pinned" / "a.gz").write_bytes(server.pages["/a.gz"][:-5])
    assert pinned.read() == b"data"
    server.pages.clear()
    assert pinned.read() == b"data"


def test_a_packagers_copy_of_a_pinned_file_needs_no_download(server, tmp_path):
    (copy := tmp_path / "a.gz").write_bytes(gzip.compress(b"data"))
    pinned = PinnedFile(f"{server.url}/a", hashlib.sha256(b"data").hexdigest(), str(copy))
    assert pinned.read() == b"data"
