"""The lasso's outer loop: solve on a working set, certify, let the worst violators in, repeat."""

cimport cython
from libc.math cimport INFINITY, log10, sqrt
from libc.string cimport memcpy

from benchmark_lasso._native.kernels.vector cimport dot
from benchmark_lasso._native.lasso.certificate cimport (
    Certificate, certify_members, certify_outsiders, objective_of, relative_gap,
)
from benchmark_lasso._native.lasso.subproblem cimport ACTIVE_SET, DESCENT, Subproblem
from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.outcome cimport CERTIFIED, OUT_OF_DIGITS, OUT_OF_ROUNDS
from benchmark_lasso._native.runtime.arrays cimport doubles_of
from benchmark_lasso._native.working.screen cimport Query, dual_size, value_error
from benchmark_lasso._native.working.working_set cimport WorkingSet

# An inner solve aims at this share of `tol`: a violation of x gives a gap of about x.
cdef double INNER_SHARE = 0.3
# While violators are still arriving, descent cuts the violation only by these factors.
cdef double SLACK_WHILE_GROWING = 0.1, SLACK_WHILE_SETTLING = 0.02
cdef double NEARLY_VIOLATED = 0.95
cdef double CLEARLY_VIOLATED = 1.02
cdef double ROUNDS_PER_DIGIT = 1.25  # of the worst violation, on tall designs
cdef double PASSES_PER_DIGIT = 3     # and on others
cdef double PASSES_PER_POINT = 0.3   # of a path, once the screen has saved what it can
cdef double READINGS_PER_POINT = 4   # of the members
# Continuation: each step's share of the penalty before, the lowest in all, and their accuracy.
cdef double FIRST_STEP = 5e-3, NEXT_STEP = 0.2, LAST_STEP = 1e-10, STEP_TOL = 0.1
cdef enum:
    FUTILE_EXACT_SOLVES = 2
    FUTILE_DESCENTS = 8
    WELL_POSED_ROWS = 4  # per column: continuation would only add rounds
    PRUNED_ROUNDS = 50   # after these the working set only grows, which rules out cycling


