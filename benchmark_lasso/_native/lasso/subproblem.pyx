"""The lasso on the working set alone, by whichever method is forecast to cost less."""

cimport cython
from libc.math cimport INFINITY

from benchmark_lasso._native.lasso.active_set cimport ActiveSet
from benchmark_lasso._native.lasso.descent cimport CONVERGED, GAVE_UP, Descent
from benchmark_lasso._native.matrix.design cimport GRAM_LIMIT
from benchmark_lasso._native.working.copies cimport merge_copies
from benchmark_lasso._native.working.working_set cimport WorkingSet, violation_at

cdef double STRAYS = 0.1          # of descent's support, which does not belong there
cdef double EXACT_DISCOUNT = 0.6  # an exact solve also saves later rounds
cdef double FEW_COPIES = 0.1      # of the members: not worth seeking again for a while
cdef enum:
    LEAST_PIVOTS = 3
    SUSPECT_SWEEPS = 60     # if descent needs more, near copies may be the cause
    SHARING_PENALTIES = 20  # the most that are counted on to share a factorisation


@cython.final
cdef class Subproblem:
    def __cinit__(self, WorkingSet members):
        self.members, self.pivots_per_entry = members, 1
        self.exact = ActiveSet.__new__(ActiveSet, members)
        self.descent = Descent.__new__(Descent, members)

    cdef void move_to(self, double penalty, double ridge, int ahead) noexcept nogil:
        """Also leaves in `trend` the change of each coefficient since the penalty before."""
        cdef double ratio = (penalty - self.penalty) / (self.penalty - self.last_penalty)
        cdef int slot
        self.extrapolation = ratio if self.last_penalty > 0 and 0 < ratio < 2 else 0
        self.last_penalty, self.penalty, self.ahead = self.penalty, penalty, ahead
        self.spent_before, self.spent = 0.5 * (self.spent_before + self.spent), 0
        for slot in range(self.members.size):
            self.members.trend[slot] = self.members.coef[slot] - self.members.previous[slot]
            self.members.previous[slot] = self.members.coef[slot]
        self.members.set_ridge(ridge)

    cdef int solve(self, double accuracy, double slack, bint stuck) except -1 nogil:
        """Cut each violation to `accuracy` of its penalty. Returns whether it went all the way.

        Descent may stop at `slack` times the present violation: more columns are yet to come.
        """
        cdef int outcome, entering
        cdef double violation = self.worst_violation(&entering)
        cdef double rough = max(accuracy, slack * violation), extrapolation = self.extrapolation
        cdef double budget = self.exact_cost(entering, stuck), trial
        self.extrapolation = 0
        if budget < INFINITY and not (budget and self.descent.undercuts(budget, violation, rough)):
            return self.solve_exactly(accuracy, entering)
        if self.members.size > 2 * self.copies_sought_at and not self.members.ridge:
            trial = SUSPECT_SWEEPS * self.descent.copies.sweep_cost(self.members.column,
                                                                    self.members.size)
            if 2 * trial < budget:
                outcome = self.descend(rough, trial, extrapolation)
                if outcome != GAVE_UP:
                    return outcome == CONVERGED and rough == accuracy
                self.drop_copies()
                self.worst_violation(&entering)
                budget, extrapolation = self.exact_cost(entering, stuck), 0
        outcome = self.descend(rough, budget, extrapolation)
        if outcome == GAVE_UP and budget < INFINITY:
            return self.solve_exactly(accuracy, entering)
        return outcome == CONVERGED and rough == accuracy

    cdef int descend(self, double accuracy, double budget, double extrapolation) except -1 nogil:
        cdef int outcome = self.descent.run(self.penalty, accuracy, budget, extrapolation)
        if outcome != GAVE_UP or budget == INFINITY:
            self.used_exact = False
            self.members.measure_gradient()
        return outcome

    cdef int solve_exactly(self, double accuracy, int entering) except -1 nogil:
        cdef double cost = self.members.gram_backlog() if self.used_exact else 0
        cdef long long pivots = self.members.design.counters.pivots
        self.exact.solve(self.penalty, accuracy)
        pivots = self.members.design.counters.pivots - pivots
        cost += 2 * pivots * self.exact.pivot_cost(self.exact.size)
        if self.used_exact and self.ahead > 1:
            self.pivots_per_entry += 0.25 * (min(2.0 * pivots / (LEAST_PIVOTS + entering), 1)
                                             - self.pivots_per_entry)
        self.used_exact = True
        self.spent += cost
        self.descent.note_other_work(cost)
        return True

    cdef int drop_copies(self) except -1 nogil:
        """Descent shares a coefficient among near copies, and is very slow to settle on one.

        They return if they are really violated. The gradient is up to date afterwards.
        """
        cdef int row, slot
        self.members.measure_gradient()
        if merge_copies(self.members, 0) < FEW_COPIES * self.members.size:
            self.copies_sought_at = self.members.size
        if self.members.is_copy == NULL:
            self.members.is_copy = <char*> self.members.design.space.zeroed(self.members.design.p)
        for slot in range(self.members.size):
            self.members.is_copy[self.members.column[slot]] = not self.members.keep[slot]
        for row in range(self.exact.size):
            self.members.keep[self.exact.slot[row]] = True
        self.members.retain()
        self.exact.renumber()
        return 0 if self.members.has_residual else self.members.measure_gradient()

    cdef double worst_violation(self, int* entering) noexcept nogil:
        """Among the members, as a share of the penalty. Also counts those about to leave zero."""
        cdef double level, excess, coef, worst = 0
        cdef int slot, count = 0
        for slot in range(self.members.size):
            level, coef = self.penalty * self.members.weight[slot], self.members.coef[slot]
            excess = violation_at(coef, self.members.gradient[slot], level, self.members.positive)
            level = level or self.members.norm[slot] * self.members.target_norm
            if excess > worst * level:
                worst = excess / level
            count += (coef == 0) & (excess > 0)
        entering[0] = count
        return worst

    cdef double exact_cost(self, int entering, bint stuck) noexcept nogil:
        """A forecast. Zero rules descent out, and infinity the active-set method."""
        cdef int size = self.members.size
        if not self.members.design.has_rows:
            return 0
        if size > GRAM_LIMIT or self.method == DESCENT:
            return INFINITY
        if stuck or self.method == ACTIVE_SET or (  # descent would have to read X again
            self.members.screen.n_open == 0 and self.members.filled == size
        ):
            return 0
        cdef int support = self.members.pick_nonzero(self.members.coef)
        cdef double cost = self.exact.setup_cost()
        cdef double pivot = self.exact.pivot_cost(min(support + entering // 4,
                                                      self.members.design.n))
        if not self.used_exact:
            cost += STRAYS * support * pivot
            if self.ahead > 1:  # later penalties share the set-up
                cost = (cost / min(self.ahead, <int> SHARING_PENALTIES)
                        + entering * self.members.design.gram_cost(self.members.column, size))
        cost += (LEAST_PIVOTS + self.pivots_per_entry * entering) * pivot
        if self.extrapolation and self.used_exact:
            cost = max(cost, self.spent_before)
        return EXACT_DISCOUNT * cost
