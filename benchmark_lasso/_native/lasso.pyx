"""The lasso's outer loop: solve on a working set, certify, let the worst violators in, repeat."""

cimport cython
from libc.math cimport INFINITY, copysign, sqrt
from libc.string cimport memcpy

from benchmark_lasso._native.active_set cimport ActiveSet
from benchmark_lasso._native.certificate cimport (
    Certificate, certify_members, certify_outsiders, relative_gap,
)
from benchmark_lasso._native.descent cimport Descent
from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport dot
from benchmark_lasso._native.working_set cimport GRAM_LIMIT, WorkingSet, pull

import os
cdef double T[16]
def tune(int i, double v):
    T[i] = v
for _i, _v in enumerate([1.0, 1.0, 0.9, 0.1, 0.3, 1.0, 0.3, 2.0, 0.02, 4, 0, 0, 0.4]):
    T[_i] = _v


@cython.final
cdef class LassoSolver:
    """Minimises ||r||^2 / 2 + penalty sum_j weights_j |w_j|, keeping its state between calls."""

    cdef readonly Design design
    cdef readonly WorkingSet members
    cdef readonly ActiveSet exact
    cdef readonly Descent descent
    cdef bint used_exact    # the factor, not descent, gave the current coefficients
    cdef bint has_residual  # and it is up to date
    cdef int max_rounds
    cdef int ahead          # penalties still to come, this one included
    cdef double objective, last_penalty, penalty_before, extrapolation
    cdef readonly int rounds

    def __cinit__(self, Design design, weights, bint positive, int max_rounds):
        self.design, self.max_rounds = design, max_rounds
        self.members = WorkingSet(design, weights, positive)
        self.exact = ActiveSet(self.members)
        self.descent = Descent(self.members)
        self.members.batch = <int> max(T[9] + T[0] * sqrt(design.p), min(T[10] * design.p, T[11] * design.n))
        self.members.screen.share = T[12]
        self.members.growth, self.members.spare = T[1], T[6]

    def start_from(self, const double[::1] coef):
        """Precondition: nothing has been solved yet."""
        cdef int j
        for j in range(self.design.p):
            if pull(coef[j], self.members.positive) > 0 and self.members.screen.is_open(j):
                self.members.add(j, 0)
                self.members.coef[self.members.size - 1] = coef[j]
        self.design.hold(self.members.column, self.members.size)
        self.measure()
        if not self.residual_norm() < self.design.target_norm:  # worse than starting from zero
            for j in range(self.members.size):
                self.members.coef[j], self.members.keep[j] = 0, False
            self.members.retain()
            self.has_residual = False

    def solve(self, const double[::1] alphas, const Py_ssize_t[:] order, double tol,
              double[:, ::1] coefs, double[::1] intercepts, double[::1] objectives,
              double[::1] gaps):
        """Solve for each penalty n alpha, taken in `order`. `coefs` must hold zeros."""
        cdef Py_ssize_t i, row, count = order.shape[0], n = self.design.n
        with nogil:
            for i in range(count):
                row, self.ahead = order[i], count - i
                gaps[row] = self.solve_one(n * alphas[row], n * alphas[order[min(i + 1, count - 1)]],
                                           tol)
                intercepts[row] = self.members.write(&coefs[row, 0])
                objectives[row] = self.objective / n

    def residual(self, double[::1] out):
        """Write the latest solution's residual r. Returns y'r and a bound on ||X'r||_inf."""
        cdef double reach = self.last_penalty, noise = 2 * self.members.noise()
        cdef int i
        self.need_residual()
        memcpy(&out[0], self.members.residual, self.design.n * sizeof(double))
        for i in range(self.members.size):
            reach = max(reach, abs(self.members.gradient[i]) + noise * self.members.norm[i])
        for i in range(self.members.screen.n_found):
            reach = max(reach, abs(self.members.screen.value[i]))
        return dot(self.design.target, self.members.residual, self.design.n), reach

    cdef double solve_one(self, double penalty, double upcoming, double tol) except -1 nogil:
        cdef Certificate certificate
        cdef double gap = 1, accuracy = T[4] * tol
        cdef int violated, added, attempt, futile = 0
        cdef bint reached = False
        self.note_last_step(penalty)
        if self.members.admit_all_if_cheaper(self.ahead + 1):
            self.descent.pace = INFINITY
        if self.members.size:
            reached = self.improve(penalty, accuracy, 0)
        self.extrapolation = 0
        for attempt in range(self.max_rounds + 1):
            certificate = certify_members(self.exact, self.used_exact, penalty,
                                          self.residual_norm(), tol)
            self.search(penalty, certificate.margin, T[2] * min(penalty, upcoming))
            violated = certify_outsiders(&certificate, self.members)
            gap = relative_gap(&certificate)
            self.objective = 0.5 * certificate.residual_norm ** 2 + certificate.l1
            if gap <= tol or attempt == self.max_rounds:
                break
            self.rounds += 1
            if violated:
                if attempt < 50:  # after that the set only grows, which rules out cycling
                    self.exact.prune(penalty)
                added = self.members.admit(penalty, T[2] * penalty, <int> (T[7] * violated) + 4)
                reached = self.improve(penalty, accuracy, T[3] if added < violated else T[8])
            else:
                futile += self.used_exact or accuracy < 1e-17
                if futile > 2:
                    break
                if reached:
                    accuracy *= min(0.5, max(0.5 * tol / gap, 1e-4))
                reached = self.improve(penalty, accuracy, 0)
        if upcoming < penalty:
            self.exact.prune(penalty)
            self.members.admit(penalty, 2 * upcoming - penalty, self.design.p)
        return gap

    cdef int need_residual(self) except -1 nogil:
        if not self.has_residual:
            self.members.update_residual()
            self.has_residual = True
        return 0

    cdef double residual_norm(self) except -1 nogil:
        cdef double total = self.design.target_norm ** 2, square
        cdef int size = self.members.size
        if size == 0:
            return self.design.target_norm
        if self.used_exact and self.members.screen.n_open == 0:
            # Nothing needs the residual, unless this difference has lost its digits.
            square = total - (dot(self.members.coef, self.members.xty, size)
                              + dot(self.members.coef, self.members.gradient, size))
            if square > 1e23 * self.members.noise() ** 2:
                return sqrt(square)
        self.need_residual()
        return sqrt(dot(self.members.residual, self.members.residual, self.design.n))

    cdef int search(self, double penalty, double margin, double interest) except -1 nogil:
        if self.members.size == 0:
            self.need_residual()
            return self.members.screen.search_target(interest, margin)
        return self.members.screen.search(self.members.residual, penalty, margin, interest)

    cdef void note_last_step(self, double penalty) noexcept nogil:
        """Leave in `trend` the change of each coefficient since the penalty before."""
        cdef double ratio = (penalty - self.last_penalty) / (self.last_penalty - self.penalty_before)
        cdef int slot
        self.extrapolation = ratio if self.penalty_before > 0 and 0 < ratio < 2 else 0
        self.penalty_before, self.last_penalty = self.last_penalty, penalty
        for slot in range(self.members.size):
            self.members.trend[slot] = self.members.coef[slot] - self.members.previous[slot]
            self.members.previous[slot] = self.members.coef[slot]

    cdef int improve(self, double penalty, double accuracy, double slack) except -1 nogil:
        """Solve on the working set, by whichever method is forecast to cost less.

        Descent may stop at `slack` times the present violation: more columns are yet to come.
        Returns whether it went all the way to `accuracy`.
        """
        cdef int slot, entering = 0, support = 0, size = self.members.size
        cdef double level, excess, coef, violation = 0, price = INFINITY, rough
        cdef double extrapolation = self.extrapolation
        self.extrapolation = 0
        for slot in range(size):
            level, coef = penalty * self.members.weight[slot], self.members.coef[slot]
            if coef:
                excess = abs(self.members.gradient[slot] - copysign(level, coef))
            else:
                excess = pull(self.members.gradient[slot], self.members.positive) - level
            level = level or self.members.norm[slot] * self.design.target_norm
            if excess > violation * level:
                violation = excess / level
            support += coef != 0
            entering += coef == 0 and excess > 0
        if size <= GRAM_LIMIT:
            price = self.exact.setup_cost()
            if not self.used_exact and self.ahead > 1:  # later penalties share the set-up
                price = (price / min(self.ahead, 10)
                         + entering * self.design.gram_cost(self.members.column, size))
            support = min(support + entering // 4, self.design.n)
            price += (3 + entering) * self.exact.pivot_cost(support)
            price *= T[5]
        rough = max(accuracy, max(slack, 1e-5) * violation, 1e-16)
        self.has_residual = False
        if price == INFINITY or (self.descent.expected_cost(violation, rough) < price
                                 and self.design.hold(self.members.column, size)):
            if self.descent.run(penalty, rough, price, extrapolation) or price == INFINITY:
                self.used_exact = False
                self.measure()
                return rough <= accuracy or rough <= 1e-16
        self.exact.solve(penalty, accuracy)
        self.used_exact = True
        return True

    cdef int measure(self) except -1 nogil:
        self.need_residual()
        return self.design.correlate(self.members.column, self.members.size, self.members.residual,
                                     self.members.gradient)
