"""The exact lasso path: LARS with the drop rule, on a working set.

The constraints are convex along a segment, so checking the other columns at its end is enough.
Ties are settled one variable at a time, by steps of length zero and the least-index rule.
"""

cimport cython
from libc.math cimport INFINITY, copysign, sqrt
from libc.string cimport memcpy, memset

from benchmark_lasso._native.kernels.vector cimport dot
from benchmark_lasso._native.lasso.active_set cimport ActiveSet
from benchmark_lasso._native.lasso.certificate cimport (
    Certificate, certify_members, certify_outsiders, objective_of, relative_gap,
)
from benchmark_lasso._native.matrix.design cimport GRAM_LIMIT, Design
from benchmark_lasso._native.runtime.arrays cimport doubles_of
from benchmark_lasso._native.working.screen cimport Query
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef double TIE = 1e-13        # knots this close, relative to the penalty, are one knot
cdef double DEPENDENT = 4e-15  # the rounding in a Cholesky pivot, relative to its terms


@cython.final
cdef class Homotopy:
    """Each call of `advance` moves to the next knot, down to the penalty `floor`."""

    cdef Design design
    cdef WorkingSet members
    cdef ActiveSet active
    cdef double* change  # of the gradient, from here to `floor`
    cdef char* barred    # by column: dependent on the active ones
    cdef double floor
    cdef long knots
    cdef readonly double penalty, objective, gap

    def __cinit__(self, Design design, double floor):
        self.design, self.members = design, WorkingSet(design, None, False)
        self.active = ActiveSet(self.members)
        self.active.jitter = 0
        self.change = design.space.doubles(design.p)
        self.barred = <char*> design.space.zeroed(design.p)
        self.floor, self.penalty = floor, max(design.target.largest_xty, floor)
        self.objective = 0.5 * design.target.norm ** 2
        with nogil:
            # Only the whole path is known to be long.
            if not self.members.admit_all_if_cheaper(20 if floor else min(design.n, design.p), 0):
                self.members.search_target(0.5 * self.penalty, 0)
                self.members.admit(self.penalty, 0.5 * self.penalty, design.p)

    def write(self, coef):
        """Scatter the coefficients into p zeros, and return the intercept."""
        return self.members.write(doubles_of(coef, self.design.p))

    def advance(self):
        cdef double start = self.penalty
        cdef long ties = 0
        self.knots += 1
        self.design.counters.pivots += 1
        with nogil:
            self.members.admit_all_if_cheaper(0.5 * self.knots, 0)  # as many again may follow
            while self.penalty == start > self.floor:
                # Should rounding make the ties go round in a circle, step out of it.
                self.take_segment(0 if ties < 50 * self.members.size + 50 else 1e-9)
                ties += 1
                self.design.threads.poll()

    cdef int take_segment(self, double least) except -1 nogil:
        cdef double share, penalty
        cdef int event, row, slot
        while True:
            if self.members.size > GRAM_LIMIT:
                with gil:
                    raise ValueError(f"the exact path needs more than {<int> GRAM_LIMIT} columns "
                                     "at once, which is its limit: raise alpha_min")
            self.members.fill_gram()
            self.members.gradient_from_gram()
            self.aim()
            event = self.first_event(&share)
            while event >= 0 and not (self.active.inside[event] or self.can_enter(event)):
                self.barred[self.members.column[event]] = True
                event = self.first_event(&share)
            share = max(share, least)
            if share == 0:
                break
            penalty = self.floor + (1 - share) * (self.penalty - self.floor)
            memcpy(self.members.previous, self.members.coef, self.members.size * sizeof(double))
            for row in range(self.active.size):
                slot = self.active.slot[row]
                self.members.coef[slot] = self.members.coef[slot] + share * self.active.step[row]
            if event >= 0:
                self.members.coef[event] = 0
            if self.holds_outside(penalty):
                self.penalty = penalty
                break
            memcpy(self.members.coef, self.members.previous, self.members.size * sizeof(double))
        if event < 0:
            return 0
        if self.active.inside[event]:
            self.members.coef[event] = 0
            for row in range(self.active.size):
                if self.active.slot[row] == event:
                    self.active.remove(row)
                    break
        else:
            self.active.append_bordered(event, self.active.border(event))
        for slot in range(self.members.size):
            self.barred[self.members.column[slot]] = False
        if share:
            self.active.prune(self.penalty)
        return 0

    cdef void aim(self) noexcept nogil:
        """The step to this face's solution at `floor`. It also undoes earlier rounding."""
        self.active.measure_mismatch(self.floor)
        memcpy(self.active.step, self.active.mismatch, self.active.size * sizeof(double))
        self.active.forward(self.active.step)
        self.active.backward(self.active.step)
        memset(self.change, 0, self.members.size * sizeof(double))
        self.members.subtract_gram(self.active.slot, self.active.step, self.active.size,
                                   self.change)

    cdef int first_event(self, double* share) noexcept nogil:
        """The slot that first enters or leaves, or -1, and the share of the step made by then."""
        cdef double noise = 0, end, unit, room, overshoot, tie = TIE * self.penalty
        cdef int slot, row, event = -1
        for row in range(self.active.size):
            noise += (self.active.step[row] * self.members.norm[self.active.slot[row]]) ** 2
            self.active.work[self.active.slot[row]] = self.active.step[row]
        noise = 4 * self.members.noise() + 2e-15 * sqrt(noise)
        share[0] = 1
        for slot in range(self.members.size):
            if self.active.inside[slot]:
                unit = self.members.sign[slot] * self.members.norm[slot] ** 2
                room = unit * self.members.coef[slot]
                overshoot = -room - unit * self.active.work[slot]
            elif self.barred[self.members.column[slot]]:
                continue
            else:
                end = self.members.gradient[slot] + self.change[slot]
                self.members.sign[slot] = copysign(1, end)
                room = self.penalty - self.members.sign[slot] * self.members.gradient[slot]
                overshoot = abs(end) - self.floor
            if overshoot > noise * self.members.norm[slot] and room < share[0] * (room + overshoot):
                event, share[0] = slot, room / (room + overshoot)
                if room <= 0 or share[0] * (self.penalty - self.floor) <= tie:
                    share[0] = 0
                    break
        return event

    cdef int holds_outside(self, double penalty) except -1 nogil:
        """Certify the coefficients. If a column outside is violated, admit it and say no."""
        cdef Certificate certificate
        cdef double length, noise
        cdef int i, violated = 0
        self.members.gradient_from_gram()
        self.members.has_residual = False
        self.members.update_residual()
        noise = 8 * self.members.noise() / self.active.weakest_pivot()
        length = sqrt(dot(self.members.residual, self.members.residual, self.design.n))
        certificate = certify_members(self.active, True, penalty, length, 1e-10)
        self.members.screen.search(Query(self.members.residual, length, penalty,
                                         certificate.margin, 0.9 * penalty, INFINITY))
        certify_outsiders(&certificate, self.members)
        self.gap = relative_gap(&certificate)
        self.objective = objective_of(&certificate)
        for i in range(self.members.screen.n_found):
            violated += (abs(self.members.screen.value[i])
                         > penalty + noise * self.design.norm[self.members.screen.found[i]])
        if violated:
            self.members.admit(penalty, 0.9 * penalty, self.members.batch)
        return violated == 0

    cdef int can_enter(self, int slot) except -1 nogil:
        """Whether the column is outside the active span by more than rounding."""
        cdef double pivot = self.active.border(slot), terms = self.members.norm[slot] ** 2
        cdef int row
        self.active.reserve(self.active.size + 1)
        self.active.backward(self.active.work)
        for row in range(self.active.size):
            terms += (self.active.work[row] * self.members.norm[self.active.slot[row]]) ** 2
        return pivot > DEPENDENT * terms
