"""Coordinate descent, for working sets whose Gram block is not worth its cost.

Sweeps alternate in direction. After each, the objective is minimised over the plane spanned by
that sweep's step and the step before, with the signs held. Once the signs have settled, this is
close to conjugate gradients with a Gauss-Seidel preconditioner.
"""

cimport cython
from libc.math cimport copysign, log10

from benchmark_lasso._native.sketch cimport Sketch
from benchmark_lasso._native.vector cimport (
    narrow_clear, narrow_column, narrow_inner, narrow_mix, narrow_step, narrow_vector,
)
from benchmark_lasso._native.working_set cimport WorkingSet, pull

cdef enum:
    SWEEPS_PER_FULL_SWEEP = 5  # the others skip the coefficients at zero
    SWEEPS_PER_FORECAST = 5
    MOST_SWEEPS = 2000
    OVERHEAD_IN_SWEEPS = 8     # copying, and the float64 gradient afterwards


@cython.final
cdef class Descent:
    def __cinit__(self, WorkingSet members):
        self.members, self.sketch, self.pace = members, Sketch(members.design), 3

    cdef double expected_cost(self, double violation, double accuracy) noexcept nogil:
        return ((OVERHEAD_IN_SWEEPS + self.pace * log10(max(violation / accuracy, 2)))
                * self.sketch.sweep_cost(self.members.column, self.members.size))

    cdef int run(self, double penalty, double accuracy, double budget,
                 double extrapolation) except -1 nogil:
        """Descend until no violation exceeds `accuracy` of its penalty; return whether it did.

        Gives up once the rest is forecast to cost more than `budget`. One run gains five digits
        at most. Precondition: the gradient is up to date; afterwards it is not.
        """
        cdef int slot, done, count, size = self.members.size
        cdef double cost = self.sketch.sweep_cost(self.members.column, size)
        cdef double worst, first = 0
        cdef bint full = True, converged = False
        cdef Coordinate* c
        self.begin(penalty, extrapolation)
        for done in range(1, MOST_SWEEPS):
            count = 0
            for slot in range(size):
                c = self.visited[count] = self.coordinates + slot
                count += full | (c.coef != 0) | (c.earlier != 0)
            worst = self.sweep(count, done % 2 == 0)
            if done == 1:
                first = worst
            elif done > 2:
                self.pace = (done - 1) / max(log10(first / max(worst, accuracy)), 0.01)
            converged = worst <= accuracy and full
            if converged:
                break
            self.accelerate(count)
            full = worst <= 2 * accuracy or done % SWEEPS_PER_FULL_SWEEP == 0 or done < 3
            if done * cost > 2 * budget or (
                done % SWEEPS_PER_FORECAST == 0
                and self.pace * log10(worst / accuracy) * cost > budget
            ):
                break
            self.members.design.space.poll()
        for slot in range(size):
            self.members.coef[slot] = self.coordinates[slot].coef / self.members.norm[slot]
        return converged

    cdef int begin(self, double penalty, double extrapolation) except -1 nogil:
        """Set up, and repeat that multiple of the path's last step: it is linear between knots."""
        cdef int slot, size = self.members.size
        cdef double norm, step
        cdef Coordinate* c
        if self.capacity == 0:
            self.fitted, self.latest = self.sketch.vector(), self.sketch.vector()
            self.earlier = self.sketch.vector()
        if size > self.capacity:
            self.capacity = 2 * size
            self.coordinates = <Coordinate*> self.members.design.space.take(
                self.capacity * sizeof(Coordinate))
            self.visited = <Coordinate**> self.members.design.space.take(
                self.capacity * sizeof(void*))
        self.sketch.load(self.members.column, size)
        self.unit = self.members.noise()
        for slot in range(size):
            c, norm = self.coordinates + slot, self.members.norm[slot]
            c.index = self.members.column[slot]
            c.column, c.earlier = self.sketch.copy[c.index], 0
            c.coef, c.gradient = self.members.coef[slot] * norm, self.members.gradient[slot] / norm
            c.level = penalty * self.members.weight[slot] / norm
            c.relative = 1 / (c.level or self.members.design.target_norm)
            self.unit = max(self.unit, abs(c.gradient - copysign(c.level, c.coef)) if c.coef else
                            pull(c.gradient, self.members.positive) - c.level)
        narrow_clear(&self.fitted)
        narrow_clear(&self.earlier)
        for slot in range(size if extrapolation else 0):
            c = self.coordinates + slot
            step = extrapolation * self.members.trend[slot] * self.members.norm[slot]
            if c.coef * (c.coef + step) <= 0:
                step = -c.coef
            c.coef += step
            self.move(c, step, &self.fitted)
        return 0

    cdef inline narrow_column* column(self, Coordinate* c) noexcept nogil:
        return c.column if c.column else self.sketch.improvise(c.index)

    cdef inline void move(self, Coordinate* c, double amount, narrow_vector* v) noexcept nogil:
        if amount != 0:
            narrow_step(self.column(c), amount / self.unit, NULL, v)

    cdef double sweep(self, int count, bint backwards) noexcept nogil:
        """Returns the worst relative violation met."""
        cdef narrow_column* moved = NULL
        cdef narrow_column* column
        cdef Coordinate* c
        cdef double target, change = 0, worst = 0, unit = self.unit, per_unit = 1 / self.unit
        cdef bint positive = self.members.positive
        cdef int i
        self.sweeps += 1
        narrow_mix(0, &self.latest, 1, &self.fitted)
        for i in range(count):
            c = self.visited[count - 1 - i if backwards else i]
            column = self.column(c)
            # Each column's update is made in the same loop as the next one's product.
            target = c.coef + c.gradient - unit * narrow_step(moved, change * per_unit, column,
                                                              &self.fitted)
            target = copysign(max(pull(target, positive) - c.level, 0), target)
            change = c.latest = target - c.coef
            c.coef, moved = target, column if change != 0 else NULL
            worst = max(worst, abs(change) * c.relative)
        narrow_step(moved, change * per_unit, NULL, &self.fitted)
        narrow_mix(-1, &self.latest, 1, &self.fitted)
        return worst

    cdef void accelerate(self, int count) noexcept nogil:
        cdef narrow_vector* u = &self.latest
        cdef narrow_vector* v = &self.earlier
        cdef double a = 0, b = 0, u_slope = 0, v_slope = 0, gain = 0, force, change
        cdef Coordinate* c
        cdef int i
        for i in range(count):
            c = self.visited[i]
            if c.coef == 0:  # it must stay there, so neither direction may move it
                self.move(c, -c.latest, u)
                self.move(c, -c.earlier, v)
                c.latest = c.earlier = 0
            force = c.gradient - copysign(c.level, c.coef)
            u_slope += force * c.latest
            v_slope += force * c.earlier
        u_slope = u_slope / self.unit ** 2 - narrow_inner(u, &self.fitted)
        v_slope = v_slope / self.unit ** 2 - narrow_inner(v, &self.fitted)
        cdef double uu = narrow_inner(u, u), uv = narrow_inner(u, v), vv = narrow_inner(v, v)
        if uu > 0:
            if vv - uv * uv / uu > 1e-5 * vv:
                b = (v_slope - u_slope * uv / uu) / (vv - uv * uv / uu)
            a = (u_slope - b * uv) / uu

        # v becomes the jump a u + b v, less whatever would cross zero.
        narrow_mix(b, v, a, u)
        for i in range(count):
            c = self.visited[i]
            change = a * c.latest + b * c.earlier
            if c.coef * (c.coef + change) < 0 and (c.level or self.members.positive):
                self.move(c, -c.coef - change, v)
                change = -c.coef
            c.earlier = change
            gain += (c.gradient - copysign(c.level, c.coef)) * change
        cdef bint accepted = (
            gain / self.unit ** 2 > narrow_inner(v, &self.fitted) + 0.5 * narrow_inner(v, v))
        if accepted:
            narrow_mix(1, &self.fitted, 1, v)
        narrow_mix(accepted, v, 1, u)
        for i in range(count):
            c = self.visited[i]
            change = c.earlier if accepted else 0
            c.coef += change
            c.earlier = c.latest + change
