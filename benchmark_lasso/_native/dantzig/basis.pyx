"""A simplex basis for the Dantzig selector on the working set, whose Gram block is G.

    primal  min ||w||_1                  subject to |X'y - G w| <= penalty
    dual    max y'X u - penalty ||u||_1  subject to |G u| <= 1

A basis is a support J for w and a support I for u, of one size, with signs. The primal constraints
are tight on I and the dual ones on J, so only the inverse of G[I, J] is needed. The two sides have
one form: z = offset - G x, with |z| <= level.
"""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport sqrt
from libc.string cimport memcpy, memset
from scipy.linalg.cython_blas cimport dgemv
from scipy.linalg.cython_lapack cimport dgetrf, dgetri

from benchmark_lasso._native.working.working_set cimport WorkingSet

cdef double DEPENDENT = 1e-6  # a pivot, for unit-norm columns


@cython.final
cdef class Side:
    """z is tight at each slot of the other side's support, with `orientation` times its sign."""

    def __cinit__(self, WorkingSet members, double orientation):
        cdef int p = members.design.p + 1
        self.members, self.orientation, self.level = members, orientation, 1
        self.slot, self.position = members.design.space.ints(p), members.design.space.ints(p)
        self.sign = members.design.space.doubles(p)
        self.x, self.dx = members.design.space.doubles(p), members.design.space.doubles(p)
        self.z, self.dz = members.design.space.doubles(p), members.design.space.doubles(p)
        self.bound = members.design.space.doubles(p)
        self.entry_weight = members.design.space.doubles(p)
        self.release_weight = members.design.space.doubles(p)

    cdef void insert(self, int slot, double sign, double x) noexcept nogil:
        self.slot[self.size], self.sign[self.size], self.x[self.size] = slot, sign, x
        self.position[slot] = self.size
        self.size += 1

    cdef void delete(self, int position) noexcept nogil:
        """The last coefficient takes the place."""
        self.size -= 1
        self.position[self.slot[position]] = -1
        self.slot[position], self.sign[position] = self.slot[self.size], self.sign[self.size]
        self.x[position] = self.x[self.size]
        if position < self.size:
            self.position[self.slot[position]] = position

    cdef void swap(self, int a, int b) noexcept nogil:
        """`position` is out of date until `locate`."""
        self.slot[a], self.slot[b] = self.slot[b], self.slot[a]
        self.sign[a], self.sign[b] = self.sign[b], self.sign[a]
        self.x[a], self.x[b] = self.x[b], self.x[a]

    cdef void locate(self) noexcept nogil:
        cdef int i
        for i in range(self.members.size):
            self.position[i] = -1
        for i in range(self.size):
            self.position[self.slot[i]] = i

    cdef double squared_length(self, const double* x) noexcept nogil:
        """Measured as if the columns had unit norms."""
        cdef double total = 0
        cdef int i
        for i in range(self.size):
            total += (x[i] * self.members.norm[self.slot[i]]) ** 2
        return total


cdef int match(Side longer, Side shorter) except -1 nogil:
    cdef const double* norm = longer.members.norm
    cdef int a, b, failed, dependent = 1, rows = longer.size, columns = shorter.size
    cdef double* block = longer.members.design.space.doubles_to_fill(rows * <Py_ssize_t> columns)
    cdef int* swaps = longer.members.design.space.ints(columns)
    while dependent and shorter.size:
        columns, dependent = shorter.size, 0
        for b in range(columns):
            for a in range(rows):
                block[b * rows + a] = longer.x[a] / norm[shorter.slot[b]] * (
                    longer.members.gram[shorter.slot[b] * longer.members.ld + longer.slot[a]])
        dgetrf(&rows, &columns, block, &rows, swaps, &failed)
        for b in range(columns):
            longer.swap(b, swaps[b] - 1)
        for b in range(columns - 1, -1, -1):
            if not abs(block[b * rows + b]) > DEPENDENT * abs(longer.x[b]) * norm[longer.slot[b]]:
                shorter.delete(b)
                dependent += 1
        longer.members.design.threads.poll()
    longer.size = shorter.size
    longer.members.design.space.release(block)
    longer.members.design.space.release(swaps)
    return 0


