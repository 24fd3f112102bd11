"""A solver plugin to copy. Try it with `benchmark-lasso check-solver my_solver.py`."""
# ruff: noqa: ANN001, ANN201

import numpy as np
from benchopt import BaseSolver
from scipy import sparse


class Solver(BaseSolver):
    """Proximal gradient descent on ||y - Xw - b||^2 / 2 + lmbd * ||w||_1."""

    name = "my-solver"
    sampling_strategy = "iteration"  # run(n_iter) is called with growing n_iter

    def skip(self, X, y, lmbd, fit_intercept):
        return (True, "needs a dense X") if sparse.issparse(X) else (False, None)

    def set_objective(self, X, y, lmbd, fit_intercept):
        self.X, self.y, self.lmbd, self.fit_intercept = X, y, lmbd, fit_intercept

    def run(self, n_iter):  # start from zero, and leave X and y unchanged
        X = self.X - self.X.mean(axis=0) if self.fit_intercept else self.X
        step, w = 1 / np.linalg.norm(X, 2) ** 2, np.zeros(X.shape[1])
        for _ in range(n_iter):
            w += step * (X.T @ (self.y - X @ w))
            w = np.sign(w) * np.maximum(np.abs(w) - step * self.lmbd, 0)
        self.beta = np.append(w, np.mean(self.y - self.X @ w)) if self.fit_intercept else w

    def get_result(self):
        return dict(beta=self.beta)  # the intercept comes last, if there is one
