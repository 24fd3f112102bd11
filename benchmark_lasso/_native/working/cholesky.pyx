"""A Cholesky factor of part of the Gram block, updated as columns come and go."""

from libc.math cimport exp, log, sqrt
from libc.string cimport memcpy, memmove
from scipy.linalg.cython_blas cimport dsyrk, dtrsm
from scipy.linalg.cython_lapack cimport dpotrf

from benchmark_lasso._native.kernels.vector cimport four_dots, rotate, subtract_four
from benchmark_lasso._native.working.screen cimport dual_size
from benchmark_lasso._native.working.working_set cimport WorkingSet, with_room

cdef enum:
    SMALLEST_BLOCK = 6
    LARGEST_BLOCK = 256


cdef class Cholesky:
    """L L' = G + jitter diag(G), over the listed slots. G includes the ridge.

    The jitter lets dependent columns in: a solve then gives a long step along the null space.
    """

    def __cinit__(self, WorkingSet members, *_):
        self.members = members
        self.jitter = 1e-13
        self.slot = members.design.space.ints(members.design.p)
        self.inside = <char*> members.design.space.zeroed(members.design.p)
        self.work = members.design.space.doubles(members.design.p)

    cdef int reserve(self, int size) except -1 nogil:
        cdef Py_ssize_t j, ld
        cdef double* lower
        if size > self.ld:
            ld = (min(with_room(size) + 16, self.members.design.p) + 7) // 8 * 8 | 8
            lower = self.members.design.space.doubles_to_fill(ld * ld)
            for j in range(self.size):
                memcpy(lower + j * ld + j, self.lower + j * self.ld + j,
                       (self.size - j) * sizeof(double))
            self.members.design.space.release(self.lower)
            self.lower, self.ld = lower, ld
        return 0

    cdef int append(self, const int* slots, int count) except -1 nogil:
        cdef int first, width, i
        self.reserve(self.size + count)
        for first from 0 <= first < count by LARGEST_BLOCK:
            width = min(<int> LARGEST_BLOCK, count - first)
            if width < SMALLEST_BLOCK or not self.append_block(slots + first, width):
                for i in range(first, first + width):
                    self.append_bordered(slots[i], self.border(slots[i]))
                    self.members.design.threads.poll()
            self.members.design.threads.poll()
        return 0

    cdef inline double diagonal(self, int slot) noexcept nogil:
        return (self.members.gram[slot * self.members.ld + slot]
                + self.ridge * self.members.weight[slot])

    cdef double border(self, int slot) noexcept nogil:
        """Prepare a new row in `work`. Returns the column's squared distance from the span."""
        cdef const double* products = self.members.gram + slot * self.members.ld
        cdef double pivot = self.diagonal(slot)
        cdef int i
        for i in range(self.size):
            self.work[i] = products[self.slot[i]]
        self.forward(self.work)
        for i in range(self.size):
            pivot -= self.work[i] * self.work[i]
        return pivot

    cdef void append_bordered(self, int slot, double pivot) noexcept nogil:
        """Preconditions: `border(slot)` gave this pivot, and there is room."""
        cdef Py_ssize_t j, row = self.size
        for j in range(row):
            self.lower[j * self.ld + row] = self.work[j]
        self.lower[row * self.ld + row] = sqrt(abs(pivot) + self.jitter * self.diagonal(slot))
        self.slot[row], self.inside[slot] = slot, True
        self.size += 1

    cdef bint append_block(self, const int* slots, int count) noexcept nogil:
        """Append with BLAS 3. Fails, changing nothing, if rounding makes a pivot negative."""
        cdef Py_ssize_t j, ld = self.ld
        cdef int i, failed, old = self.size
        cdef double one = 1, minus_one = -1
        cdef const double* products
        cdef double* rows = self.lower + old
        cdef double* corner = rows + old * ld
        memcpy(self.slot + old, slots, count * sizeof(int))
        for j in range(old + count):
            products = self.members.gram + self.slot[j] * self.members.ld
            for i in range(max(0, j - old), count):
                rows[j * ld + i] = products[slots[i]]
        for i in range(count):
            corner[i * ld + i] = (1 + self.jitter) * self.diagonal(slots[i])
        if old:
            dtrsm("R", "L", "T", "N", &count, &old, &one, self.lower, &self.ld, rows, &self.ld)
            dsyrk("L", "N", &count, &old, &minus_one, rows, &self.ld, &one, corner, &self.ld)
        dpotrf("L", &count, corner, &self.ld, &failed)
        if failed:
            return False
        for i in range(count):
            self.inside[slots[i]] = True
        self.size += count
        return True

    cdef void remove(self, int row) noexcept nogil:
        cdef Py_ssize_t j, ld = self.ld, last = self.size - 1
        cdef double* source
        cdef double length
        self.inside[self.slot[row]] = False
        self.size = last
        if row == last:
            return
        memmove(self.slot + row, self.slot + row + 1, (last - row) * sizeof(int))
        for j in range(row):
            source = self.lower + j * ld + row
            memmove(source, source + 1, (last - row) * sizeof(double))
        # The rows below get a rank-one update by the column that leaves.
        memcpy(self.work + row, self.lower + row * ld + row + 1, (last - row) * sizeof(double))
        for j in range(row, last):
            source = self.lower + (j + 1) * (ld + 1)
            length = sqrt(source[0] * source[0] + self.work[j] * self.work[j])
            rotate(source, self.work + j, source[0] / length, self.work[j] / length, last - j,
                   self.lower + j * (ld + 1))

    cdef void clear(self) noexcept nogil:
        while self.size:
            self.remove(self.size - 1)
        self.ridge = self.members.ridge

    cdef void release(self) noexcept nogil:
        """Empty it, and give back its memory."""
        self.clear()
        self.members.design.space.release(self.lower)
        self.lower, self.ld = NULL, 0

    cdef void prune(self, double penalty) noexcept nogil:
        """Prune the members that are at zero and outside the factor, and renumber it."""
        cdef int i
        for i in range(self.members.size):
            self.work[i] = 0 if self.inside[i] or self.members.coef[i] != 0 else (
                penalty * self.members.weight[i]
                - dual_size(self.members.gradient[i], self.members.positive)
            ) / self.members.norm[i]
        if self.members.prune(self.work):
            self.renumber()

    cdef void renumber(self) noexcept nogil:
        """After the members' `retain`. Precondition: it kept all that are in the factor."""
        cdef int i
        for i in range(self.size):
            self.inside[self.slot[i]] = False
        for i in range(self.size):
            self.slot[i] = self.members.new_slot[self.slot[i]]
            self.inside[self.slot[i]] = True

    # Four columns at a time: twice as fast as BLAS's dtrsv at the sizes met here.

    cdef void forward(self, double* v) noexcept nogil:
        """v = L^-1 v"""
        cdef const double* tails[4]
        cdef double a[4]
        cdef const double* column
        cdef int first, stop, i, j
        for first in range(0, self.size, 4):
            stop = min(first + 4, self.size)
            for j in range(first, stop):
                column = self.lower + <Py_ssize_t> j * self.ld
                v[j] *= 1 / column[j]
                for i in range(j + 1, stop):
                    v[i] -= v[j] * column[i]
                tails[j - first], a[j - first] = column + stop, v[j]
            if stop < self.size:
                subtract_four(tails, a, self.size - stop, v + stop)

    cdef void backward(self, double* v) noexcept nogil:
        """v = L'^-1 v"""
        cdef const double* tails[4]
        cdef double sums[4]
        cdef const double* column
        cdef int first, stop, i, j
        for stop in range(self.size, 0, -4):
            first = max(stop - 4, 0)
            for j in range(4):
                tails[j] = self.lower + <Py_ssize_t> min(first + j, stop - 1) * self.ld + stop
            four_dots(tails, self.size - stop, v + stop, sums)
            for j in range(stop - 1, first - 1, -1):
                column = self.lower + <Py_ssize_t> j * self.ld
                v[j] -= sums[j - first]
                for i in range(j + 1, stop):
                    v[j] -= v[i] * column[i]
                v[j] *= 1 / column[j]

    cdef double mean_pivot(self) noexcept nogil:
        """The geometric mean of the sines of which `weakest_pivot` is the least."""
        cdef double logs = 0
        cdef Py_ssize_t j
        for j in range(self.size):
            logs += log(self.lower[j * (self.ld + 1)] / self.members.norm[self.slot[j]])
        return exp(logs / max(self.size, 1))

    cdef double weakest_pivot(self) noexcept nogil:
        """The least sine of the angle between a column and the span of those before it."""
        cdef double weakest = 1
        cdef Py_ssize_t j
        for j in range(self.size):
            weakest = min(weakest, self.lower[j * (self.ld + 1)] / self.members.norm[self.slot[j]])
        return weakest