cdef class Basis:
    def __cinit__(self, WorkingSet members):
        self.members = members
        self.primal, self.dual = Side(members, 1), Side(members, -1)
        self.primal.offset = members.xty
        self.primal.other_stride = self.dual.own_stride = 1
        self.work = members.design.space.doubles(members.design.p)

    cdef int reserve(self, int size) except -1 nogil:
        cdef Py_ssize_t a, ld = (size + size // 4 + 16) // 8 * 8 | 8
        cdef double* inverse
        if size > self.ld:
            inverse = self.members.design.space.doubles_to_fill(ld * ld)
            for a in range(min(self.primal.size, self.ld)):
                memcpy(inverse + a * ld, self.inverse + a * self.ld, self.ld * sizeof(double))
            self.members.design.space.release(self.inverse)
            self.inverse = inverse
            self.ld = self.primal.own_stride = self.dual.other_stride = ld
        return 0

    cdef int make_square(self) except -1 nogil:
        """Cut supports of any sizes down to a basis, keeping large coefficients where possible.

        Gaussian elimination on G[I, J], with each row scaled by its coefficient, picks the rows.
        """
        if self.primal.size > self.dual.size:
            return match(self.primal, self.dual)
        return match(self.dual, self.primal)

    cdef int invert(self) except -1 nogil:
        """From scratch. A singular basis is replaced by the empty one, which is always valid."""
        cdef int a, b, failed = 0, size = self.primal.size, room = 64 * size
        cdef const double* norm = self.members.norm
        cdef const int* columns = self.primal.slot
        cdef const int* rows = self.dual.slot
        cdef double* work = self.members.design.space.doubles(room)
        cdef int* swaps = self.members.design.space.ints(size)
        self.reserve(size + 1)
        self.updates = 0
        # Scaled to unit norms, so that the units of X do not steer the pivoting.
        for b in range(size):
            for a in range(size):
                self.inverse[b * self.ld + a] = (
                    self.members.gram[rows[b] * self.members.ld + columns[a]]
                    / (norm[rows[b]] * norm[columns[a]]))
        if size:
            dgetrf(&size, &size, self.inverse, &self.ld, swaps, &failed)
        if size and not failed:
            dgetri(&size, self.inverse, &self.ld, swaps, work, &room, &failed)
        for a in range(size):
            for b in range(size):
                self.inverse[a * self.ld + b] /= norm[rows[b]] * norm[columns[a]]
        self.members.design.space.release(work)
        self.members.design.space.release(swaps)
        if failed:
            self.primal.size = self.dual.size = 0
        self.primal.locate()
        self.dual.locate()
        return 0

    cdef void apply_inverse(self, Side side, const double* v, double factor, double keep,
                            double* out) noexcept nogil:
        """out = keep out + factor (this side's inverse) v"""
        cdef int one = 1
        cdef char transposed = b"T" if side is self.primal else b"N"
        if side.size:
            dgemv(&transposed, &side.size, &side.size, &factor, self.inverse, &self.ld,
                  <double*> v, &one, &keep, out, &one)

    cdef double recompute(self, Side side, Side other, double tolerance) noexcept nogil:
        """Solve for x and z with refinement. Returns the equations' error, in roundings."""
        cdef int i, slot, attempt
        cdef double error = 0, size = 0
        memset(side.x, 0, side.size * sizeof(double))
        for attempt in range(6):
            for slot in range(self.members.size):
                side.z[slot] = side.offset[slot] if side.offset else 0
            if attempt:
                self.members.subtract_gram(side.slot, side.x, side.size, side.z)
            side.z_noise = 4 * DBL_EPSILON * sqrt(side.squared_length(side.x) + (
                self.members.target_norm ** 2 if side.offset else 0))
            error = 0
            for i in range(other.size):
                slot = other.slot[i]
                self.work[i] = side.z[slot] - side.orientation * other.sign[i] * side.bound[slot]
                error = max(error, abs(self.work[i]) / self.members.norm[slot])
            if (attempt and error <= side.z_noise) or attempt == 5:
                break
            self.apply_inverse(side, self.work, 1, 1, side.x)
        for i in range(side.size):
            size += abs(side.x[i])
        side.x_tolerance, side.z_tolerance = tolerance * size, tolerance * side.level
        return error / side.z_noise if error else 0

    cdef int refresh(self, double tolerance) except -1 nogil:
        for _ in range(2):
            if (self.recompute(self.primal, self.dual, tolerance)
                    + self.recompute(self.dual, self.primal, tolerance) < 8 or self.updates == 0):
                break
            self.invert()
        return 0

    cdef int evaluate(self, double penalty, double tolerance) except -1 nogil:
        """Compute both sides of the present basis, for the true bounds."""
        cdef int slot
        self.primal.level = penalty
        self.members.fill_gram()
        self.primal.locate()
        self.dual.locate()
        for slot in range(self.members.size):
            self.primal.bound[slot], self.dual.bound[slot] = penalty, 1
        return self.refresh(tolerance)

    cdef int violations(self, Side side, Side other) noexcept nogil:
        """Of this side's signs and constraints."""
        cdef int i, count = 0
        for i in range(side.size):
            count += side.sign[i] * side.x[i] < -side.x_tolerance
        for i in range(self.members.size):
            count += other.position[i] < 0 and excess(side, i) > 0
        return count
