"""The exact lasso solver on the working set, which no correlation slows down.

With the support and signs fixed, the lasso is a linear system. Step towards its solution, drop any
coefficient that reaches zero on the way, then let the worst violators in, and repeat.

A factor of a larger ridge than the present one takes steps that are a little short, which
refinement makes up for. So it serves several points of an elastic-net path.
"""

cimport cython
from libc.math cimport INFINITY, copysign, sqrt
from libc.string cimport memcpy, memmove

from benchmark_lasso._native.costs cimport costs
from benchmark_lasso._native.kernels.ranking cimport keep_largest
from benchmark_lasso._native.kernels.vector cimport dot
from benchmark_lasso._native.working.cholesky cimport Cholesky
from benchmark_lasso._native.working.screen cimport dual_size
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef enum:
    # Rounds that may be spent on refinement, or on violations that look like rounding.
    IDLE_ROUNDS = 6
    SMALL_FACTOR = 100  # rows: making it anew costs no more than refinement
    STALE_ROUNDS = 3  # of refinement, after which the factor gets the present ridge
    FLAT_ROUNDS = 25  # in a row, with no fall in the objective that float64 can see


@cython.final
cdef class ActiveSet(Cholesky):
    def __cinit__(self, WorkingSet members):
        self.mismatch = members.design.space.doubles(members.design.p)
        self.step = members.design.space.doubles(members.design.p)
        self.entering = members.design.space.ints(members.design.p)
        self.batch = 2

    cdef double setup_cost(self) noexcept nogil:
        """Of bringing the Gram block and the factor up to date."""
        cdef double support = self.members.pick_nonzero(self.members.coef)
        return self.members.gram_backlog() + costs.factor_product * max(
            support ** 3 - (<double> self.size) ** 3, 0)

    cdef double pivot_cost(self, int support) noexcept nogil:
        """Of one coefficient entering or leaving."""
        return costs.pivot + support * (
            costs.pivot_row + (costs.pivot_entry + costs.pivot_far_entry * support) * support
            + costs.pivot_member * self.members.size)

    cdef int solve(self, double penalty, double accuracy) except -1 nogil:
        """Leave no condition violated by more than `accuracy` of its penalty, or by rounding."""
        cdef int slot, i, count = 0, kept, idle = 0, flat = 0
        cdef double noise, level, excess, value, lowest = INFINITY
        cdef bint settled
        cdef int* entering = self.entering
        self.members.design.counters.active_set_solves += 1
        self.members.has_residual = False
        self.members.fill_gram()
        if self.ridge < self.members.ridge or (self.ridge > self.members.ridge
                                               and self.size < SMALL_FACTOR):
            self.clear()
        self.factor_support()
        self.members.gradient_from_gram()
        while True:
            self.minimise_on_face(penalty)
            self.members.gradient_from_gram()
            if count:
                kept = 0
                for i in range(count):
                    kept += self.inside[entering[i]]
                if 4 * kept < 3 * count:
                    self.batch = max(kept, 1)
                elif count == self.batch:
                    self.batch *= 2

            noise, count, settled, value = self.members.noise(), 0, True, 0
            for slot in range(self.members.size):
                level = penalty * self.members.weight[slot]
                if self.inside[slot]:
                    value += self.members.coef[slot] * (level * self.members.sign[slot] - 0.5 * (
                        self.members.xty[slot] + self.members.gradient[slot]))
                    excess = abs(self.members.gradient[slot] - level * self.members.sign[slot])
                else:
                    excess = dual_size(self.members.gradient[slot], self.members.positive) - level
                if excess > accuracy * level and excess > noise * self.members.norm[slot]:
                    settled = False
                    if not self.inside[slot]:
                        entering[count], self.step[count] = slot, excess / self.members.norm[slot]
                        count += 1
            count = keep_largest(self.step, entering, count, self.batch)
            idle += count == 0 or self.step[0] < 16 * noise
            flat = 0 if value < lowest else flat + 1
            lowest = min(lowest, value)
            if not settled and idle > STALE_ROUNDS and self.ridge != self.members.ridge:
                self.clear()
                self.factor_support()
                idle = count = 0
            if settled or idle > IDLE_ROUNDS or flat > FLAT_ROUNDS:
                return 0
            for i in range(count):
                self.members.sign[entering[i]] = copysign(1, self.members.gradient[entering[i]])
            self.append(entering, count)

    cdef int factor_support(self) except -1 nogil:
        cdef int row, slot, gone = 0, count = 0
        for row in range(self.size):
            gone += self.members.coef[self.slot[row]] == 0
        if gone > 4 + self.size // 16:
            self.clear()
        for row in range(self.size - 1, -1, -1):
            if self.members.coef[self.slot[row]] == 0:
                self.remove(row)
        for slot in range(self.members.size):
            if self.members.coef[slot] != 0:
                self.members.sign[slot] = copysign(1, self.members.coef[slot])
                if not self.inside[slot]:
                    self.entering[count] = slot
                    self.step[count] = abs(self.members.coef[slot]) * self.members.norm[slot]
                    count += 1
        # Small coefficients are the likeliest to leave, which is cheapest from the last rows.
        keep_largest(self.step, self.entering, count, count)
        return self.append(self.entering, count)

    cdef void measure_mismatch(self, double penalty) noexcept nogil:
        cdef int row, slot
        for row in range(self.size):
            slot = self.slot[row]
            self.mismatch[row] = (self.members.gradient[slot]
                                  - penalty * self.members.weight[slot] * self.members.sign[slot])

    cdef inline bint keeps_sign(self, int slot, double penalty) noexcept nogil:
        return self.members.positive or penalty * self.members.weight[slot] > 0

    cdef int minimise_on_face(self, double penalty) except -1 nogil:
        cdef double* coef = self.members.coef
        cdef const double* sign = self.members.sign
        cdef double length
        cdef int row, slot, blocker
        self.measure_mismatch(penalty)
        while self.size:
            self.members.design.counters.pivots += 1
            memcpy(self.step, self.mismatch, self.size * sizeof(double))
            self.forward(self.step)
            self.backward(self.step)
            length, blocker = 1, -1
            for row in range(self.size):
                slot = self.slot[row]
                if (sign[slot] * (coef[slot] + length * self.step[row]) < 0
                        and self.keeps_sign(slot, penalty)):
                    length, blocker = -coef[slot] / self.step[row], row
            for row in range(self.size):
                coef[self.slot[row]] += length * self.step[row]
                self.mismatch[row] *= 1 - length
            if blocker < 0:
                break
            coef[self.slot[blocker]] = 0
            for row in range(self.size - 1, -1, -1):
                slot = self.slot[row]
                if (sign[slot] * coef[slot] <= 0 and sign[slot] * self.step[row] < 0
                        and self.keeps_sign(slot, penalty)):
                    coef[slot] = 0
                    self.remove(row)
                    memmove(self.mismatch + row, self.mismatch + row + 1,
                            (self.size - row) * sizeof(double))
            self.members.design.threads.poll()
        return 0

    cdef double distance_to_face_optimum(self, double penalty) noexcept nogil:
        """How far the residual is from the one that meets the support's conditions exactly."""
        self.measure_mismatch(penalty)
        self.forward(self.mismatch)
        return (sqrt(dot(self.mismatch, self.mismatch, self.size))
                + self.members.noise() * sqrt(self.size + 1) / self.weakest_pivot())
