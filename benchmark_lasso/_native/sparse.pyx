"""Sparse designs: CSC, float32 or float64, with 32- or 64-bit indices."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport sqrt
from libc.string cimport memset

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport (
    csc, entry, index_at, narrow_column, narrow_copy, octet, octet_dots, octet_forget, octet_put,
    sparse_axpy, sparse_dot, sparse_moments, sparse_prefetch, sum_of,
)


class NotCanonical(ValueError):
    """A column's row indices are repeated, unsorted or out of range."""


cdef class Sparse(Design):
    """A column is centred in one of two ways.

    If it stores every row that counts, its mean is a `shift` of the stored entries, so a large
    offset cancels exactly. Otherwise it holds a zero, which bounds the cancellation, and its mean
    is an `offset` that is applied to sums.
    """

    cdef Py_buffer views[3]
    cdef csc matrix
    cdef char* full

    def __init__(self, X, y, sample_weight, bint centred):
        PyObject_GetBuffer(X.data, &self.views[0], PyBUF_C_CONTIGUOUS)
        PyObject_GetBuffer(X.indices, &self.views[1], PyBUF_C_CONTIGUOUS)
        PyObject_GetBuffer(X.indptr, &self.views[2], PyBUF_C_CONTIGUOUS)
        self.matrix = csc(self.views[0].buf, self.views[1].buf, self.views[2].buf,
                          self.views[0].itemsize == 4, self.views[1].itemsize == 8)
        self.prepare(X.shape[0], X.shape[1], y, sample_weight, centred)
        self.full = <char*> self.space.zeroed(self.p)
        with nogil:
            self.summarise()
        self.spare_bytes = (self.views[0].len + self.views[1].len) // 12
        self.sketch_bytes = max(self.spare_bytes, 1 << 24)
        self.round_cost = self.pass_cost = 6.0 * self.p + 0.8 * self.start(self.p)

    def __dealloc__(self):
        for i in range(3):
            PyBuffer_Release(&self.views[i])

    cdef inline Py_ssize_t start(self, int j) noexcept nogil:
        return index_at(self.matrix.starts, j, self.matrix.wide)

    cdef inline double shift(self, int j) noexcept nogil:
        return self.mean[j] if self.full[j] else 0

    cdef inline double offset(self, int j) noexcept nogil:
        return 0 if self.full[j] else self.mean[j]

    cdef double anchor_if_full(self, int j, Py_ssize_t counted) noexcept nogil:
        """Mark column j if it stores all `counted` rows of positive weight; return a shift."""
        cdef Py_ssize_t at, i
        cdef double value = 0
        for at in range(self.start(j), self.start(j + 1)):
            i = index_at(self.matrix.rows, at, self.matrix.wide)
            counted -= self.weight == NULL or (0 <= i < self.n and self.weight[i] > 0)
            if i == self.anchor:
                value = entry(self.matrix.values, at, self.matrix.single)
        self.full[j] = counted == 0
        return value if counted == 0 else 0

    cdef int moments(self, const double* v) except -1 nogil:
        cdef csc matrix = self.matrix
        cdef Py_ssize_t i, counted = self.n
        cdef Py_ssize_t stored = min(self.views[0].shape[0], self.views[1].shape[0])
        cdef double sums[3]
        cdef double shift, step, share = self.centred / self.total_weight
        cdef bint valid
        cdef int j
        if self.weight:
            for i in range(self.n):
                counted -= self.weight[i] == 0
        for j in range(self.p):
            shift = 0
            valid = 0 <= self.start(j) <= self.start(j + 1) <= stored
            if valid and self.centred and self.start(j + 1) - self.start(j) >= counted:
                shift = self.anchor_if_full(j, counted)
            if not valid or not sparse_moments(&matrix, j, shift, self.n, self.weight, v, sums):
                with gil:
                    raise NotCanonical
            step = sums[0] * share
            self.mean[j] = shift + step
            self.norm[j] = sums[1] - step * sums[0]
            self.xty[j] = sums[2]
            if j % 4096 == 4095:
                self.space.poll()
        return 0

    cdef int correlate(self, const int* columns, int count, const double* v,
                       double* out) except -1 nogil:
        cdef csc matrix = self.matrix
        cdef int c, j
        v = self.scaled(v)
        cdef double total = sum_of(v, 0, NULL, self.n)
        for c in range(count):
            j = columns[c] if columns else c
            if columns and c + 2 < count:
                sparse_prefetch(&matrix, columns[c + 2])
            out[c] = sparse_dot(&matrix, j, self.shift(j), v) - self.offset(j) * total
        return self.space.poll()

    cdef int accumulate(self, const int* columns, const double* coefs, int count,
                        double* v) except -1 nogil:
        cdef double constant = 0
        cdef Py_ssize_t i
        cdef int c
        for c in range(count):
            if c + 2 < count:
                sparse_prefetch(&self.matrix, columns[c + 2])
            sparse_axpy(&self.matrix, columns[c], self.shift(columns[c]), -coefs[c], v)
            constant += coefs[c] * self.offset(columns[c])
        for i in range(self.n):
            v[i] += constant
        return 0

    cdef Py_ssize_t sketch_size(self, int j) noexcept nogil:
        """Well-filled columns are faster dense, and would lose digits to their offset if not."""
        cdef Py_ssize_t stored = self.start(j + 1) - self.start(j)
        if 8 * stored >= self.n or self.total_weight * self.mean[j] ** 2 > self.norm[j] ** 2:
            return self.n
        return stored

    cdef int sketch(self, const int* columns, int count, narrow_column** out) except -1 nogil:
        cdef int c
        for c in range(count):
            self.sketch_one(columns[c], out[c])
        return 0

    cdef void sketch_one(self, int j, narrow_column* out) noexcept nogil:
        cdef Py_ssize_t i, at, first = self.start(j)
        cdef double factor = 1 / self.norm[j]
        if out.rows == NULL:
            memset(self.scratch, 0, self.n * sizeof(double))
            sparse_axpy(&self.matrix, j, self.shift(j), 1, self.scratch)
            narrow_copy(self.scratch, False, self.offset(j), self.scale, factor, 0, self.n, out)
            return
        out.offset = self.mean[j] * sqrt(self.total_weight) * factor
        for at in range(out.count):
            i = out.rows[at] = index_at(self.matrix.rows, first + at, self.matrix.wide)
            out.values[at] = (entry(self.matrix.values, first + at, self.matrix.single) * factor
                              * (self.scale[i] if self.scale else 1))

    cdef int gram(self, const int* columns, int start, int stop, double* out,
                  Py_ssize_t ld) except -1 nogil:
        """Eight new columns at a time are interleaved, so one scan of an old one serves all."""
        cdef double sums[8]
        cdef int first, width, c, i, j
        cdef Py_ssize_t longest = 0
        for c in range(start, stop):
            longest = max(longest, self.start(columns[c] + 1) - self.start(columns[c]))
        cdef octet new = octet(<int*> self.space.take_to_fill(self.n * sizeof(int)),
                               self.space.doubles_to_fill(8 * (min(8 * longest, self.n) + 1)), 0)
        memset(new.line, 0, self.n * sizeof(int))
        memset(new.values, 0, sizeof(sums))
        for first in range(start, stop, 8):
            width = min(8, stop - first)
            for c in range(width):
                j = columns[first + c]
                octet_put(&new, c, &self.matrix, j, self.shift(j), self.weight)
            for i in range(first + width):
                j = columns[i]
                octet_dots(&new, &self.matrix, j, self.shift(j), sums)
                for c in range(width):
                    out[(first + c) * ld + i] = (
                        sums[c]
                        - self.total_weight * self.offset(j) * self.offset(columns[first + c]))
            for c in range(width):
                octet_forget(&new, &self.matrix, columns[first + c])
            self.space.poll()
        self.space.release(new.line)
        self.space.release(new.values)
        return 0

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        cdef Py_ssize_t stored = 0
        cdef int c
        if columns == NULL:
            return self.pass_cost
        for c in range(count):
            stored += self.start(columns[c] + 1) - self.start(columns[c])
        return 15.0 * count + 0.8 * stored

    cdef double gram_cost(self, const int* columns, int count) noexcept nogil:
        # On many rows, the interleaved columns no longer fit in the cache.
        return (0.25 + min(self.n * 2e-6, 0.15)) * self.read_cost(columns, count) + 2 * count
