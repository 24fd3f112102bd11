"""Fetch public datasets from LIBSVM and OpenML, through their own clients and caches."""

import difflib
from dataclasses import replace
from http.client import HTTPException

import libsvmdata
import pyarrow as pa
from scipy import sparse
from sklearn.datasets import fetch_openml

from benchmark_lasso.tables.encoding import encode_table
from benchmark_lasso.tables.files import standardized
from benchmark_lasso.tables.loaded import Loaded
from benchmark_lasso.tables.matrices import check_matrix
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.typed_tables import from_arrow

_LIBSVM_ALIASES = {"rcv1": "rcv1.binary", "news20": "news20.binary"}

# libsvmdata caches the first rows of an archive that was cut short as if they were all of it.
_LIBSVM_ROWS = {
    "colon-cancer": 62,
    "finance": 16_087,
    "finance-tf-idf": 16_087,
    "gisette": 6_000,
    "leukemia": 38,
    "news20.binary": 19_996,
    "rcv1.binary": 20_242,
    "real-sim": 72_309,
    "YearPredictionMSD": 463_715,
}


def _libsvm_name(name: str) -> str:
    known = {known.lower(): known for known in libsvmdata.ALL_DATASETS} | _LIBSVM_ALIASES
    if name.lower() not in known:
        close = [known[key] for key in difflib.get_close_matches(name.lower(), known)]
        hint = f"Did you mean {' or '.join(close)}?" if close else "See libsvmdata.supported."
        raise ValueError(f"LIBSVM has no dataset {name!r}. {hint}")
    name = known[name.lower()]
    source = libsvmdata.ALL_DATASETS[name]
    if source.task_name == "multilabel":
        raise ValueError(f"LIBSVM's {name} has several labels a row, so it is no regression.")
    owner = next(d for d in libsvmdata.ALL_DATASETS.values() if d.dataset_url == source.dataset_url)
    if owner is not source:
        raise ValueError(f"libsvmdata would fetch {owner.dataset_name} when asked for {name}.")
    return name


def load_libsvm(name: str, standardize: bool) -> Loaded:
    options = FileOptions(standardize=standardize)
    name = _libsvm_name(name)
    source = libsvmdata.ALL_DATASETS[name]
    remedy = f"Delete {name}_X.* and {name}_y.* from libsvmdata's cache to download it again."
    try:
        X, y = libsvmdata.fetch_dataset(name)
    except RuntimeError as error:  # how its downloader reports every failure
        raise OSError(
            f"Could not download LIBSVM's {name}. Check the connection, or set LIBSVMDATA_HOME "
            f"to a cache that has it. {error}"
        ) from None
    except Exception as error:  # whatever bz2, zipfile, NumPy or the parser make of damaged bytes
        raise OSError(f"LIBSVM's {name} is damaged ({error}). {remedy}") from None
    n_rows = _LIBSVM_ROWS.get(name, len(y))
    if n_rows == 0 or X.shape != (n_rows, source.n_features) or len(y) != n_rows:
        raise OSError(
            f"LIBSVM's {name} is incomplete: it has shape {X.shape}, but should have "
            f"{n_rows or 'some'} rows and {source.n_features} columns. {remedy}"
        )
    return standardized(check_matrix(X, y, options), standardize)


def load_openml(dataset: str | int, version: int | str, options: FileOptions) -> Loaded:
    """scikit-learn checks the download against OpenML's checksum."""
    is_id = str(dataset).isdecimal()
    try:
        bunch = fetch_openml(
            **(dict(data_id=int(dataset)) if is_id else dict(name=dataset, version=version)),
            target_column=options.target or "default-target",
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
    try:
        if len(bunch.target_names) != 1:
            raise ValueError(f"It has {len(bunch.target_names)} default targets. Set `target`.")
        if sparse.issparse(bunch.data):
            loaded = check_matrix(
                bunch.data, bunch.target.astype(float), replace(options, target=None)
            )
        else:
            nominal = bunch.data.select_dtypes("category").columns
            options = replace(options, target=bunch.target_names[0], categorical=",".join(nominal))
            cells = pa.Table.from_pandas(bunch.frame, preserve_index=False)
            loaded = encode_table(from_arrow(cells), options)
    except ValueError as error:
        raise ValueError(f"OpenML's {dataset}: {error}") from None
    return standardized(loaded, options.standardize)
