"""Sparse designs: CSC, float32 or float64, with 32- or 64-bit indices."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport sqrt
from libc.string cimport memset

from benchmark_lasso._native.costs cimport costs, out_of_cache
from benchmark_lasso._native.kernels.narrow cimport (
    NARROW_BLOCK, narrow_column, narrow_dense, narrow_sparse,
)
from benchmark_lasso._native.kernels.sparse cimport (
    csc, index_at, octet, octet_dots, octet_forget, octet_put, shift_of, sparse_axpy, sparse_dots,
    sparse_moments, sparse_prefetch,
)
from benchmark_lasso._native.kernels.vector cimport FLOAT32, FLOAT64, entry, sum_of
from benchmark_lasso._native.matrix.design cimport Design
from benchmark_lasso._native.runtime.threads cimport MOST_THREADS

cdef enum:
    DENSE_FILL = 10  # a narrow copy is dense if one entry in this many is stored


class NotCanonical(ValueError):
    """A column's row indices are repeated, unsorted or out of range."""


# The arguments of a loop that threads share. Each loop uses those that it needs.
ctypedef struct Task:
    void* design
    const int* columns
    const double* v
    double total  # of v
    double* out
    Py_ssize_t ld, start, counted
    octet* octets  # one for each thread
    bint is_faulty


cdef void moments_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    (<Sparse> (<Task*> task).design).add_moments(<Task*> task, start, stop)


cdef void correlate_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    (<Sparse> (<Task*> task).design).add_products(<Task*> task, start, stop)


cdef void gram_piece(void* task, Py_ssize_t start, Py_ssize_t stop, int thread) noexcept nogil:
    cdef Task* t = <Task*> task
    cdef Py_ssize_t first
    for first in range(t.start + start, t.start + stop, 8):
        (<Sparse> t.design).add_gram(t, first, min(8, t.start + stop - first), t.octets + thread)


