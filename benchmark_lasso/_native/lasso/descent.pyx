"""Coordinate descent, for working sets whose Gram block is not worth its cost.

Sweeps alternate in direction, or go at random if that is slow. After each, the objective is
minimised over the plane of that sweep's step and the step before, with the signs held. Once the
signs have settled, this is close to conjugate gradients with a Gauss-Seidel preconditioner.
"""

cimport cython
from libc.math cimport copysign, log10, sqrt

from benchmark_lasso._native.kernels.narrow cimport (
    narrow_clear, narrow_column, narrow_inner, narrow_mix, narrow_prefetch, narrow_step,
    narrow_vector,
)
from benchmark_lasso._native.kernels.ranking cimport next_random
from benchmark_lasso._native.lasso.narrow_columns cimport NarrowColumns
from benchmark_lasso._native.working.screen cimport dual_size
from benchmark_lasso._native.working.working_set cimport WorkingSet, violation_at

cdef enum:
    SWEEPS_PER_FULL_SWEEP = 5  # the others skip the coefficients at zero
    SWEEPS_PER_FORECAST = 5
    MOST_SWEEPS = 2000
    OVERHEAD_IN_SWEEPS = 8     # copying, and the float64 gradient afterwards
    FAST_RATE = 3              # sweeps per digit
    SLOW_RATE = 10

cdef double RESOLUTION = 1e-4  # of a step, beside the sum of all the steps of a run


cdef inline double penalty_slope(const Coordinate* c) noexcept nogil:
    return copysign(c.level, c.coef) + c.ridge * c.coef


