"""Float32 copies of the columns that coordinate descent sweeps: centred, weighted, of unit norm.

Sweeps are bound by memory traffic, and these halve it. They cost no accuracy, because descent only
uses them for a correction to an iterate whose gradient is known in float64.
"""

cimport cython
from libc.string cimport memset

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport narrow_column, narrow_vector

cdef enum:
    LINE = 64  # bytes in a cache line; a column's header takes one
    SMALL_STORE = 1 << 24


cdef inline char* aligned(void* block) noexcept nogil:
    return <char*> block + LINE - <size_t> block % LINE


@cython.final
cdef class Sketch:
    """Copies take 16 MiB or the design's `spare_bytes`. Other columns are converted at each use."""

    def __cinit__(self, Design design):
        self.design, self.length = design, (design.n + 31) // 32 * 32
        self.budget = max(<Py_ssize_t> SMALL_STORE, design.spare_bytes)

    cdef int allocate(self, narrow_vector* v) except -1 nogil:
        cdef char* block = aligned(self.design.space.take(self.length * sizeof(float) + LINE))
        v.values, v.length = <float*> block, self.length
        return 0

    cdef Py_ssize_t footprint(self, int j) noexcept nogil:
        cdef Py_ssize_t stored = self.design.sketch_size(j)
        if stored == self.design.n:
            return LINE + self.length * sizeof(float)
        return (LINE + stored * (sizeof(float) + sizeof(int)) + LINE - 1) // LINE * LINE

    cdef double sweep_cost(self, const int* columns, int count) noexcept nogil:
        cdef Py_ssize_t stored, total = 0
        cdef double cost = 0.5 * self.length
        cdef int c
        for c in range(count):
            stored = self.design.sketch_size(columns[c])
            cost += 35 + (0.11 if stored == self.design.n else 1.0) * stored
            total += self.footprint(columns[c])
        return cost if total <= self.budget else 3 * cost

    cdef int load(self, const int* columns, int count) except -1 nogil:
        cdef Py_ssize_t missing = 0, size
        cdef int c, j
        if self.store == NULL:
            size = LINE + self.length * sizeof(float)
            self.store = aligned(self.design.space.take(
                min(self.budget, self.design.p * size) + LINE))
            self.copy = <narrow_column**> self.design.space.zeroed(self.design.p * sizeof(void*))
            self.copied = self.design.space.ints(self.design.p)
            for c in range(2):
                self.spare[c] = aligned(self.design.space.take(size + LINE))
        for c in range(count):
            if self.copy[columns[c]] == NULL:
                missing += self.footprint(columns[c])
        if self.used + missing > self.budget:
            for c in range(self.n_copied):
                self.copy[self.copied[c]] = NULL
            self.used = self.n_copied = 0
        for c in range(count):
            j = columns[c]
            if self.copy[j] == NULL and self.used + self.footprint(j) <= self.budget:
                self.copy[j], self.copied[self.n_copied] = self.write(j, self.store + self.used), j
                self.used += self.footprint(j)
                self.n_copied += 1
        return 0

    cdef narrow_column* write(self, int j, char* block) noexcept nogil:
        cdef narrow_column* column = <narrow_column*> block
        cdef Py_ssize_t stored = self.design.sketch_size(j)
        column.values, column.rows, column.offset = <float*> (block + LINE), NULL, 0
        column.count = stored
        if stored == self.design.n:
            memset(column.values + stored, 0, (self.length - stored) * sizeof(float))
        else:
            column.rows = <int*> (column.values + stored)
        self.design.sketch(j, column)
        return column

    cdef narrow_column* improvise(self, int j) noexcept nogil:
        """For a column with no copy. It stays valid until the call after next."""
        self.turn = 1 - self.turn
        return self.write(j, self.spare[self.turn])