@cython.final
cdef class Sparse(Design):
    """A column's mean is a `shift` of its stored entries plus an `offset` that is applied to sums.

    If it stores every row that counts, the shift is the mean, so that a large one cancels exactly,
    and the offset is what rounding lost of that. Otherwise it holds a zero, which bounds the
    cancellation, and the offset is the mean.
    """

    cdef Py_buffer views[3]
    cdef csc stored
    cdef double* unpacked  # n

    cdef int open(self) except -1:
        X = self.matrix.X
        PyObject_GetBuffer(X.data, &self.views[0], PyBUF_C_CONTIGUOUS)
        PyObject_GetBuffer(X.indices, &self.views[1], PyBUF_C_CONTIGUOUS)
        PyObject_GetBuffer(X.indptr, &self.views[2], PyBUF_C_CONTIGUOUS)
        if self.views[2].shape[0] != self.p + 1:
            raise NotCanonical
        self.stored = csc(self.views[0].buf, self.views[1].buf, self.views[2].buf,
                          self.views[0].itemsize == 4, self.views[1].itemsize == 8)
        self.unpacked = self.space.doubles(self.n)
        self.spare_bytes = (self.views[0].len + self.views[1].len) // 12
        self.round_cost = self.pass_cost = (costs.sparse_column * self.p
                                            + costs.sparse_entry * self.views[0].shape[0])
        return 0

    def __dealloc__(self):
        for i in range(3):
            PyBuffer_Release(&self.views[i])

    cdef inline Py_ssize_t start(self, int j) noexcept nogil:
        return index_at(self.stored.starts, j, self.stored.wide)

    cdef inline Py_ssize_t length(self, int j) noexcept nogil:
        return self.start(j + 1) - self.start(j)

    cdef inline double shift(self, int j) noexcept nogil:
        return shift_of(self.matrix.mean, self.matrix.offset, j)

    cdef double anchor_if_full(self, int j, Py_ssize_t counted) noexcept nogil:
        """Its entry in the anchor row, if column j stores all `counted` rows that have weight."""
        cdef const double* weight = self.matrix.weight
        cdef Py_ssize_t at, i
        cdef double value = 0
        for at in range(self.start(j), self.start(j + 1)):
            i = index_at(self.stored.rows, at, self.stored.wide)
            counted -= weight == NULL or (0 <= i < self.n and weight[i] > 0)
            if i == self.matrix.anchor:
                value = entry(self.stored.values, at, FLOAT32 if self.stored.single else FLOAT64)
        return value if counted == 0 else 0

    cdef int read_moments(self, const double* v, double* products) except -1 nogil:
        cdef Task task
        cdef Py_ssize_t i
        task.design, task.v, task.out = <void*> self, v, products
        task.counted, task.is_faulty = self.n, False
        for i in range(self.n if self.matrix.weight else 0):
            task.counted -= self.matrix.weight[i] == 0
        self.matrix.offset = self.matrix.space.doubles_to_fill(self.p)
        self.threads.share(moments_piece, &task, self.p, 1, self.pass_cost)
        if task.is_faulty:
            raise NotCanonical
        return 0

    cdef void add_moments(self, Task* task, int start, int stop) noexcept nogil:
        cdef csc stored = self.stored
        cdef Py_ssize_t size = min(self.views[0].shape[0], self.views[1].shape[0])
        cdef double sums[3]
        cdef double shift, step, share = self.matrix.centred / self.matrix.total_weight
        cdef bint valid
        cdef int j
        for j in range(start, stop):
            shift = 0
            valid = 0 <= self.start(j) <= self.start(j + 1) <= size
            if valid and share and self.length(j) >= task.counted:
                shift = self.anchor_if_full(j, task.counted)
            if not valid or not sparse_moments(&stored, j, shift, self.n, self.matrix.weight,
                                               task.v, sums):
                task.is_faulty = True
                return
            step = sums[0] * share
            self.matrix.mean[j] = shift + step
            self.matrix.offset[j] = step - (self.matrix.mean[j] - shift) if shift else step
            self.matrix.stored_norm[j] = sums[1] - step * sums[0]
            task.out[j] = sums[2]

    cdef int read_products(self, const int* columns, int count, const double* v,
                           double* out) except -1 nogil:
        cdef Task task
        task.design, task.columns, task.v, task.out = <void*> self, columns, v, out
        task.total = sum_of(v, 0, NULL, self.n)
        return self.threads.share(correlate_piece, &task, count, 1, self.read_cost(columns, count))

    cdef void add_products(self, Task* task, int start, int stop) noexcept nogil:
        sparse_dots(&self.stored, task.columns, start, stop, self.matrix.mean, self.matrix.offset,
                    task.v, task.total, task.out)

    cdef int read_combination(self, const int* columns, const double* coefs, int count,
                              double* v) except -1 nogil:
        cdef csc stored = self.stored
        cdef double constant = 0
        cdef Py_ssize_t i
        cdef int c
        for c in range(count):
            if c + 2 < count:
                sparse_prefetch(&stored, columns[c + 2])
            sparse_axpy(&stored, columns[c], self.shift(columns[c]), -coefs[c], v)
            constant += coefs[c] * self.matrix.offset[columns[c]]
        for i in range(self.n):
            v[i] += constant
        return self.threads.poll()

    cdef Py_ssize_t narrow_size(self, int j) noexcept nogil:
        """Well-filled columns are faster dense, and would lose digits to their offset if not."""
        if DENSE_FILL * self.length(j) >= self.n or (
            self.matrix.total_weight * self.matrix.mean[j] ** 2 > self.matrix.stored_norm[j] ** 2
        ):
            return self.n
        return self.length(j)

    cdef int read_narrow(self, const int* columns, int count, narrow_column** out) except -1 nogil:
        cdef Py_ssize_t spare = (self.n + NARROW_BLOCK - 1) // NARROW_BLOCK * NARROW_BLOCK
        cdef double norm
        cdef int c, j
        for c in range(count):
            j, norm = columns[c], self.matrix.stored_norm[columns[c]]
            if c + 2 < count:
                sparse_prefetch(&self.stored, columns[c + 2])
            if out[c].is_dense:
                memset(self.unpacked, 0, self.n * sizeof(double))
                sparse_axpy(&self.stored, j, self.shift(j), 1, self.unpacked)
                narrow_dense(self.unpacked, FLOAT64, self.matrix.offset[j], self.matrix.root_weight,
                             norm, 0, self.n, out[c])
            else:
                out[c].offset = self.matrix.mean[j] * sqrt(self.matrix.total_weight) / norm
                narrow_sparse(&self.stored, j, self.matrix.root_weight, norm, spare, out[c])
        return 0

    cdef int read_gram(self, const int* columns, int start, int stop, double* out,
                       Py_ssize_t ld) except -1 nogil:
        cdef octet octets[MOST_THREADS]
        cdef double cost = (stop - start) * self.read_gram_cost(columns, (start + stop) // 2)
        cdef int c, threads = self.threads.worth(cost)
        cdef Py_ssize_t longest = 0
        cdef Task task
        for c in range(start, stop):
            longest = max(longest, self.length(columns[c]))
        for c in range(threads):
            octets[c] = octet(<int*> self.space.take_to_fill(self.n * sizeof(int)),
                              self.space.doubles_to_fill(8 * (min(8 * longest, self.n) + 1)), 0)
            memset(octets[c].line, 0, self.n * sizeof(int))
            memset(octets[c].values, 0, 8 * sizeof(double))
        task.design, task.columns, task.start, task.octets = <void*> self, columns, start, octets
        task.out, task.ld = out, ld
        self.threads.share(gram_piece, &task, stop - start, 8, cost)
        for c in range(threads):
            self.space.release(octets[c].line)
            self.space.release(octets[c].values)
        return 0

    cdef void add_gram(self, Task* task, int first, int width, octet* new) noexcept nogil:
        """Up to eight new columns are interleaved, so that one scan of an old one serves all."""
        cdef const double* offset = self.matrix.offset
        cdef const int* columns = task.columns
        cdef double sums[8]
        cdef int c, i, j
        for c in range(width):
            j = columns[first + c]
            octet_put(new, c, &self.stored, j, self.shift(j), self.matrix.weight)
        for i in range(first + width):
            j = columns[i]
            octet_dots(new, &self.stored, j, self.shift(j), sums)
            for c in range(width):
                task.out[(first + c) * task.ld + i] = (
                    sums[c] - self.matrix.total_weight * offset[j] * offset[columns[first + c]])
        for c in range(width):
            octet_forget(new, &self.stored, columns[first + c])

    cdef double read_cost(self, const int* columns, int count) noexcept nogil:
        cdef Py_ssize_t entries = 0
        cdef int c
        if columns == NULL:
            return self.pass_cost
        for c in range(count):
            entries += self.length(columns[c])
        return costs.sparse_lookup * count + costs.sparse_entry * entries

    cdef double read_gram_cost(self, const int* columns, int count) noexcept nogil:
        return costs.gram_entry * count + self.read_cost(columns, count) * (
            costs.sparse_gram_entry + costs.sparse_gram_far_entry * out_of_cache(self.n))
