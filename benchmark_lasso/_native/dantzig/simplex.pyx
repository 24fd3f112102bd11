"""The simplex method for the Dantzig selector.

One routine, which repairs either side of the basis while the other stays feasible, is both the
primal and the dual simplex. It prices by steepest edge.
"""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, copysign, sqrt
from libc.string cimport memset
from scipy.linalg.cython_blas cimport dger

from benchmark_lasso._native.dantzig.basis cimport Basis, Side, excess
from benchmark_lasso._native.kernels.vector cimport axpy, dot
from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef enum:
    PIVOTS_PER_REFRESH = 64
    MOST_SETBACKS = 4  # refreshes that find no progress: cycling, or rounding

cdef double TOLERANCE = 1e-12, LOOSEST_TOLERANCE = 1e-5


@cython.final
cdef class Simplex(Basis):
    def __cinit__(self, WorkingSet members):
        self.spread = members.design.space.doubles(members.design.p)
        self.products = members.design.space.doubles(members.design.p)

    cdef int solve(self, double penalty) except -1 nogil:
        """Continue from the present basis, whatever it violates. Returns whether it is optimal."""
        cdef double tolerance = TOLERANCE
        cdef bint primal_feasible, repaired
        cdef int phase = 0
        while True:
            self.evaluate(penalty, tolerance)
            primal_feasible = self.violations(self.primal, self.dual) == 0
            if primal_feasible and self.violations(self.dual, self.primal) == 0:
                return True
            if tolerance > LOOSEST_TOLERANCE:
                return False
            if primal_feasible:
                repaired = self.repair(self.dual, self.primal, tolerance)
            else:
                repaired = self.repair(self.primal, self.dual, tolerance)
            phase += 1
            if not repaired or phase > 4:  # what is still violated by now is rounding
                tolerance *= 3 if repaired else 30

    cdef int repair(self, Side repaired, Side moving, double tolerance) except -1 nogil:
        """Pivot until `repaired` is feasible; return False if progress ends before that.

        The problem is first bent so that `moving` is feasible.
        """
        cdef Variable violated
        cdef double best = INFINITY
        cdef int i, done = 0, setbacks = 0
        for i in range(moving.size):
            if moving.sign[i] * moving.x[i] < -moving.x_tolerance:
                moving.sign[i] *= -1
        for i in range(self.members.size):
            moving.entry_weight[i] = moving.release_weight[i] = 0
            if repaired.position[i] < 0 and excess(moving, i) > 0:
                moving.bound[i] = 2 * abs(moving.z[i])
        self.recompute(repaired, moving, tolerance)
        while setbacks < MOST_SETBACKS:
            violated = self.price(repaired, moving)
            if violated.index < 0:
                return True
            self.inaccurate = False
            if not self.pivot(repaired, moving, violated):
                return False
            done += 1
            if self.inaccurate:
                self.invert()
                self.refresh(tolerance)
            if done % PIVOTS_PER_REFRESH == 0:
                self.refresh(tolerance)
                setbacks += not cost(moving, repaired) < best
                best = min(best, cost(moving, repaired))
            self.members.design.threads.poll()
        return False

    cdef Variable price(self, Side repaired, Side moving) noexcept nogil:
        """The violation that is largest for the length of the edge that mends it."""
        cdef Variable best = Variable(False, -1)
        cdef double amount, score = 0
        cdef double* weight
        cdef int i
        for i in range(self.members.size):
            amount = excess(repaired, i)
            if amount > 0 and moving.position[i] < 0:
                weight = moving.entry_weight + i
                if weight[0] == 0:
                    weight[0] = self.edge_coefficients(moving, repaired, Variable(False, i))
                if amount * amount > score * weight[0]:
                    best, score = Variable(False, i), amount * amount / weight[0]
        for i in range(repaired.size):
            amount = -repaired.sign[i] * repaired.x[i]
            if amount > repaired.x_tolerance:
                weight = moving.release_weight + repaired.slot[i]
                if weight[0] == 0:
                    weight[0] = self.edge_coefficients(moving, repaired, Variable(True, i))
                if amount * amount > score * weight[0]:
                    best, score = Variable(True, i), amount * amount / weight[0]
        return best

    cdef double edge_coefficients(self, Side side, Side other, Variable cause) noexcept nogil:
        """Fill dx for the edge that a variable of the other side opens; return its squared length.

        A constraint of the other side brings its slot into this support, at rate 1. A coefficient
        of the other side lets this side's z at its slot move, at rate 1.
        """
        cdef const double* row = self.members.gram + cause.index * self.members.ld
        cdef int i
        if cause.is_coefficient:
            for i in range(side.size):
                side.dx[i] = -self.inverse[i * side.own_stride + cause.index * side.other_stride]
            return side.squared_length(side.dx)
        for i in range(other.size):
            self.work[i] = row[other.slot[i]]
        self.apply_inverse(side, self.work, -1, 0, side.dx)
        side.dx[side.size], side.slot[side.size] = 1, cause.index
        return side.squared_length(side.dx) + row[cause.index]

    cdef double edge(self, Side side, Side other, Variable cause) noexcept nogil:
        """`edge_coefficients`, and dz too.

        An explicit inverse errs by its condition number, which shows as motion of the tight
        constraints. Where that is not negligible, it is refined away.
        """
        cdef double length = self.edge_coefficients(side, other, cause), error, scale
        cdef double before = INFINITY
        cdef int i, size = self.members.size
        while True:
            memset(side.dz, 0, size * sizeof(double))
            self.members.subtract_gram(side.slot, side.dx, side.size + (not cause.is_coefficient),
                                       side.dz)
            error = scale = 0
            for i in range(other.size):
                self.work[i] = side.dz[other.slot[i]] - (cause.is_coefficient and i == cause.index)
                error += self.work[i] ** 2
                scale += self.members.norm[other.slot[i]] ** 2
            scale = max(1e-20 * dot(side.dz, side.dz, size), DBL_EPSILON ** 2 * length * scale)
            if not scale < error < 0.01 * before:
                self.inaccurate |= error > 100 * scale and self.updates > 0
                break
            before = error
            self.inaccurate |= self.updates > 50 + side.size  # a new inverse has paid for itself
            self.apply_inverse(side, self.work, 1, 1, side.dx)
        return length

    cdef Variable ratio_test(self, Side moving, Side repaired, int released, double way,
                             double length, double* step) noexcept nogil:
        """What stops the move along `way` times the edge. Harris's rule: of the variables that
        stop it to within the tolerance, take the one that moves fastest, as the stablest pivot.
        """
        cdef const double* norm = self.members.norm
        cdef Variable blocker = Variable(False, -1)
        cdef double limit = INFINITY, fastest = 0, noise = 0, rate, room, speed
        cdef int i, slot, count = 0
        cdef int* near = self.members.picked
        # Tight constraints should not move at all, so theirs is the rate that means nothing.
        for i in range(repaired.size):
            slot = repaired.slot[i]
            if slot != released:
                noise = max(noise, abs(moving.dz[slot]) / norm[slot])
        noise = 8 * noise + 1e-14 * length
        for i in range(moving.size):
            rate = -way * moving.sign[i] * moving.dx[i]
            if rate * norm[moving.slot[i]] > noise:
                room = max(moving.sign[i] * moving.x[i], 0)
                limit = min(limit, (room + 0.5 * moving.x_tolerance) / rate)
        for slot in range(self.members.size):
            rate = abs(moving.dz[slot])
            room = moving.bound[slot] - copysign(1, way * moving.dz[slot]) * moving.z[slot]
            if room <= limit * rate and rate > noise * norm[slot] and (
                repaired.position[slot] < 0 or slot == released
            ):
                near[count], self.work[count] = slot, max(room, 0) / rate
                limit = min(limit, self.work[count] + 0.5 * (
                    moving.z_tolerance + moving.z_noise * norm[slot]) / rate)
                count += 1
        for i in range(moving.size):
            rate = -way * moving.sign[i] * moving.dx[i]
            room, speed = max(moving.sign[i] * moving.x[i], 0), rate * norm[moving.slot[i]]
            if room <= limit * rate and speed > max(fastest, noise):
                blocker, fastest, step[0] = Variable(True, i), speed, room / rate
        for i in range(count):
            speed = abs(moving.dz[near[i]]) / norm[near[i]]
            if self.work[i] <= limit and speed > fastest:
                blocker, fastest, step[0] = Variable(False, near[i]), speed, self.work[i]
        return blocker

    cdef void update_weights(self, Side moving, Side repaired, double length,
                             double pivot) noexcept nogil:
        """Each edge loses the multiple of the edge taken that keeps the blocker still."""
        cdef int i
        for i in range(moving.size):
            self.work[i] = moving.dx[i] * self.members.norm[moving.slot[i]] ** 2
        self.apply_inverse(repaired, self.work, 1, 0, self.spread)
        memset(self.products, 0, self.members.size * sizeof(double))
        self.members.subtract_gram(repaired.slot, self.spread, repaired.size, self.products)
        pivot = 1 / pivot
        for i in range(self.members.size):
            moving.entry_weight[i] = shortened(moving.entry_weight[i], -repaired.dz[i] * pivot,
                                               self.products[i], length)
        for i in range(repaired.size):
            moving.release_weight[repaired.slot[i]] = shortened(
                moving.release_weight[repaired.slot[i]], repaired.dx[i] * pivot, -self.spread[i],
                length)

    cdef int pivot(self, Side repaired, Side moving, Variable violated) except -1 nogil:
        """Mend one violation. Returns False if nothing stops the edge, which only rounding does.

        If the inverse proves `inaccurate`, nothing changes.
        """
        cdef int i, one = 1, at = violated.index, size = moving.size
        cdef int released = repaired.slot[at] if violated.is_coefficient else -1
        cdef double step = 0, other_step, pivot, way, length
        self.reserve(size + 1)
        if violated.is_coefficient:
            way = -moving.orientation * repaired.sign[at]
        else:
            way = repaired.orientation * copysign(1, repaired.z[at])
        length = self.edge(moving, repaired, violated)
        cdef Variable blocker = self.ratio_test(moving, repaired, released, way, sqrt(length),
                                                &step)
        if blocker.index < 0:
            self.inaccurate = self.updates > 0
            return self.inaccurate
        self.edge(repaired, moving, blocker)
        if self.inaccurate:
            return True
        self.updates += 1
        self.members.design.counters.pivots += 1
        pivot = moving.dx[blocker.index] if blocker.is_coefficient else -moving.dz[blocker.index]
        if violated.is_coefficient:
            other_step = -repaired.x[at] / pivot
        else:
            other_step = (repaired.z[at] - copysign(repaired.bound[at], repaired.z[at])) / pivot
        self.update_weights(moving, repaired, length, pivot)
        axpy(way * step, moving.dx, moving.x, size)
        axpy(way * step, moving.dz, moving.z, self.members.size)
        axpy(other_step, repaired.dx, repaired.x, size)
        axpy(other_step, repaired.dz, repaired.z, self.members.size)

        # All four kinds of change are one rank-one update, between a line of zeros for each
        # coefficient that enters and the removal of the line of each that leaves.
        for i in range(size + 1):
            self.inverse[size * self.ld + i] = self.inverse[i * self.ld + size] = 0
        if not violated.is_coefficient:
            moving.insert(at, way, way * step)
        if blocker.is_coefficient:
            moving.entry_weight[moving.slot[blocker.index]] = length / pivot ** 2
        else:
            moving.release_weight[blocker.index] = length / pivot ** 2
            repaired.insert(blocker.index,
                            moving.orientation * copysign(1, way * moving.dz[blocker.index]),
                            other_step)
        pivot = 1 / pivot
        dger(&self.dual.size, &self.primal.size, &pivot, self.dual.dx, &one, self.primal.dx, &one,
             self.inverse, &self.ld)
        if blocker.is_coefficient:
            delete_line(self.inverse, moving, blocker.index, size + 1)
        if violated.is_coefficient:
            delete_line(self.inverse, repaired, at, size + 1)
        return True


cdef double cost(Side side, Side other) noexcept nogil:
    """What this side minimises: the primal objective, or the negative of the dual one."""
    cdef double total = 0
    cdef int i
    for i in range(side.size):
        total += side.x[i] * (side.sign[i] * other.level
                              - (other.offset[side.slot[i]] if other.offset else 0))
    return total


cdef inline double shortened(double weight, double multiple, double product,
                             double length) noexcept nogil:
    """||e - multiple d||^2 from ||e||^2, e.d and ||d||^2; 0 where not known or cancelled."""
    cdef double added = multiple * multiple * length
    cdef double result = weight - 2 * multiple * product + added
    return result if weight > 0 and result > 1e-4 * (weight + added) else 0


cdef void delete_line(double* inverse, Side side, int position, int length) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(length):
        inverse[position * side.own_stride + i * side.other_stride] = (
            inverse[(side.size - 1) * side.own_stride + i * side.other_stride])
    side.delete(position)
