"""Zhang and Huang's (2008) bounds on the size, bias and missed mass of the lasso's model."""

import math
from dataclasses import dataclass

from benchmark_lasso.theory.conditions import HypothesisError
from benchmark_lasso.theory.riesz import RieszBounds


@dataclass(frozen=True)
class SelectionBounds:
    """With at least `probability`, the model's size, bias and zeta_2 are at most these."""

    size: float
    bias: float
    zeta_2: float
    probability: float


@dataclass(frozen=True, kw_only=True)
class ZhangHuang:
    """The theorem for a design with `riesz` bounds and Gaussian noise of level `sigma`.

    The signal has `q` large coefficients; `eta1` and `eta2` bound the rest. Raising `c0` or `a_n`
    buys a higher probability with a larger least penalty.
    """

    n_samples: int
    n_features: int
    riesz: RieszBounds
    q: int
    sigma: float
    eta1: float = 0.0
    eta2: float = 0.0
    c0: float = 1.0
    a_n: float = 0.0

    def __post_init__(self) -> None:
        least = dict(n_samples=1, n_features=1, q=1, sigma=0, eta1=0, eta2=0, c0=0, a_n=0)
        for name, floor in least.items():
            if not floor <= (value := getattr(self, name)) < math.inf:
                raise HypothesisError(f"The theorem needs a finite {name} >= {floor}, not {value}.")
        if self.riesz.probability is None:
            raise HypothesisError("A sampled range does not certify the sparse Riesz condition.")
        if not self.riesz.lower > 0:
            raise HypothesisError(
                f"The sparse Riesz condition fails: some {self.riesz.rank} columns are dependent."
            )

    def constants(self, lmbd: float) -> tuple[float, float, float]:
        """M1, M2 and M3 at the penalty `lmbd`."""
        C = self._condition_number
        r1_squared, r2 = (term / _checked(lmbd) for term in self._small_terms)
        m1 = 2 + 4 * r1_squared + 4 * math.sqrt(C) * r2 + 4 * C
        # M2 is quoted with 1 + sqrt(C) or 1 + sqrt(2C), and M3 with 5/6 or 7/6. The larger of
        # each gives a bound that holds under either reading.
        m2 = r2 * math.sqrt(2 * C) * (1 + math.sqrt(2 * C)) + C * (1 / 2 + 4 * C / 3)
        m3 = r2 * math.sqrt(C) * (1 + 2 * math.sqrt(1 + C)) + 3 * r2**2 / 4
        m3 += C * (7 / 6 + 2 * C / 3)
        return m1, 8 / 3 * (1 / 4 + r1_squared + m2), 8 / 3 * (1 / 4 + r1_squared + m3)

    def lambda_range(self) -> tuple[float, float]:
        """The penalties at which the bounds hold. The range has no upper end."""
        return max(self._rank_floor(), self._noise_floor()), math.inf

    def probability(self) -> float:
        """A lower bound on the chance that all three bounds hold, the design's share included."""
        tail = 2 * self._log_base ** -(1 + self.c0)
        failure = math.expm1(self.n_features * tail) + tail
        return max(0.0, (self.riesz.probability or 0.0) - failure)

    def bounds(self, lmbd: float) -> SelectionBounds:
        """The three bounds at `lmbd`, or a HypothesisError that names what fails."""
        m1, m2, m3 = self.constants(lmbd)
        if lmbd < self._rank_floor():
            raise HypothesisError(
                f"The rank condition M1 q + 1 <= {self.riesz.rank} fails at lambda = {lmbd:.6g}: "
                f"the small coefficients call for lambda >= {self._rank_floor():.6g}."
            )
        if lmbd < self._noise_floor():
            raise HypothesisError(
                f"The noise condition fails: lambda = {lmbd:.6g} is under "
                f"2 sigma sqrt(2 (1 + c0) c_hi n log K) = {self._noise_floor():.6g}."
            )
        unit = lmbd * math.sqrt(self.q / (self.riesz.upper * self.n_samples))
        return SelectionBounds(
            size=m1 * self.q,
            bias=unit * math.sqrt(m2),
            zeta_2=unit * math.sqrt(m3 / (self.riesz.lower * self.n_samples)),
            probability=self.probability(),
        )

    def rate(self, lmbd: float) -> float:
        """The order of the bias, and of sqrt(n) zeta_2, for a rate-consistent selector."""
        threshold = _checked(lmbd) * math.sqrt(self.q / self.n_samples)
        return max(math.sqrt(self.eta1 * lmbd), self.eta2, threshold)

    @property
    def _condition_number(self) -> float:
        return self.riesz.upper / self.riesz.lower

    @property
    def _log_base(self) -> float:
        return float(max(self.n_features, self.a_n))

    @property
    def _small_terms(self) -> tuple[float, float]:
        """r1^2 and r2, each times lambda."""
        scale = self.riesz.upper * self.n_samples / self.q
        return scale * self.eta1, math.sqrt(scale) * self.eta2

    def _noise_floor(self) -> float:
        variance = (1 + self.c0) * self.riesz.upper * self.n_samples * math.log(self._log_base)
        return 2 * self.sigma * math.sqrt(2 * variance)

    def _rank_floor(self) -> float:
        """The least lambda with M1(lambda) q + 1 <= rank."""
        C = self._condition_number
        first, second = self._small_terms
        excess = 4 * (first + math.sqrt(C) * second)
        room = (self.riesz.rank - 1) / self.q - (2 + 4 * C)
        if room < 0 or (room == 0 and excess > 0):
            raise HypothesisError(
                f"The rank condition fails at every lambda: with q = {self.q} and C = {C:.4g} it "
                f"needs a sparse Riesz rank above (2 + 4C) q + 1 = {(2 + 4 * C) * self.q + 1:.6g}, "
                f"and the rank is {self.riesz.rank}."
            )
        return excess / room if excess else 0.0


def _checked(lmbd: float) -> float:
    if not 0 < lmbd < math.inf:
        raise ValueError(f"lmbd must be positive and finite, not {lmbd}.")
    return lmbd
