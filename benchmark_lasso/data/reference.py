"""The real designs of the reference suite, built from their makers' or curators' files."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd
lazy import rdata
lazy from sklearn.feature_extraction.text import TfidfVectorizer
lazy from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, minmax_scale

from benchmark_lasso.data.parameters import check_choice
from benchmark_lasso.data.pinned import PinnedFile
from benchmark_lasso.tables.matrix import Matrix, solver_layout
from benchmark_lasso.tables.scaling import standardize_in_place

type Problem = tuple[Matrix, np.ndarray]

_GITHUB = "https://raw.githubusercontent.com"


def _mouse_file(extension: str, sha256: str) -> PinnedFile:
    folder = f"{_GITHUB}/genetics-statistics/GEMMA/c37b0445f820b682836a1d20009ce1817546493a/example"
    name = f"mouse_hs1940.{extension}"
    return PinnedFile(f"{folder}/{name}", sha256, f"/usr/share/doc/gemma/example/{name}.gz")


def _fashion_file(stem: str, sha256: str) -> PinnedFile:
    root = f"{_GITHUB}/zalandoresearch/fashion-mnist/b2617bb6d3ffa2e429640350f613e3291e10b141"
    name = f"{stem}-ubyte.gz"
    installed = f"/usr/share/datasets/fashion-mnist/{name}"
    return PinnedFile(f"{root}/data/fashion/{name}", sha256, installed)


_GENOTYPES = _mouse_file("bed", "82ae9049806a896b12547fe892a85465949005bca8f7e855fdb2b0ea558936d2")
_MICE = _mouse_file("fam", "8b23d60fd5f25a004b3725f6f0c66001b3ddc8a58aca07525b005529b0e1f54c")
_IMAGES = _fashion_file(
    "train-images-idx3", "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888"
)
_CLASSES = _fashion_file(
    "train-labels-idx1", "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9"
)
_TEST_IMAGES = _fashion_file(
    "t10k-images-idx3", "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b"
)
_RIBOFLAVIN = PinnedFile(
    f"{_GITHUB}/cran/hdi/3eb71fb52b3c0f5213b1283d5f0317b91f6a133a/data/riboflavin.RData",
    "ff5c2257a46367992cfb329041ffb5fef77663761811fef8c55043c274d8d2c5",
)
_REVIEWS = PinnedFile(
    f"{_GITHUB}/dselivanov/text2vec/0b31bdd81f37baaf0bd2c8113cbaa578450c8730"
    "/data/movie_review.RData",
    "bc0b35a3786d5fee485ed9aa4da1165a13f398c3c1d230f588fb6150d498d221",
)
_CARS = PinnedFile(
    f"{_GITHUB}/intro-stat-learning/ISLP/46fb7dfaa39a41c007c627cc6a90dba3a88e5b2c"
    "/ISLP/data/Auto.csv",
    "387b35512e265608328881d7299f768f8010e21d27acd53e5a07456ea9ee3ff7",
)
_RATINGS = PinnedFile(
    f"{_GITHUB}/lme4/lme4/ca26ec880a328b4b4ad54dacc6e9f53758677c27/data/InstEval.rda",
    "ad7231a53aedc7e4a6dcc5deaec078c8e1845bb8bb3871726030d953797a0f6c",
)


def _r_columns(content: bytes) -> dict[str, Any]:
    """The columns of the one data frame in an R workspace. One may be a matrix."""
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "data.frame": lambda columns, _: columns}
    with warnings.catch_warnings(action="ignore"):  # of each class that it leaves a plain array
        [columns] = rdata.read_rda(io.BytesIO(content), constructor_dict=classes).values()
    return columns


def _standardized(X: Any) -> Matrix:
    return standardize_in_place(solver_layout(X))


def _mice(bed: bytes, fam: bytes) -> Problem:
    y = pd.read_csv(io.BytesIO(fam), sep="\t", header=None)[5].to_numpy()
    # PLINK packs a marker's mice four to a byte: 0, 2 and 3 count alleles, and 1 is unknown.
    packed = np.frombuffer(bed, np.uint8, offset=3).reshape(-1, -(-y.size // 4), 1)
    codes = (packed >> np.arange(0, 8, 2, dtype=np.uint8) & 3).reshape(len(packed), -1)
    measured = np.flatnonzero(np.isfinite(y))
    return _standardized(np.array([2, 0, 1, 0], np.int8)[codes[:, measured]].T), y[measured]


def _riboflavin(workspace: bytes) -> Problem:
    columns = _r_columns(workspace)
    return _standardized(np.array(columns["x"])), columns["y"]


def _reviews(workspace: bytes) -> Problem:
    columns = _r_columns(workspace)
    texts = [text.replace("<br />", " ") for text in columns["review"]]
    X = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(texts)
    return X, np.array([name.rpartition("_")[2] for name in columns["id"]], float)


def _pixels(images: bytes) -> np.ndarray:
    return np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28 * 28)


def _fashion_pixels(images: bytes, classes: bytes) -> Problem:
    is_shirt = np.frombuffer(classes, np.uint8, offset=8) == 6
    return _standardized(_pixels(images)), 2.0 * is_shirt - 1


def _fashion_dictionary(images: bytes, test_images: bytes) -> Problem:
    return _standardized(_pixels(images).T), _pixels(test_images)[0] / 255


def _mpg7(table: bytes) -> Problem:
    cars = pd.read_csv(io.BytesIO(table)).drop(columns="name")
    y = cars.pop("mpg").to_numpy()
    return PolynomialFeatures(7, order="F").fit_transform(minmax_scale(cars, (-1, 1))), y


def _lecture_ratings(workspace: bytes) -> Problem:
    columns = _r_columns(workspace)
    y = columns.pop("y")
    codes = np.column_stack([factor.codes for factor in columns.values()])
    return _standardized(OneHotEncoder(drop="if_binary").fit_transform(codes)), y


@dataclass(frozen=True)
class Recipe:
    build: Callable[..., Problem]  # from the files' contents
    files: tuple[PinnedFile, ...]
    credit: str


_FASHION = "Fashion-MNIST: Xiao, Rasul and Vollgraf, Zalando Research, 2017. MIT licence."
RECIPES = {
    "mice": Recipe(
        _mice, (_GENOTYPES, _MICE), "Valdar et al., 2006, from GEMMA's examples. GPL 3 or later."
    ),
    "riboflavin": Recipe(
        _riboflavin,
        (_RIBOFLAVIN,),
        "DSM, and Bühlmann, Kalisch and Meier, 2014, from the R package hdi. GPL.",
    ),
    "reviews": Recipe(
        _reviews,
        (_REVIEWS,),
        "IMDb reviews gathered by Maas et al., 2011, from the R package text2vec. GPL 2 or later.",
    ),
    "fashion_pixels": Recipe(_fashion_pixels, (_IMAGES, _CLASSES), _FASHION),
    "fashion_dictionary": Recipe(_fashion_dictionary, (_IMAGES, _TEST_IMAGES), _FASHION),
    "mpg7": Recipe(_mpg7, (_CARS,), "StatLib's cars of 1983, from the package ISLP. BSD licence."),
    "lecture_ratings": Recipe(
        _lecture_ratings,
        (_RATINGS,),
        "ETH Zurich's lecture evaluations, from the R package lme4. GPL 2 or later.",
    ),
}


def load_reference(design: str) -> Problem:
    check_choice("design", design, RECIPES)
    recipe = RECIPES[design]
    X, y = recipe.build(*(file.read() for file in recipe.files))
    return solver_layout(X), np.array(y, dtype=float)
