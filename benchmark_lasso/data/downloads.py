"""Fetch public datasets from LIBSVM and OpenML, and cache them as their usual clients do."""

import difflib
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import libsvmdata
import numpy as np
import pooch
from scipy import sparse
from sklearn.datasets import fetch_openml, load_svmlight_file

# The papers' leukemia has all 72 patients, whom LIBSVM splits in two.
_LIBSVM_PARTS = {
    "leukemia": ["leukemia", "leukemia_test"],
    "leukemia_train": ["leukemia"],
    "rcv1": ["rcv1.binary"],
    "news20": ["news20.binary"],
}

# libsvmdata may have cached the first rows of an archive that was cut short.
_LIBSVM_ROWS = {
    "colon-cancer": 62,
    "finance": 16_087,
    "finance-tf-idf": 16_087,
    "gisette": 6_000,
    "leukemia": 38,
    "leukemia_test": 34,
    "news20.binary": 19_996,
    "rcv1.binary": 20_242,
    "real-sim": 72_309,
    "YearPredictionMSD": 463_715,
}


def fetch_libsvm(name: str) -> tuple[Any, np.ndarray]:
    known = {known.lower(): [known] for known in libsvmdata.ALL_DATASETS} | _LIBSVM_PARTS
    if name.lower() not in known:
        close = difflib.get_close_matches(name.lower(), known)
        hint = f"Did you mean {' or '.join(close)}?" if close else "See libsvmdata.supported."
        raise ValueError(f"LIBSVM has no dataset {name!r}. {hint}")
    designs, responses = zip(*map(_libsvm_part, known[name.lower()]), strict=True)
    stack = sparse.vstack if any(map(sparse.issparse, designs)) else np.vstack
    return stack(designs) if len(designs) > 1 else designs[0], np.concatenate(responses)


def _libsvm_part(name: str) -> tuple[Any, np.ndarray]:
    source = libsvmdata.ALL_DATASETS[name]
    if source.task_name == "multilabel":
        raise ValueError(f"LIBSVM's {name} has several labels a row, so it is no regression.")
    owner = next(d for d in libsvmdata.ALL_DATASETS.values() if d.dataset_url == source.dataset_url)
    if owner is not source:
        raise ValueError(f"libsvmdata would fetch {owner.dataset_name} when asked for {name}.")

    # libsvmdata's own loader takes one name for another that ends in it, and half an archive
    # for the whole. So it gives only the catalogue, and the layout of the cache.
    dense, csc, response = (
        source.dataset_dir / f"{name}_{end}" for end in ("X.npy", "X.npz", "y.npy")
    )
    if not (response.exists() and (dense.exists() or csc.exists())):
        _download_libsvm(source)
    remedy = f"Delete {name}_X.* and {name}_y.* from libsvmdata's cache to download it again."
    try:
        X, y = sparse.load_npz(csc) if csc.exists() else np.load(dense), np.load(response)
        _check_rows(name, X, y)
    except Exception as error:  # whatever zipfile or NumPy make of damaged bytes
        raise OSError(f"LIBSVM's {name} is damaged ({error}). {remedy}") from None
    return X, y


def _check_rows(name: str, X: Any, y: np.ndarray) -> None:
    n_rows = _LIBSVM_ROWS.get(name, len(y))
    if not X.shape[0] == len(y) == n_rows > 0:
        raise ValueError(f"it has {X.shape[0]:,} rows, but should have {n_rows or 'some'}")


def _download_libsvm(source: Any) -> None:
    """Only a whole, checked dataset reaches the cache."""
    name = source.dataset_name
    source.dataset_dir.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=source.dataset_dir) as scratch:
        archive = Path(scratch, Path(source.dataset_file).name)
        try:
            pooch.HTTPDownloader()(source.dataset_url, archive, None)
        except OSError as error:
            raise OSError(
                f"Could not download LIBSVM's {name}. Check the connection, or set "
                f"LIBSVMDATA_HOME to a cache that has it. {error}"
            ) from None
        try:
            X, y = load_svmlight_file(archive, n_features=source.n_features)
            _check_rows(name, X, y)
        except (OSError, EOFError, ValueError) as error:
            raise OSError(f"LIBSVM's {name} arrived damaged ({error}). Try again.") from None
        if 2 * X.nnz >= X.shape[0] * X.shape[1]:
            np.save(Path(scratch, f"{name}_X.npy"), X.toarray(order="F"))
        else:
            sparse.save_npz(Path(scratch, f"{name}_X.npz"), X.tocsc())
        np.save(Path(scratch, f"{name}_y.npy"), y)
        for saved in sorted(Path(scratch).glob("*.np[yz]")):
            saved.move_into(source.dataset_dir)


def fetch_openml_data(
    dataset: str | int, version: int | str, target: str | None
) -> tuple[Any, str, list[str]]:
    """A data frame, or a sparse X and y; the target's name; and the frame's other responses.

    scikit-learn checks the bytes, and leaves out the identifiers and what OpenML says to ignore.
    """
    is_id = str(dataset).isdecimal()
    try:
        bunch = fetch_openml(
            **(dict(data_id=int(dataset)) if is_id else dict(name=dataset, version=version)),
            target_column=target or "default-target",
            n_retries=1,
            parser="liac-arff",  # the pandas one fails on numbered categories with pandas 3.1
        )
    except (OSError, HTTPException) as error:
        raise OSError(
            f"Could not download OpenML's {dataset}. Check the connection, or set "
            f"SCIKIT_LEARN_DATA to a cache that has it. {error}"
        ) from None
    except (ValueError, KeyError) as error:
        raise ValueError(f"Could not load OpenML's {dataset}: {error}") from None
    if (n_targets := len(bunch.target_names)) != 1:
        raise ValueError(f"OpenML's {dataset} has {n_targets} default targets. Set `target`.")
    [target] = bunch.target_names
    responses = [n.strip() for n in bunch.details.get("default_target_attribute", "").split(",")]
    others = [name for name in responses if name in bunch.feature_names and target in responses]
    if not sparse.issparse(bunch.data):
        return bunch.frame, target, others
    X = bunch.data[:, ~np.isin(bunch.feature_names, others)]
    return (X, bunch.target.astype(float)), target, []