@cython.final
cdef class LassoSolver:
    """Minimises ||r||^2 / 2 + sum_j weights_j (penalty |w_j| + ridge w_j^2 / 2).

    The penalty is n alpha l1_ratio, and the ridge is the rest of n alpha. The state is kept between
    calls.
    """

    cdef readonly Design design
    cdef readonly WorkingSet members
    cdef readonly int rounds
    cdef Subproblem inner
    cdef double l1_ratio
    cdef int max_rounds

    # Of the present coefficients.
    cdef Certificate certificate
    cdef double gap
    cdef int violators  # outside the working set

    def __cinit__(self, Design design, weights, bint positive, double l1_ratio, int max_rounds):
        self.design, self.l1_ratio, self.max_rounds = design, l1_ratio, max_rounds
        self.members = WorkingSet.__new__(WorkingSet, design, weights, positive)
        self.inner = Subproblem.__new__(Subproblem, self.members)

    def force(self, method):
        """For tests: use one method on every working set."""
        self.inner.method = {"active set": ACTIVE_SET, "descent": DESCENT}[method]

    def start_from(self, coefs):
        """Precondition: nothing has been solved yet."""
        cdef const double* coef = doubles_of(coefs, self.design.p)
        cdef const double* factor = self.design.matrix.factor
        cdef int j
        for j in range(self.design.p):
            if dual_size(coef[j], self.members.positive) > 0 and self.members.screen.is_open(j):
                self.members.add(j, 0)
                self.members.coef[self.members.size - 1] = coef[j] / (factor[j] if factor else 1)
        self.design.hold(self.members.column, self.members.size)
        self.members.measure_gradient()
        if not self.residual_norm() < self.members.target_norm:  # worse than starting from zero
            for j in range(self.members.size):
                self.members.coef[j], self.members.keep[j] = 0, False
            self.members.retain()
            self.members.has_residual = False

    def solve(self, alphas, double tol, int max_support, coefs, results):
        """Solve for each alpha in turn, until the support exceeds its limit. Returns how many.

        `coefs` must hold zeros. `results` gets rows of intercepts, objectives, gaps and statuses.
        """
        cdef Py_ssize_t i = -1, count = len(alphas), n = self.design.n, p = self.design.p
        cdef const double* alpha = doubles_of(alphas, count)
        cdef double* coef = doubles_of(coefs, count * p)
        cdef double* result = doubles_of(results, 4 * count)
        with nogil:
            for i in range(count):
                self.approach(n * alpha[i])
                result[3 * count + i] = self.solve_one(
                    n * alpha[i], n * alpha[min(i + 1, count - 1)], tol, count - i)
                result[i] = self.members.write(coef + i * p)
                result[count + i] = objective_of(&self.certificate) / n
                result[2 * count + i] = self.gap
                if max_support < p and self.support() > max_support:
                    break
        return i + 1

    def residual(self, out):
        """Write the latest solution's residual r. Returns y'r and a bound on ||X'r||_inf."""
        cdef double* vector = doubles_of(out, self.design.n)
        cdef double reach = self.inner.penalty, noise = 2 * self.members.noise()
        cdef int i
        self.members.update_residual()
        self.design.write_target(vector)
        cdef double alignment = dot(vector, self.members.residual, self.design.n)
        memcpy(vector, self.members.residual, self.design.n * sizeof(double))
        for i in range(self.members.size):
            reach = max(reach, abs(self.members.gradient[i]) + noise * self.members.norm[i])
        for i in range(self.members.screen.n_found):
            reach = max(reach, abs(self.members.screen.value[i])
                        + value_error(self.members.screen, self.members.screen.found[i]))
        return alignment, reach

    def correlations(self, out):
        """Write X'r for the latest solution."""
        cdef double* products = doubles_of(out, self.design.p)
        cdef int slot
        with nogil:
            if self.design.has_rows:
                self.members.update_residual()
                self.design.correlate(NULL, self.design.p, self.members.residual, products)
            for slot in range(self.members.size):
                products[self.members.column[slot]] = self.members.gradient[slot]

    cdef int approach(self, double strength) except -1 nogil:
        """Continuation: come down to a tiny penalty by steps, each solved roughly.

        Otherwise any n columns would fit y, and the right ones would have to be found by swaps.
        """
        cdef double rows_per_column = self.design.n / <double> self.design.p
        if self.l1_ratio == 0 or rows_per_column >= (WELL_POSED_ROWS if strength else 1):
            return 0
        cdef double step = self.solved_penalty() / self.l1_ratio, least = LAST_STEP * step
        step *= NEXT_STEP if self.members.size else FIRST_STEP
        while step > max(2 * strength, least) and self.members.screen.n_open:
            self.solve_one(step, step, STEP_TOL, 1)
            step *= NEXT_STEP
        return 0

    cdef double solved_penalty(self) noexcept nogil:
        """The penalty that the present coefficients are closest to solving."""
        cdef const double* weights = self.members.screen.weights
        cdef double largest = 0
        cdef int j
        if self.members.size:
            return self.inner.penalty or self.members.highest_level()
        if weights == NULL:
            return self.design.target.largest_xty
        for j in range(self.design.p):
            if weights[j]:
                largest = max(largest, abs(self.design.target.xty[j]) / weights[j])
        return largest

    cdef int solve_one(self, double strength, double next_strength, double tol,
                       int ahead) except -1 nogil:
        """Solve at n alpha = `strength`, with `ahead` solves to come. Returns a Status."""
        cdef double penalty = self.l1_ratio * strength, upcoming = self.l1_ratio * next_strength
        cdef double slack, best_gap = INFINITY, accuracy = max(INNER_SHARE * tol, 1e-16)
        cdef int added, done = 0, futile = 0
        self.inner.move_to(penalty, strength - penalty, ahead)
        self.plan(ahead)
        cdef bint accurate = self.resume(accuracy)
        while self.certify(tol, upcoming) > tol:
            if done == self.max_rounds:
                return OUT_OF_ROUNDS
            done += 1
            self.rounds += 1
            added = self.grow(done <= PRUNED_ROUNDS) if self.violators else 0
            if added:
                slack = SLACK_WHILE_GROWING if added < self.violators else SLACK_WHILE_SETTLING
                accurate = self.inner.solve(accuracy, slack, False)
                continue
            futile += self.gap > 0.5 * best_gap
            best_gap = min(best_gap, self.gap)
            if futile > (FUTILE_EXACT_SOLVES if self.inner.used_exact else FUTILE_DESCENTS):
                return OUT_OF_DIGITS
            if accurate:
                accuracy *= min(0.5, max(0.5 * tol / self.gap, 1e-4))
            accurate = self.inner.solve(accuracy, 0, futile > 0)
        if upcoming < penalty:
            self.anticipate(upcoming)
        return CERTIFIED

    cdef int plan(self, int ahead) except -1 nogil:
        """Forecast the rounds to come, and invest in what would make them cheaper."""
        cdef double per_point = PASSES_PER_POINT
        if self.inner.last_penalty:  # along a path, each further reference saves many passes
            self.members.screen.allow(2 * self.design.spare_bytes)
        if self.design.n >= 2 * <Py_ssize_t> self.design.p:  # else a Gram block is as slow to read
            per_point += READINGS_PER_POINT / self.design.round_cost * self.design.read_cost(
                self.members.column, self.members.size)
        return self.members.admit_all_if_cheaper(1.5 + ahead * per_point, 0)

    cdef int resume(self, double accuracy) except -1 nogil:
        """Solve on the members that earlier solves left. Returns whether it reached `accuracy`."""
        cdef int entering
        if self.members.size == 0:
            return False
        if self.members.has_residual and not (self.rounds or self.inner.last_penalty) and (
            self.inner.worst_violation(&entering) <= accuracy
        ):
            return True  # a warm start that needs no change
        return self.inner.solve(accuracy, 0, False)

    cdef double certify(self, double tol, double upcoming) except -1 nogil:
        """Look for violators among all columns. Returns the relative duality gap."""
        cdef double penalty = self.inner.penalty, length = self.residual_norm()
        self.certificate = certify_members(self.inner.exact, self.inner.used_exact, penalty, length,
                                           tol)
        cdef Query query = Query(self.members.residual, length, penalty, self.certificate.margin,
                                 NEARLY_VIOLATED * min(penalty, upcoming),
                                 (CLEARLY_VIOLATED + 2 * tol) * penalty)
        if self.members.size == 0:
            self.members.search_target(query.interest, query.margin)
        elif self.members.has_residual and self.members.has_products:
            self.members.screen.search_known(query, self.members.products)
        else:
            self.members.screen.search(query)
        self.violators = certify_outsiders(&self.certificate, self.members)
        self.gap = relative_gap(&self.certificate)
        return self.gap

    cdef int grow(self, bint prune) except -1 nogil:
        """Admit the worst violators. Returns how many."""
        cdef double penalty = self.inner.penalty
        cdef double digits = -log10(max(self.certificate.scale, 1e-3))
        cdef double rounds = ROUNDS_PER_DIGIT * digits
        cdef int added, support = self.support()
        self.members.screen.passes_ahead = (PASSES_PER_DIGIT * digits
                                            + PASSES_PER_POINT * self.inner.ahead)
        # While nearly all that was admitted is in use, the ranking can be trusted further.
        self.members.growth = 1 + (0.8 * self.members.size < support < 0.1 * self.design.n
                                   and not self.members.tall)
        if prune:
            self.inner.exact.prune(penalty)
        added = self.members.admit(penalty, NEARLY_VIOLATED * penalty, 2 * self.violators + 4)
        if self.members.tall:
            self.members.admit_all_if_cheaper(max(rounds, 1),
                                              added + max(rounds - 1, 0) * self.members.batch)
        return added

    cdef int anticipate(self, double upcoming) except -1 nogil:
        """The strong rule, at half its width where members cost more."""
        cdef double penalty = self.inner.penalty
        cdef double level = penalty - (1 if self.inner.used_exact else 2) * (penalty - upcoming)
        cdef int slot, entered = 0, support = self.support()
        for slot in range(self.members.size):
            entered += (self.members.coef[slot] != 0) & (self.members.previous[slot] == 0)
        self.inner.exact.prune(level)
        # Among near copies the rule passes hundreds of columns, of which one or two will enter.
        return self.members.admit(penalty, level, 4 * entered + 4 + support // 2)

    cdef inline int support(self) noexcept nogil:
        return self.members.pick_nonzero(self.members.coef)

    cdef double residual_norm(self) except -1 nogil:
        cdef double total = self.members.target_norm ** 2, square
        cdef int size = self.members.size
        if size == 0:
            return self.members.target_norm
        if self.inner.used_exact and self.members.screen.n_open == 0:
            # Nothing needs the residual, unless this difference has lost its digits.
            square = total - (dot(self.members.coef, self.members.xty, size)
                              + dot(self.members.coef, self.members.gradient, size)
                              + self.members.ridge_term())
            if square > 1e23 * self.members.noise() ** 2:
                return sqrt(square)
        self.members.update_residual()
        return sqrt(dot(self.members.residual, self.members.residual, self.design.n))
