"""Textbook methods that touch X only through products. Each yields its iterates without end."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from .centring import Centred

Prox = Callable[[np.ndarray, float], np.ndarray]
Product = Callable[[np.ndarray], np.ndarray]


def soft_threshold(values: np.ndarray, level: float) -> np.ndarray:
    return values - np.clip(values, -level, level)


def project_on_l1_ball(values: np.ndarray, radius: float) -> np.ndarray:
    sizes = np.sort(np.abs(values))[::-1]
    level = np.max((np.cumsum(sizes) - radius) / np.arange(1, len(sizes) + 1))
    return soft_threshold(values, max(level, 0.0))


def fista(data: Centred, prox: Prox) -> Iterator[np.ndarray]:
    """Accelerated proximal gradient on least squares, with backtracking and gradient restarts."""
    coef = ahead = np.zeros(data.X.shape[1])
    fit = fit_ahead = np.zeros(len(data.y))
    lipschitz, momentum = data.norms().max() ** 2 or 1.0, 1.0
    while True:
        descent = data.correlate(data.y - fit_ahead)
        while True:
            new = prox(ahead + descent / lipschitz, 1 / lipschitz)
            move = new - ahead
            fit_move = data.predict(move)
            if not fit_move @ fit_move > lipschitz * (move @ move):
                break
            lipschitz *= 1.5
        if move @ (new - coef) < 0:
            momentum = 1.0
        previous, momentum = momentum, (1 + np.sqrt(1 + 4 * momentum**2)) / 2
        weight, new_fit = (previous - 1) / momentum, fit_ahead + fit_move
        ahead, fit_ahead = new + weight * (new - coef), new_fit + weight * (new_fit - fit)
        coef, fit = new, new_fit
        yield coef


def matching_pursuit(data: Centred, lmbd: float) -> Iterator[np.ndarray]:
    """Step along the column with the largest soft-thresholded correlation, until none is left."""
    norms = data.norms()
    norms[norms == 0] = np.inf
    coef, residual = np.zeros(len(norms)), data.y.copy()
    while (gains := soft_threshold(data.correlate(residual), lmbd) / norms).any():
        best = np.abs(gains).argmax()
        coef[best] += gains[best] / norms[best]
        residual -= gains[best] / norms[best] * data.columns([best])[:, 0]
        yield coef


def dantzig_primal_dual(data: Centred, lmbd: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    def gram(vector: np.ndarray) -> np.ndarray:
        return data.correlate(data.predict(vector))

    def prox(dual: np.ndarray, step: float) -> np.ndarray:
        return soft_threshold(dual, step * lmbd)

    target = data.correlate(data.y)
    return _chambolle_pock(gram, gram, _squared_norm(data), target, 1.0, prox)


def sqrt_lasso_primal_dual(data: Centred, lmbd: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    def prox(dual: np.ndarray, step: float) -> np.ndarray:
        return dual / max(np.linalg.norm(dual), 1.0)

    norm = np.sqrt(_squared_norm(data))
    return _chambolle_pock(data.predict, data.correlate, norm, data.y, lmbd, prox)


def _chambolle_pock(
    forward: Product, adjoint: Product, norm: float, target: np.ndarray, penalty: float, prox: Prox
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The saddle point of penalty |w|_1 + u'(target - Kw) - h(u), where `prox` is that of h.

    It restarts from the average of ever longer epochs, and then rebalances the two step sizes by
    how far each side moved (Applegate et al. 2021).
    """
    dual = np.zeros(len(target))
    coef = np.zeros_like(adjoint(dual))
    balance = np.abs(target).max() / (penalty or 1.0) or 1.0
    epoch = 20
    while True:
        start = coef, dual
        coef_sum, dual_sum = np.zeros_like(coef), np.zeros_like(dual)
        primal_step, dual_step = 0.95 * balance / norm, 0.95 / (balance * norm)
        for _ in range(epoch):
            new = soft_threshold(coef + primal_step * adjoint(dual), primal_step * penalty)
            dual = prox(dual + dual_step * (target - forward(2 * new - coef)), dual_step)
            coef = new
            coef_sum += coef
            dual_sum += dual
            yield coef, dual
        coef, dual = coef_sum / epoch, dual_sum / epoch
        yield coef, dual
        moved = np.linalg.norm(coef - start[0]), np.linalg.norm(dual - start[1])
        if min(moved) > 0:
            balance = np.sqrt(balance * moved[0] / moved[1])
        epoch += epoch // 5


def _squared_norm(data: Centred) -> float:
    """The largest eigenvalue of X'X, to the percent or so that the step sizes leave as slack."""
    norms = data.norms()
    if len(norms) < 3 or not norms.any():
        return float(norms @ norms) or 1.0
    unit = norms.max() ** 2
    gram = LinearOperator(
        (len(norms),) * 2, lambda v: data.correlate(data.predict(v)) / unit, dtype=float
    )
    start = np.random.default_rng(0).standard_normal(len(norms))
    return float(unit * eigsh(gram, k=1, tol=1e-2, v0=start, ncv=min(len(norms), 8))[0][0])