@cython.final
cdef class Descent:
    def __cinit__(self, WorkingSet members):
        self.members, self.copies = members, NarrowColumns.__new__(NarrowColumns, members.design)
        self.sweeps_per_digit, self.patience = FAST_RATE, 100

    cdef bint undercuts(self, double price, double violation, double accuracy) noexcept nogil:
        """Whether bringing the violation down to `accuracy` is forecast to cost less than this."""
        cdef double digits = log10(max(violation / accuracy, 2))
        cdef double sweeps = price / self.copies.sweep_cost(self.members.column, self.members.size)
        if self.capacity == 0 and sweeps > OVERHEAD_IN_SWEEPS:
            # It has yet to run, so judge by how correlated the members are.
            self.sweeps_per_digit = max(<double> FAST_RATE, 1.5 * sqrt(self.members.coherence()))
        return OVERHEAD_IN_SWEEPS + self.sweeps_per_digit * digits < sweeps

    cdef void note_other_work(self, double spent) noexcept nogil:
        """Note work done by other means. After enough of it, a slow rate is worth testing again."""
        self.spent_elsewhere += spent
        if self.sweeps_per_digit > FAST_RATE and self.spent_elsewhere > (
            self.patience * self.copies.sweep_cost(self.members.column, self.members.size)
        ):
            self.sweeps_per_digit, self.spent_elsewhere = FAST_RATE, 0
            self.patience *= 3

    cdef int run(self, double penalty, double accuracy, double budget,
                 double extrapolation) except -1 nogil:
        """Descend until no violation exceeds `accuracy` of its penalty; return an Outcome.

        Gives up once the rest is forecast to cost more than `budget`.
        Precondition: the gradient is up to date; afterwards it is not.
        """
        cdef int slot, done, count, size = self.members.size
        cdef double cost = self.copies.sweep_cost(self.members.column, size)
        cdef double worst, first = 0, usual_rate = self.sweeps_per_digit
        cdef bint full = True
        cdef Outcome outcome = GAVE_UP
        cdef Coordinate* c
        self.members.design.counters.descents += 1
        self.begin(penalty, extrapolation)
        for done in range(1, MOST_SWEEPS):
            count = 0
            for slot in range(size):
                c = self.visited[count] = self.coordinates + slot
                count += full | (c.coef != 0) | (c.earlier != 0)
            if self.sweeps_per_digit > SLOW_RATE:
                self.shuffle(count)
            worst = self.sweep(count, done % 2 == 0)
            self.members.design.counters.sweeps += 1
            if done == 1:
                first = worst
            elif done > 2:
                self.sweeps_per_digit = (done - 1) / max(log10(first / max(worst, accuracy)), 0.1)
            if worst <= accuracy and full:
                outcome = CONVERGED
                break
            if not self.accelerate(count) and done > 1:
                outcome = OUT_OF_DIGITS
                break
            full = worst <= 2 * accuracy or done % SWEEPS_PER_FULL_SWEEP == 0 or done < 3
            if done * cost > 2 * budget or (
                done % SWEEPS_PER_FORECAST == 0 and 4 * done * cost > budget
                and self.sweeps_per_digit * log10(worst / accuracy) * cost > budget
            ):
                break
            self.members.design.threads.poll()
        self.sweeps_per_digit = sqrt(self.sweeps_per_digit * usual_rate)
        for slot in range(size):
            self.members.coef[slot] = self.coordinates[slot].coef / self.members.norm[slot]
        self.members.has_residual = False
        return outcome

    cdef int begin(self, double penalty, double extrapolation) except -1 nogil:
        """Set up, and repeat that multiple of the path's last step: it is linear between knots."""
        cdef int slot, size = self.members.size
        cdef double norm, step
        cdef Coordinate* c
        if self.capacity == 0:
            self.copies.allocate(&self.fitted)
            self.copies.allocate(&self.latest)
            self.copies.allocate(&self.earlier)
            self.copies.allocate(&self.clipped)
        if size > self.capacity:
            self.members.design.space.release(self.coordinates)
            self.members.design.space.release(self.visited)
            self.capacity = 2 * size
            self.coordinates = <Coordinate*> self.members.design.space.take(
                self.capacity * sizeof(Coordinate))
            self.visited = <Coordinate**> self.members.design.space.take(
                self.capacity * sizeof(void*))
        self.copies.load(self.members.column, size)
        self.unit = self.members.noise()
        for slot in range(size):
            c, norm = self.coordinates + slot, self.members.norm[slot]
            c.index = self.members.column[slot]
            c.column, c.earlier = self.copies.copy[c.index], 0
            c.coef, c.gradient = self.members.coef[slot] * norm, self.members.gradient[slot] / norm
            c.level = penalty * self.members.weight[slot] / norm
            c.relative = 1 / (c.level or self.members.target_norm)
            self.unit = max(self.unit,
                            violation_at(c.coef, c.gradient, c.level, self.members.positive))
            c.ridge = self.members.ridge * self.members.weight[slot] / norm ** 2
            c.gradient += c.ridge * c.coef
        narrow_clear(&self.fitted)
        narrow_clear(&self.earlier)
        self.earlier_slope = 0
        for slot in range(size if extrapolation else 0):
            c = self.coordinates + slot
            step = extrapolation * self.members.trend[slot] * self.members.norm[slot]
            if c.coef * (c.coef + step) <= 0:
                step = -c.coef
            c.coef += step
            self.move(c, step, &self.fitted)
        return 0

    cdef inline narrow_column* column(self, Coordinate* c) except NULL nogil:
        return c.column if c.column else self.copies.convert(c.index)

    cdef inline int move(self, Coordinate* c, double amount, narrow_vector* v) except -1 nogil:
        if amount != 0:
            narrow_step(self.column(c), amount / self.unit, NULL, v)
        return 0

    cdef void shuffle(self, int count) noexcept nogil:
        """Where the columns share one strong factor, any fixed order is very slow."""
        cdef int i, j
        for i in range(count - 1, 0, -1):
            j = (next_random(&self.seed) * (i + 1)) >> 32
            self.visited[i], self.visited[j] = self.visited[j], self.visited[i]

    cdef inline double gradient(self, Coordinate* c) except? -1 nogil:
        return c.gradient - self.unit * narrow_step(NULL, 0, self.column(c), &self.fitted)

    cdef inline double inner(self, narrow_vector* u, narrow_vector* v) noexcept nogil:
        return narrow_inner(u, v) * self.unit ** 2

    cdef double sweep(self, int count, bint backwards) except -1 nogil:
        """Returns the worst relative violation met."""
        cdef narrow_column* moved = NULL
        cdef narrow_column* column
        cdef Coordinate* c
        cdef double unit = self.unit, per_unit = 1 / self.unit
        cdef double gradient, target, change = 0, worst = 0, gain = 0
        cdef bint positive = self.members.positive
        cdef int i
        narrow_mix(0, &self.latest, 1, &self.fitted)
        for i in range(count):
            c = self.visited[count - 1 - i if backwards else i]
            column = self.column(c)
            narrow_prefetch(self.visited[max(count - 3 - i, 0) if backwards
                                         else min(i + 2, count - 1)].column)
            # Each column's update is made in the same loop as the next one's product.
            gradient = c.gradient - unit * narrow_step(moved, change * per_unit, column,
                                                       &self.fitted)
            target = c.coef + gradient
            target = copysign(max(dual_size(target, positive) - c.level, 0), target)
            if c.ridge:
                target /= 1 + c.ridge
            change = c.latest = target - c.coef
            c.coef, moved = target, column if change != 0 else NULL
            gain += change * (gradient - 0.5 * change)
            worst = max(worst, abs(change) * (1 + c.ridge) * c.relative)
        narrow_step(moved, change * per_unit, NULL, &self.fitted)
        narrow_mix(-1, &self.latest, 1, &self.fitted)
        self.latest_slope = gain - 0.5 * self.inner(&self.latest, &self.latest)
        self.earlier_slope -= self.inner(&self.latest, &self.earlier)
        return worst

    cdef bint accelerate(self, int count) except -1 nogil:
        """Returns False, and does nothing, if the step is lost in the rounding of `fitted`."""
        cdef narrow_vector* u = &self.latest
        cdef narrow_vector* v = &self.earlier
        cdef double a = 0, b = 0, u_gain = 0, v_gain = 0, gradient
        cdef double ridge_uu = 0, ridge_uv = 0, ridge_vv = 0
        cdef Coordinate* c
        cdef int i
        if narrow_inner(u, u) < RESOLUTION ** 2 * narrow_inner(&self.fitted, &self.fitted):
            return False
        for i in range(count):
            c = self.visited[i]
            if c.coef != 0:
                u_gain -= penalty_slope(c) * c.latest
                v_gain -= penalty_slope(c) * c.earlier
                ridge_uu += c.ridge * c.latest * c.latest
                ridge_uv += c.ridge * c.latest * c.earlier
                ridge_vv += c.ridge * c.earlier * c.earlier
            elif c.latest != 0 or c.earlier != 0:  # it must stay at zero, so neither may move it
                gradient = self.gradient(c)
                self.latest_slope -= gradient * c.latest
                self.earlier_slope -= gradient * c.earlier
                self.move(c, -c.latest, u)
                self.move(c, -c.earlier, v)
                c.latest = c.earlier = 0
        u_gain += self.latest_slope
        v_gain += self.earlier_slope
        cdef double uu = self.inner(u, u) + ridge_uu, uv = self.inner(u, v) + ridge_uv
        cdef double vv = self.inner(v, v) + ridge_vv
        if uu > 0:
            if vv - uv * (uv / uu) > 1e-5 * vv:
                b = (v_gain - u_gain * (uv / uu)) / (vv - uv * (uv / uu))
            a = (u_gain - b * uv) / uu

        narrow_mix(b, v, a, u)
        self.earlier_slope = a * self.latest_slope + b * self.earlier_slope
        for i in range(count):
            c = self.visited[i]
            c.earlier = a * c.latest + b * c.earlier
        self.jump(count, a * u_gain + b * v_gain,
                  a * a * ridge_uu + 2 * a * b * ridge_uv + b * b * ridge_vv)
        self.earlier_slope += self.latest_slope - self.inner(v, v) - self.inner(u, v)
        narrow_mix(1, v, 1, u)
        return True

    cdef int jump(self, int count, double slope, double ridge_part) except -1 nogil:
        """Take the step in `earlier`, as far as the signs allow.

        Either each coefficient that would cross zero stops there, or the whole step stops at the
        first of them. The one drops many at once; the other can follow a narrow valley.
        `ridge_part` is the ridge's share of the step's curvature.
        """
        cdef narrow_vector* v = &self.earlier
        cdef double share = 1, undone_slope = 0, undone_penalty = 0, undone
        cdef bint clip = False
        cdef Coordinate* c
        cdef int i
        for i in range(count):
            c = self.visited[i]
            if self.crosses(c):
                if not clip:
                    clip = True
                    narrow_mix(0, &self.clipped, 1, v)
                share, undone = min(share, -c.coef / c.earlier), -c.coef - c.earlier
                undone_slope += self.gradient(c) * undone
                undone_penalty += penalty_slope(c) * undone
                ridge_part += c.ridge * (c.coef ** 2 - c.earlier ** 2)
                self.move(c, undone, &self.clipped)
        if clip:
            clip = (slope + undone_slope - undone_penalty
                    - 0.5 * (self.inner(&self.clipped, &self.clipped) + ridge_part)
                    > slope * share * (1 - 0.5 * share))
            narrow_mix(0 if clip else share, v, clip, &self.clipped)
            self.earlier_slope += undone_slope if clip else (share - 1) * self.earlier_slope
        narrow_mix(1, &self.fitted, 1, v)
        for i in range(count):
            c = self.visited[i]
            if self.crosses(c) and (clip or -c.coef / c.earlier <= share):
                c.earlier = -c.coef
            elif not clip:
                c.earlier *= share
            c.coef += c.earlier
            c.earlier += c.latest
        return 0

    cdef inline bint crosses(self, Coordinate* c) noexcept nogil:
        return c.coef * (c.coef + c.earlier) < 0 and (c.level > 0 or self.members.positive)
