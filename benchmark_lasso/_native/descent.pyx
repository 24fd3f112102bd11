"""Coordinate descent on the residual, for working sets whose Gram block is not worth its cost.

Sweeps alternate in direction. After each, the objective is minimised over the plane spanned by
that sweep's step and the step before, with the signs held. Once the signs have settled, this is
close to conjugate gradients with a Gauss-Seidel preconditioner.
"""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport copysign, log10
from libc.string cimport memcpy, memset

from benchmark_lasso._native.vector cimport axpy, dot
from benchmark_lasso._native.working_set cimport WorkingSet, pull

cdef enum:
    SWEEPS_PER_FULL_SWEEP = 5  # the others skip the coefficients at zero
    SWEEPS_PER_FORECAST = 5
    MOST_SWEEPS = 10000


@cython.final
cdef class Descent:
    def __cinit__(self, WorkingSet members):
        self.members = members
        self.latest.coef = members.design.space.doubles(members.design.p)
        self.earlier.coef = members.design.space.doubles(members.design.p)
        self.latest.residual = members.design.space.doubles(members.design.n)
        self.earlier.residual = members.design.space.doubles(members.design.n)
        self.visited = members.design.space.ints(members.design.p)
        self.pace = 3

    cdef double expected_cost(self, double violation, double accuracy) noexcept nogil:
        return ((3 + self.pace * log10(max(violation / accuracy, 2)))
                * self.members.design.sweep_cost(self.members.column, self.members.size))

    cdef int run(self, double penalty, double accuracy, double budget) except -1 nogil:
        """Descend until no violation exceeds `accuracy` of its penalty; return whether it did.

        Gives up once the rest is forecast to cost more than `budget`.
        Preconditions: the residual is up to date, and the design holds the members.
        """
        cdef int slot, done, count = 0, size = self.members.size
        cdef double cost = self.members.design.sweep_cost(self.members.column, size)
        cdef double worst, first = 0, digits
        cdef bint full = True
        memset(self.earlier.coef, 0, size * sizeof(double))
        memset(self.earlier.residual, 0, self.members.design.n * sizeof(double))
        for done in range(1, MOST_SWEEPS):
            count = 0
            for slot in range(size):
                self.visited[count] = slot
                count += full or self.members.coef[slot] != 0 or self.earlier.coef[slot] != 0
            worst = self.sweep(penalty, count, done % 2 == 0)
            if done == 1:
                first = worst
            elif done > 2:
                digits = max(log10(first / max(worst, accuracy)), 0.01)
                self.pace = (done - 1) / digits
            if worst <= accuracy and full:
                return True
            self.accelerate(penalty, count)
            full = worst <= 2 * accuracy or done % SWEEPS_PER_FULL_SWEEP == 0 or done < 3
            if done * cost > 2 * budget or (
                done % SWEEPS_PER_FORECAST == 0
                and self.pace * log10(worst / accuracy) * cost > budget
            ):
                break
            self.members.design.space.poll()
        return False

    cdef double sweep(self, double penalty, int count, bint backwards) noexcept nogil:
        """Returns the worst relative violation met, and leaves the step in `latest`."""
        cdef double* residual = self.members.residual
        cdef double* coef = self.members.coef
        cdef double level, curvature, target, change, drift = 0, worst = 0
        cdef double target_norm = self.members.design.target_norm
        cdef Py_ssize_t i, n = self.members.design.n
        cdef int slot, j
        self.sweeps += 1
        memcpy(self.latest.residual, residual, n * sizeof(double))
        for i in range(count):
            slot = self.visited[count - 1 - i if backwards else i]
            j, curvature = self.members.column[slot], self.members.norm[slot] ** 2
            level = penalty * self.members.weight[slot]
            target = curvature * coef[slot] + self.members.design.dot(j, residual, drift)
            target = copysign(max(pull(target, self.members.positive) - level, 0), target)
            change = target / curvature - coef[slot]
            self.latest.coef[slot] = change
            if change != 0:
                coef[slot] = 0 if target == 0 else coef[slot] + change
                self.members.design.axpy(j, -change, residual, &drift)
                # Violations at the level of rounding count for nothing.
                change = abs(change) * curvature
                if change > 4 * DBL_EPSILON * self.members.norm[slot] * target_norm:
                    worst = max(worst, change / (level or self.members.norm[slot] * target_norm))
        self.members.design.settle(residual, drift)
        for i in range(n):
            self.latest.residual[i] = residual[i] - self.latest.residual[i]
        return worst

    cdef void confine_to_support(self, Direction direction, int count) noexcept nogil:
        cdef double drift = 0
        cdef int i, slot
        for i in range(count):
            slot = self.visited[i]
            if self.members.coef[slot] == 0 and direction.coef[slot] != 0:
                self.members.design.axpy(self.members.column[slot], direction.coef[slot],
                                         direction.residual, &drift)
                direction.coef[slot] = 0
        if drift:
            self.members.design.settle(direction.residual, drift)

    cdef void accelerate(self, double penalty, int count) noexcept nogil:
        cdef Direction u = self.latest, v = self.earlier
        cdef double* residual = self.members.residual
        cdef double* coef = self.members.coef
        cdef Py_ssize_t i, n = self.members.design.n
        cdef double a, b, level, change, gain, drift = 0
        cdef int slot
        self.confine_to_support(u, count)
        self.confine_to_support(v, count)
        cdef double uu = dot(u.residual, u.residual, n), uv = dot(u.residual, v.residual, n)
        cdef double vv = dot(v.residual, v.residual, n)
        cdef double u_slope = dot(u.residual, residual, n), v_slope = dot(v.residual, residual, n)
        for i in range(count):
            slot = self.visited[i]
            level = copysign(penalty * self.members.weight[slot], coef[slot])
            u_slope += level * u.coef[slot]
            v_slope += level * v.coef[slot]
        a = b = 0
        if uu > 0:
            if vv - uv * (uv / uu) > 1e-10 * vv:
                b = (u_slope * (uv / uu) - v_slope) / (vv - uv * (uv / uu))
            a = -(u_slope + b * uv) / uu

        # v becomes the jump a u + b v, less whatever would cross zero.
        for i in range(n):
            v.residual[i] = a * u.residual[i] + b * v.residual[i]
        gain = 0
        for i in range(count):
            slot = self.visited[i]
            level = penalty * self.members.weight[slot]
            change = a * u.coef[slot] + b * v.coef[slot]
            if coef[slot] * (coef[slot] + change) < 0 and (level or self.members.positive):
                self.members.design.axpy(self.members.column[slot], coef[slot] + change,
                                         v.residual, &drift)
                change = -coef[slot]
            v.coef[slot] = change
            gain -= copysign(level, coef[slot]) * change
        if drift:
            self.members.design.settle(v.residual, drift)
        gain -= dot(v.residual, residual, n) + 0.5 * dot(v.residual, v.residual, n)

        if gain > 0:
            axpy(1, v.residual, residual, n)
            axpy(1, u.residual, v.residual, n)
        else:
            memcpy(v.residual, u.residual, n * sizeof(double))
        for i in range(count):
            slot = self.visited[i]
            change = v.coef[slot] if gain > 0 else 0
            coef[slot] += change
            v.coef[slot] = u.coef[slot] + change
