"""The lasso's outer loop: solve on a working set, certify, let the worst violators in, repeat."""

cimport cython
from libc.math cimport INFINITY, log10, sqrt
from libc.string cimport memcpy

from benchmark_lasso._native.active_set cimport ActiveSet
from benchmark_lasso._native.certificate cimport (
    Certificate, certify_members, certify_outsiders, relative_gap,
)
from benchmark_lasso._native.descent cimport CONVERGED, GAVE_UP, Descent
from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport dot
from benchmark_lasso._native.working_set cimport GRAM_LIMIT, WorkingSet, pull, violation_at

# An inner solve aims at this share of `tol`: a violation of x gives a gap of about x.
cdef double INNER_SHARE = 0.3
# While violators are still arriving, descent cuts the violation only by these factors.
cdef double SLACK_WHILE_GROWING = 0.1, SLACK_WHILE_SETTLING = 0.02
cdef double NEARLY_VIOLATED = 0.95
cdef double ROUNDS_PER_DIGIT = 1.25  # of the worst violation, on tall designs
cdef enum:
    PRUNED_ROUNDS = 50  # after these the working set only grows, which rules out cycling


@cython.final
cdef class LassoSolver:
    """Minimises ||r||^2 / 2 + penalty sum_j weights_j |w_j|, keeping its state between calls."""

    cdef readonly Design design
    cdef readonly WorkingSet members
    cdef ActiveSet exact
    cdef Descent descent
    cdef bint used_exact    # the factor, not descent, gave the current coefficients
    cdef bint has_residual  # and it is up to date
    cdef bint has_products  # of all of X with that residual
    cdef int max_rounds
    cdef int ahead          # penalties still to come, this one included
    cdef double objective, last_penalty, penalty_before
    cdef double extrapolation        # the multiple of the path's last step that leads here
    cdef double spent, spent_before  # on exact solves: at this penalty, and at recent ones
    cdef readonly int rounds

    def __cinit__(self, Design design, weights, bint positive, int max_rounds):
        self.design, self.max_rounds = design, max_rounds
        self.members = WorkingSet(design, weights, positive)
        self.exact = ActiveSet(self.members)
        self.descent = Descent(self.members)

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
        cdef Py_ssize_t i, row, following, count = order.shape[0], n = self.design.n
        with nogil:
            for i in range(count):
                row, self.ahead = order[i], count - i
                following = order[min(i + 1, count - 1)]
                gaps[row] = self.solve_one(n * alphas[row], n * alphas[following], tol)
                intercepts[row] = self.members.write(&coefs[row, 0])
                objectives[row] = self.objective / n

    def residual(self, double[::1] out):
        """Write the latest solution's residual r. Returns y'r and a bound on ||X'r||_inf."""
        cdef double reach = self.last_penalty, noise = 2 * self.members.noise()
        cdef int i
        self.need_residual()
        self.design.write_target(&out[0])
        cdef double alignment = dot(&out[0], self.members.residual, self.design.n)
        memcpy(&out[0], self.members.residual, self.design.n * sizeof(double))
        for i in range(self.members.size):
            reach = max(reach, abs(self.members.gradient[i]) + noise * self.members.norm[i])
        for i in range(self.members.screen.n_found):
            reach = max(reach, abs(self.members.screen.value[i]))
        return alignment, reach

    cdef double solve_one(self, double penalty, double upcoming, double tol) except -1 nogil:
        cdef Certificate certificate
        cdef double gap = 1, best_gap = INFINITY, accuracy = max(INNER_SHARE * tol, 1e-16)
        cdef int violated, added, attempt, futile = 0
        cdef bint reached = False
        self.note_last_step(penalty)
        if self.penalty_before:  # along a path, each further reference saves many passes
            self.members.screen.allow(2 * self.design.spare_bytes)
        self.members.admit_all_if_cheaper(1.5 + self.ahead * self.rounds_per_point(), 0)
        if self.members.size:
            reached = self.improve(penalty, accuracy, 0, False)
        self.extrapolation = 0
        for attempt in range(self.max_rounds + 1):
            certificate = certify_members(self.exact, self.used_exact, penalty,
                                          self.residual_norm(), tol)
            self.search(penalty, &certificate, NEARLY_VIOLATED * min(penalty, upcoming))
            violated = certify_outsiders(&certificate, self.members)
            gap = relative_gap(&certificate)
            self.objective = 0.5 * certificate.residual_norm ** 2 + certificate.l1
            if gap <= tol or attempt == self.max_rounds:
                break
            self.rounds += 1
            if violated:
                added = self.grow(penalty, violated, certificate.scale, attempt < PRUNED_ROUNDS)
                reached = self.improve(penalty, accuracy, SLACK_WHILE_GROWING if added < violated
                                       else SLACK_WHILE_SETTLING, False)
            else:
                futile += gap > 0.5 * best_gap
                best_gap = min(best_gap, gap)
                if futile > (2 if self.used_exact else 8):
                    break
                if reached:
                    accuracy *= min(0.5, max(0.5 * tol / gap, 1e-4))
                reached = self.improve(penalty, accuracy, 0, futile > 0)
        if upcoming < penalty:
            self.anticipate(penalty, upcoming)
        return gap

    cdef int anticipate(self, double penalty, double upcoming) except -1 nogil:
        """The strong rule, at half its width where members cost more."""
        cdef double level = penalty - (1 if self.used_exact else 2) * (penalty - upcoming)
        cdef int slot, entered = 0, support = self.members.pick_nonzero(self.members.coef)
        for slot in range(self.members.size):
            entered += self.members.coef[slot] != 0 and self.members.previous[slot] == 0
        self.exact.prune(level)
        # Among near copies the rule passes hundreds of columns, of which one or two will enter.
        return self.members.admit(penalty, level, 4 * entered + 4 + support // 2)

    cdef double rounds_per_point(self) noexcept nogil:
        """What a point on a path costs: a screened pass, and several readings of the members."""
        if self.design.n < 4 * <Py_ssize_t> self.design.p:  # the Gram block is as slow to read
            return 0.3
        return 0.3 + 4 * (self.design.read_cost(self.members.column, self.members.size)
                          / self.design.round_cost)

    cdef int grow(self, double penalty, int violated, double scale, bint prune) except -1 nogil:
        """Admit violators, the worst of which is at `penalty / scale`. Returns how many."""
        cdef int added, support = self.members.pick_nonzero(self.members.coef)
        cdef double rounds = -ROUNDS_PER_DIGIT * log10(max(scale, 1e-3))
        # While nearly all that was admitted is in use, the ranking can be trusted further.
        self.members.growth = 1 + (0.8 * self.members.size < support < 0.1 * self.design.n
                                   and not self.members.tall)
        if prune:
            self.exact.prune(penalty)
        added = self.members.admit(penalty, NEARLY_VIOLATED * penalty, 2 * violated + 4)
        if self.members.tall:
            self.members.admit_all_if_cheaper(max(rounds, 1),
                                              added + max(rounds - 1, 0) * self.members.batch)
        return added

    cdef int need_residual(self) except -1 nogil:
        if not self.has_residual:
            self.has_products = self.members.update_residual()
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

    cdef int search(self, double penalty, const Certificate* certificate,
                    double interest) except -1 nogil:
        cdef double length = certificate.residual_norm, margin = certificate.margin
        cdef const double* residual = self.members.residual
        if self.members.size == 0:
            return self.members.search_target(interest, margin)
        if self.has_residual and self.has_products:
            return self.members.screen.search_known(residual, length, self.members.products,
                                                    interest, margin)
        return self.members.screen.search(residual, length, penalty, margin, interest)

    cdef void note_last_step(self, double penalty) noexcept nogil:
        """Leave in `trend` the change of each coefficient since the penalty before."""
        cdef double last = self.last_penalty
        cdef double ratio = (penalty - last) / (last - self.penalty_before)
        cdef int slot
        self.extrapolation = ratio if self.penalty_before > 0 and 0 < ratio < 2 else 0
        self.penalty_before, self.last_penalty = self.last_penalty, penalty
        self.spent_before, self.spent = 0.5 * (self.spent_before + self.spent), 0
        for slot in range(self.members.size):
            self.members.trend[slot] = self.members.coef[slot] - self.members.previous[slot]
            self.members.previous[slot] = self.members.coef[slot]

    cdef int improve(self, double penalty, double accuracy, double slack,
                     bint stuck) except -1 nogil:
        """Solve on the working set, by whichever method is forecast to cost less.

        Descent may stop at `slack` times the present violation: more columns are yet to come.
        Returns whether it went all the way to `accuracy`.
        """
        cdef int outcome, entering, size = self.members.size
        cdef double violation = self.worst_violation(penalty, &entering)
        cdef double rough = max(accuracy, slack * violation), extrapolation = self.extrapolation
        cdef double price = INFINITY if size > GRAM_LIMIT else 0 if stuck else self.price(entering)
        cdef long solves = self.exact.solves
        if violation <= accuracy and self.has_residual and not (self.rounds or self.penalty_before):
            return True  # a warm start that needs no change
        self.has_residual, self.extrapolation = False, 0
        if price == INFINITY or (price and self.descent.undercuts(price, violation, rough)):
            outcome = self.descent.run(penalty, rough, price, extrapolation)
            if outcome != GAVE_UP or price == INFINITY:
                self.used_exact = False
                self.measure()
                return outcome == CONVERGED and rough == accuracy
        price = self.members.gram_backlog() if self.used_exact else 0
        self.exact.solve(penalty, accuracy)
        price += 2 * (self.exact.solves - solves) * self.exact.pivot_cost(self.exact.size)
        self.used_exact = True
        self.spent += price
        self.descent.forgive(price)
        return True

    cdef double worst_violation(self, double penalty, int* entering) noexcept nogil:
        """Among the members, as a share of the penalty. Also counts those about to leave zero."""
        cdef double level, excess, coef, worst = 0
        cdef int slot
        entering[0] = 0
        for slot in range(self.members.size):
            level, coef = penalty * self.members.weight[slot], self.members.coef[slot]
            excess = violation_at(coef, self.members.gradient[slot], level, self.members.positive)
            level = level or self.members.norm[slot] * self.design.target_norm
            if excess > worst * level:
                worst = excess / level
            entering[0] += coef == 0 and excess > 0
        return worst

    cdef double price(self, int entering) noexcept nogil:
        """The forecast cost of an exact solve."""
        cdef int support = self.members.pick_nonzero(self.members.coef)
        cdef double pivots = 3 + entering, cost = self.exact.setup_cost()
        if self.members.screen.n_open == 0 and self.members.filled == self.members.size:
            return 0  # descent would have to read X again
        if not self.used_exact:
            pivots += 0.1 * support  # descent leaves some that do not belong
            if self.ahead > 1:  # later penalties share the set-up
                cost = (cost / min(self.ahead, 10)
                        + entering * self.design.gram_cost(self.members.column, self.members.size))
        cost += pivots * self.exact.pivot_cost(min(support + entering // 4, self.design.n))
        if self.extrapolation and self.used_exact:
            cost = max(cost, self.spent_before)
        return 0.6 * cost  # an exact solve also saves later rounds

    cdef int measure(self) except -1 nogil:
        cdef int slot
        self.need_residual()
        if not self.has_products:
            return self.design.correlate(self.members.column, self.members.size,
                                         self.members.residual, self.members.gradient)
        for slot in range(self.members.size):
            self.members.gradient[slot] = self.members.products[self.members.column[slot]]
        return 0
