"""Narrow copies of the columns that coordinate descent sweeps: centred, weighted, of unit norm.

Sweeps are bound by memory traffic, which float32 halves and bfloat16 quarters. That costs no
accuracy, because descent only corrects an iterate whose gradient is known in float64.
"""

cimport cython

from benchmark_lasso._native.design cimport Design
from benchmark_lasso._native.vector cimport narrow_column, narrow_vector
from benchmark_lasso._native.workspace cimport LINE


@cython.final
cdef class Sketch:
    """Copies take the design's `sketch_bytes` at most. Other columns are converted at each use."""

    def __cinit__(self, Design design):
        self.design, self.length = design, (design.n + 31) // 32 * 32
        self.budget, self.width = design.sketch_bytes, 2 if design.halved else 4

    cdef int allocate(self, narrow_vector* v) except -1 nogil:
        v.values = <float*> self.design.space.take_to_fill(self.length * sizeof(float))
        v.length = self.length
        return 0

    cdef Py_ssize_t footprint(self, int j) noexcept nogil:
        """In bytes. The header takes one cache line."""
        cdef Py_ssize_t stored = self.design.sketch_size(j)
        if stored == self.design.n:
            return LINE + self.length * self.width
        return (LINE + stored * (sizeof(float) + sizeof(int)) + LINE - 1) // LINE * LINE

    cdef double sweep_cost(self, const int* columns, int count) noexcept nogil:
        cdef Py_ssize_t stored, total = 0
        # Long vectors leave the cache.
        cdef double cost = (0.5 + min(self.length * 1e-6, 1.5)) * self.length
        cdef int c
        for c in range(count):
            stored = self.design.sketch_size(columns[c])
            cost += 35 + (0.11 if stored == self.design.n else 1.0) * stored
            total += self.footprint(columns[c])
            if total > self.budget:
                cost += 3 * self.design.read_cost(columns + c, 1)
        return cost

    cdef int load(self, const int* columns, int count) except -1 nogil:
        cdef Py_ssize_t missing = 0, size
        cdef int c, j, first
        if self.store == NULL:
            size = LINE + self.length * self.width
            self.store = <char*> self.design.space.take_to_fill(
                min(self.budget, self.design.p * size))
            self.copy = <narrow_column**> self.design.space.zeroed(self.design.p * sizeof(void*))
            self.fresh = <narrow_column**> self.design.space.take(self.design.p * sizeof(void*))
            self.copied = self.design.space.ints(self.design.p)
            for c in range(2):
                self.spare[c] = <char*> self.design.space.take_to_fill(size)
        for c in range(count):
            if self.copy[columns[c]] == NULL:
                missing += self.footprint(columns[c])
        if self.used + missing > self.budget:
            for c in range(self.n_copied):
                self.copy[self.copied[c]] = NULL
            self.used = self.n_copied = 0
        first = self.n_copied
        for c in range(count):
            j = columns[c]
            if self.copy[j] == NULL and self.used + self.footprint(j) <= self.budget:
                self.copy[j], self.copied[self.n_copied] = self.place(j, self.store + self.used), j
                self.fresh[self.n_copied - first] = self.copy[j]
                self.used += self.footprint(j)
                self.n_copied += 1
        return self.design.sketch(self.copied + first, self.n_copied - first, self.fresh)

    cdef narrow_column* place(self, int j, char* block) noexcept nogil:
        cdef narrow_column* column = <narrow_column*> block
        cdef Py_ssize_t stored = self.design.sketch_size(j)
        column.values, column.rows, column.offset = <float*> (block + LINE), NULL, 0
        column.count, column.halved = stored, self.design.halved
        if stored < self.design.n:
            column.rows = <int*> (column.values + stored)
        return column

    cdef narrow_column* improvise(self, int j) except NULL nogil:
        """For a column with no copy. It stays valid until the call after next."""
        self.turn = 1 - self.turn
        cdef narrow_column* column = self.place(j, self.spare[self.turn])
        self.design.sketch(&j, 1, &column)
        return column
