"""Real designs built from the data that ships inside scikit-learn. docs/datasets.md has credits."""

from collections.abc import Callable
from functools import partial

import numpy as np
lazy from sklearn import datasets
lazy from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, minmax_scale

from benchmark_lasso.data.parameters import check_choice
from benchmark_lasso.tables.matrix import Matrix, solver_layout
from benchmark_lasso.tables.scaling import standardize_in_place

Problem = tuple[Matrix, np.ndarray]


def _diabetes() -> Problem:
    X, y = datasets.load_diabetes(return_X_y=True)
    return X, y - y.mean()


def _cancer() -> Problem:
    X, benign = datasets.load_breast_cancer(return_X_y=True)
    return X, 2.0 * benign - 1


def _polynomial(load: Callable[[], Problem], degree: int) -> Problem:
    X, y = load()
    expansion = PolynomialFeatures(degree, include_bias=False, order="F")
    monomials = expansion.fit_transform(minmax_scale(X, (-1, 1)))
    # A two-valued column is now +-1, so its powers would only repeat other monomials.
    two_valued = [np.unique(column).size == 2 for column in X.T]
    distinct = (expansion.powers_[:, two_valued] <= 1).all(axis=1)
    return standardize_in_place(solver_layout(monomials[:, distinct])), y


def _digits_dictionary() -> Problem:
    images = datasets.load_digits().data
    images = images / np.linalg.norm(images, axis=1, keepdims=True)
    return images[1:].T, images[0]


def _digits_onehot(pairs: bool) -> Problem:
    """One column for each grey level of each pixel, or of each pair of neighbouring pixels."""
    digits = datasets.load_digits()
    levels = digits.data.astype(int)
    if pairs:
        images = digits.images.astype(int)
        across = 17 * images[:, :, :-1] + images[:, :, 1:]
        down = 17 * images[:, :-1] + images[:, 1:]
        levels = np.hstack([across.reshape(len(images), -1), down.reshape(len(images), -1)])
    # The dropped level is blank paper, which would make dense columns.
    return OneHotEncoder(drop="first").fit_transform(levels), digits.target - digits.target.mean()


def _photo_patches() -> Problem:
    """Predict a pixel from the others in its 11 x 11 patch, for every other row and column."""
    grey = datasets.load_sample_image("china.jpg").mean(axis=2) / 255
    patches = np.lib.stride_tricks.sliding_window_view(grey - grey.mean(), (11, 11))[::2, ::2]
    pixels = patches.transpose(2, 3, 0, 1).reshape(121, -1)
    return np.delete(pixels, 60, axis=0).T, pixels[60].copy()


DESIGNS: dict[str, Callable[[], Problem]] = {
    "diabetes": _diabetes,
    **{f"diabetes_poly{d}": partial(_polynomial, _diabetes, d) for d in range(2, 8)},
    **{f"cancer_poly{d}": partial(_polynomial, _cancer, d) for d in range(2, 5)},
    "digits_dictionary": _digits_dictionary,
    "digits_onehot": partial(_digits_onehot, pairs=False),
    "digits_pairs": partial(_digits_onehot, pairs=True),
    "photo_patches": _photo_patches,
}


def load_bundled(design: str) -> Problem:
    check_choice("design", design, DESIGNS)
    X, y = DESIGNS[design]()
    return solver_layout(X), y
